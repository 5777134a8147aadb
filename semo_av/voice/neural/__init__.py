"""What the neural models read in speech: Whisper's layers, MFCC frames and words."""
