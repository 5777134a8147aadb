"""A small synthetic study: buzzing vowels whose pitch, brightness and pace depend on the person and the label."""

import json

import numpy as np
import pandas as pd
from scipy.io import wavfile
from scipy.signal import lfilter

RATE = 16_000
PEOPLE = {"01": 105, "02": 200, "03": 120, "04": 220, "05": 112, "06": 190}
STYLES = {"anger": (1.5, 0.2, 5.5), "neutral": (1.0, 0.8, 4.0), "sadness": (0.9, 0.97, 2.8)}
"""The factor on pitch, the dullness, and syllables a second."""
_VOWELS_HZ = ((750, 1250, 2600), (400, 2100, 2700), (500, 1000, 2300))


def vowels(pitch_hz, style, random, duration_s=1.0):
    factor, dullness, pace = STYLES[style]
    time_s = np.arange(round(duration_s * RATE)) / RATE
    melody = 1 + 0.1 * factor * np.sin(9 * time_s + random.random())
    contour = pitch_hz * factor * random.uniform(0.96, 1.04) * melody
    pulses = lfilter([1, -1], [1, -dullness], np.diff(np.cumsum(contour / RATE) // 1, prepend=0))
    sound = np.zeros(len(time_s))
    for turn, formants_hz in enumerate(_VOWELS_HZ):
        vowel = pulses
        for formant_hz in np.array(formants_hz) * random.uniform(0.95, 1.05, 3):
            vowel = lfilter([1], [1, -1.94 * np.cos(2 * np.pi * formant_hz / RATE), 0.97**2], vowel)
        sound += vowel / vowel.std() * (pace * time_s // 1 % 3 == turn) * np.sin(np.pi * pace * time_s) ** 2
    padded = np.pad(0.08 * sound / sound.std(), RATE // 5)
    return (padded + random.normal(0, 2e-4, len(padded))).astype(np.float32)


def write_study(folder, takes=3):
    """Write the recordings and return their manifest's rows, with absolute paths."""
    random, rows = np.random.default_rng(0), []
    for person, pitch_hz in PEOPLE.items():
        for emotion in [*STYLES] * takes:
            path = folder / f"take{len(rows)}.wav"
            wavfile.write(path, RATE, vowels(pitch_hz, emotion, random))
            rows.append({"path": str(path), "person": person, "emotion": emotion, "sex": "fm"[pitch_hz < 150]})
    return pd.DataFrame(rows)


def run_evaluation(cli, folder, manifest, *options, status=0, command="evaluate", report=False):
    """The metrics, the predictions, and what was printed on standard error."""
    manifest.to_csv(folder / "manifest.csv", index=False)
    quiet = [] if report or command != "evaluate" else ["--no-report"]
    outcome = cli(command, folder / "manifest.csv", "-o", folder / "out", "--jobs", 1, *quiet, *options)
    assert outcome.status == status, outcome.err
    if not (folder / "out" / "metrics.json").exists():
        return None, None, outcome.err
    predictions = pd.read_csv(folder / "out" / "predictions.csv", dtype={"person": str})
    return json.loads((folder / "out" / "metrics.json").read_text()), predictions, outcome.err
