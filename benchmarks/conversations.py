"""Synthetic conversations, pieced together from recordings of one speaker each, so that who speaks when is known."""

import zlib
from pathlib import Path

import numpy as np
from scipy.signal import butter, sosfilt

from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.probe import probe

LONG_READERS = ("1688", "1998", "2414", "3080")
"""These have ten clips each."""


def is_test_reader(path: Path) -> bool:
    """A quarter of LibriSpeech's readers are kept out of training."""
    reader = path.stem.split("-")[0]
    return reader in LONG_READERS or zlib.crc32(f"libri:{reader}".encode()) % 4 == 1


def read_sound(path: Path) -> np.ndarray:
    return np.concatenate(list(read_samples(probe(path))))


def telephone(samples: np.ndarray) -> np.ndarray:
    """From 250 Hz to 3.5 kHz, with noise 30 dB down."""
    band = butter(6, [250, 3500], "band", fs=SAMPLE_RATE_HZ, output="sos")
    passed = sosfilt(band, samples)
    noise = sosfilt(band, np.random.default_rng(len(samples)).normal(size=len(samples)))
    return (passed + 0.03 * passed.std() * noise).astype(np.float32)
