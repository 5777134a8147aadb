"""What is known of a recording before it is decoded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

SAMPLE_RATE_HZ = 16_000


@dataclass(frozen=True)
class MediaInfo:
    """All times count from the recording's start, on one clock for picture and sound."""

    path: Path
    kind: Literal["video", "audio", "picture", "sequence"]
    duration_s: float
    width: int = 0
    """As displayed: after rotation and pixel aspect. Zero where there is no picture."""
    height: int = 0
    fps: float = 0.0
    channels: int = 0
    """Zero where there is no sound."""
