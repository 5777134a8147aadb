"""The slow stage: media to cached measurements, in parallel chunks."""
