"""Synthetic speech whose pitch, formants, syllables and timing are known."""

import numpy as np

from semo_av.baseline.assumptions import Assumptions
from semo_av.rules.loading import load_rules
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.extract import measure_voice

RATE_HZ = 16_000
VOWELS = {"a": (730, 1150, 2500), "i": (300, 2250, 3000), "u": (330, 850, 2300), "e": (500, 1800, 2550)}


def speech(pitch_hz=(150, 110), *, seconds=2.0, syllables=8, vowels="aiue", tilt=1.0, jitter=0.012, breath=0.0, seed=0):
    """Syllables on a pitch contour through the given points. Harmonic h has amplitude h ** -tilt before the tract."""
    random = np.random.default_rng(seed)
    phase = np.arange(round(seconds * RATE_HZ)) / round(seconds * RATE_HZ)
    knots = np.linspace(0, 1, round(seconds * 100))
    wobble = np.interp(phase, knots, random.normal(1, jitter, len(knots)))
    hz = np.exp(np.interp(phase, np.linspace(0, 1, len(pitch_hz)), np.log(pitch_hz))) * wobble
    angle = 2 * np.pi * np.cumsum(hz) / RATE_HZ
    source = sum(np.sin(h * angle) * h**-tilt for h in range(1, int(7000 / hz.max())))
    source = source / source.std() + random.normal(0, breath, len(phase))
    pieces = enumerate(np.array_split(source, syllables))
    samples = np.concatenate([_vowel(piece, VOWELS[vowels[at % len(vowels)]]) for at, piece in pieces])
    return (0.05 * samples * (0.1 + np.sin(np.pi * phase * syllables) ** 2)).astype(np.float32)


def _vowel(source, formants_hz):
    z = np.exp(-2j * np.pi * np.fft.rfftfreq(2 * len(source)))
    poles = [np.exp((2j * hz - 80 - hz / 40) * np.pi / RATE_HZ) for hz in (*formants_hz, 3600, 4600, 5800, 6900)]
    tract = np.prod([1 / ((1 - pole * z) * (1 - pole.conjugate() * z)) for pole in poles], axis=0)
    vowel = np.fft.irfft(np.fft.rfft(source, 2 * len(source)) * tract)[: len(source)]
    return vowel / vowel.std()


def silence(seconds):
    return np.zeros(round(seconds * RATE_HZ), np.float32)


def in_a_room(*parts, noise=2e-5, seed=0):
    samples = np.concatenate(parts)
    return (samples + np.random.default_rng(seed).normal(0, noise, len(samples))).astype(np.float32)


def cues_of(samples):
    """The cues, by name, of a sound that must prove to be one utterance."""
    [cues] = measure_voice([in_a_room(silence(0.3), samples, silence(0.5))]).cues
    return dict(zip(CUE_NAMES, cues, strict=True))


ASSUMED = Assumptions.of(load_rules("thesis").settings)
