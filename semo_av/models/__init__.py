"""Trained sources of evidence."""
