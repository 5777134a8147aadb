"""Speech segments, prosodic cues and spectral features."""
