"""Heads on Whisper's encoder, and the dual recurrent encoder."""
