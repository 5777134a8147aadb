"""Synthetic conversations, pieced together from recordings of one speaker each, so that who speaks when is known."""

import zlib
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np
from scipy.io import wavfile
from scipy.ndimage import uniform_filter1d
from scipy.signal import butter, sosfilt

from semo_av.formats.rttm import Turn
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


def _phrases(samples: np.ndarray, random: np.random.Generator, lengths_s: tuple[float, float]) -> list[np.ndarray]:
    """Cut at the quietest moment near each of some random lengths."""
    level = uniform_filter1d(samples**2, SAMPLE_RATE_HZ // 10)
    reach, cuts = round(0.3 * SAMPLE_RATE_HZ), [0]
    while (aim := cuts[-1] + round(random.uniform(*lengths_s) * SAMPLE_RATE_HZ)) < len(samples) - SAMPLE_RATE_HZ:
        cuts.append(aim - reach + int(level[aim - reach : aim + reach].argmin()))
    return np.split(samples, cuts[1:])


def take_turns(
    voices: Sequence[np.ndarray], seed: int, lengths_s: tuple[float, float] = (2, 6), longest_pause_s: float = 0.6
) -> tuple[np.ndarray, list[Turn]]:
    """Each voice goes on where it left off, at the same level as the others. Their names are their places."""
    random = np.random.default_rng(seed)
    phrases = [_phrases(0.04 * voice / voice.std(), random, lengths_s) for voice in voices]
    parts, turns, at = [], [], 0
    for together in zip_longest(*phrases):
        for name, phrase in ((str(n), phrase) for n, phrase in enumerate(together) if phrase is not None):
            turns.append(Turn(at / SAMPLE_RATE_HZ, (at + len(phrase)) / SAMPLE_RATE_HZ, name))
            parts += [phrase, np.zeros(round(random.uniform(0, longest_pause_s) * SAMPLE_RATE_HZ), np.float32)]
            at += len(phrase) + len(parts[-1])
    return np.concatenate(parts) + random.normal(0, 1e-4, at).astype(np.float32), turns


def write_wav(path: Path, samples: np.ndarray) -> Path:
    """Of shape (samples,) or (samples, channels)."""
    wavfile.write(path, SAMPLE_RATE_HZ, (samples.clip(-1, 1) * 32767).astype(np.int16))
    return path
