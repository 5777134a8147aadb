"""Files, image sequences and devices as timestamped frames and samples."""
