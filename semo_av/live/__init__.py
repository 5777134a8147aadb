"""Live sessions: both stages on frames and samples as they arrive."""
