"""What is known of a recording before it is decoded."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from semo_av.errors import InputError

VERSION = 1
"""Raise it whenever decoding gives other times, pixels or samples: cached measurements depend on it."""

SAMPLE_RATE_HZ = 16_000
SEQUENCE_FPS = 30.0
"""Pictures carry no times, so a sequence is given this rate."""
MAX_PIXELS = 64_000_000
MAX_SIDE = 16_384
MAX_DURATION_S = 48 * 3600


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
    origin_s: float = 0.0
    """The file's own timestamp at time zero."""
    mix: tuple[float, ...] = ()
    """Each channel's weight in the mono mix."""
    missing_s: float = 0.0
    """How much longer than `duration_s` the file claims to be: it was cut short."""
    turn: tuple[int, ...] = (1, 0, 0, 1)
    """Rotation and mirroring: a 2×2 matrix of signs, by rows, from displayed directions to stored ones."""
    pixel_aspect: float = 1.0
    skippable: bool = False
    """Whether the decoder can leave out frames that no other refers to, with no effect on the rest."""
    unreadable: tuple[str, ...] = ()
    """Which of "picture" and "sound" the file holds in a form that cannot be decoded."""
    audio_track: int = 0
    """Which sound track, from 1, the channels and the mix are of; 0 for the one that a player would choose."""
    audio_tracks: int = 0
    channels_alike: bool = False
    """Whether the first audible sound is much the same on all of them."""

    def check_channel(self, channel: int | None) -> None:
        if channel is not None and not 1 <= channel <= self.channels:
            raise InputError(f"{self.path}: there is no channel {channel}; they run from 1 to {self.channels}")


@dataclass
class Damage:
    """Adds up the time, within a range, that would not decode."""

    start_s: float = 0.0
    end_s: float = math.inf
    lost_s: float = 0.0

    def add(self, start_s: float, length_s: float) -> None:
        if length_s > 0:
            self.lost_s += max(min(start_s + length_s, self.end_s) - max(start_s, self.start_s), 0.0)


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise InputError(
            f"{path}: the picture is {width}×{height}; the limit is {MAX_PIXELS // 10**6} megapixels "
            f"and {MAX_SIDE} pixels a side. Scale it down"
        )
