"""The fast stage: measurements to scores, segments and reasons."""
