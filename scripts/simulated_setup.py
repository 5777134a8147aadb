"""Training recordings as they would sound through a made-up microphone and room, or saved in a poorer format."""

import zlib

import numpy as np
from scipy.fft import next_fast_len
from scipy.signal import resample_poly

from semo_av.arrays import FloatArray
from semo_av.media.audio import to_mono_16k
from semo_av.media.info import SAMPLE_RATE_HZ

VERSION = 2
"""Raise it when the sound changes: measurements kept on disk depend on it."""
_KNOTS_HZ = np.geomspace(60, 8000, 8)
_FORMATS = {(8000, False): 0.45, (11_025, False): 0.1, (8000, True): 0.1, (SAMPLE_RATE_HZ, True): 0.35}
"""By sample rate and whether it has only 8 bits, each format's share of the copies."""


def resave(samples: FloatArray, take: str) -> FloatArray:
    """The name ``take`` decides the format and, for 8 bits, how far the peak is under full scale."""
    random = np.random.default_rng(zlib.crc32(take.encode()))
    rate_hz, is_coarse = list(_FORMATS)[random.choice(len(_FORMATS), p=list(_FORMATS.values()))]
    saved = resample_poly(samples, rate_hz, SAMPLE_RATE_HZ)
    if is_coarse:
        step = (np.abs(saved).max() + 1e-9) / 128 * 10 ** (random.uniform(0, 14) / 20)
        # Some programs round to the nearest step, and others downward.
        saved = np.floor(saved / step + random.choice([0, 0.5])) * step
    return to_mono_16k(saved, rate_hz)


def rerecord(samples: FloatArray, setup: str, take: str) -> FloatArray:
    """The name ``setup`` decides the microphone, room and noise; ``take`` only varies the noise's waveform."""
    random = np.random.default_rng(zlib.crc32(setup.encode()))
    size = next_fast_len(len(samples) + SAMPLE_RATE_HZ, real=True)
    hz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE_HZ).clip(20)
    microphone, room = _microphone(hz, random), np.fft.rfft(_room(random), size)
    heard = np.fft.irfft(np.fft.rfft(samples, size) * microphone * room, size)[: len(samples)]
    white = np.random.default_rng(zlib.crc32(take.encode())).normal(size=size)
    # A telephone line carries no noise above its band either.
    carried = hz < 4000 if microphone[-1] < 1e-3 else 1
    noise = np.fft.irfft(np.fft.rfft(white) * carried * hz ** -random.choice([0, 0.5, 1]), size)[: len(samples)]
    # The noise follows each take's level, so it hides how loud the take was, as a recorder's automatic gain does.
    return (heard + noise * heard.std() / noise.std() * 10 ** (-random.uniform(10, 35) / 20)).astype(np.float32)


def _microphone(hz: FloatArray, random: np.random.Generator) -> FloatArray:
    colour_db = random.normal(0, 3, len(_KNOTS_HZ)) + random.normal(0, 4) * np.linspace(-1, 1, len(_KNOTS_HZ))
    is_telephone = random.random() < 0.2
    low_hz, high_hz = (random.uniform(50, 300), 3700) if is_telephone else (random.uniform(30, 160), 20_000)
    band = 1 / np.sqrt((1 + (low_hz / hz) ** 4) * (1 + (hz / high_hz) ** 60))
    return band * 10 ** (np.interp(np.log(hz), np.log(_KNOTS_HZ), colour_db) / 20)


def _room(random: np.random.Generator) -> FloatArray:
    """The direct sound, then echoes that fall by 60 dB within 0.15 to 0.7 s."""
    time_s = np.arange(SAMPLE_RATE_HZ) / SAMPLE_RATE_HZ
    echoes = random.normal(size=len(time_s)) * 10 ** (-3 * time_s / random.uniform(0.15, 0.7)) * (time_s > 0.003)
    response = echoes / np.linalg.norm(echoes) * 10 ** (-random.uniform(0, 20) / 20)
    response[0] = 1
    return response
