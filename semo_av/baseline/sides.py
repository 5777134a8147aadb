"""How the two sides of a person's face differ at rest."""

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.face.sides import FACE_SIDES

_FEWEST_FRAMES = 3
_MOST_AT_REST = np.array([2.8, 3.2, 1.2, 2.6], np.float32)
"""Twice the deviation of each difference among the London Set's neutral faces. More is taken to be an expression."""


def resting_sides(baseline: Baseline) -> FloatArray:
    """The columns of `FACE_SIDES`: as given, else as they usually are in the person's material, else even."""
    given = baseline.given.face_extracted.get(FACE_SIDES.name) if baseline.given else None
    if given is not None:
        return np.nan_to_num(given).astype(np.float32)
    tracks = (person.face.extracted for person in baseline.own if person.face)
    rows = [extracted[FACE_SIDES.name] for extracted in tracks if FACE_SIDES.name in extracted]
    if sum(map(len, rows)) < _FEWEST_FRAMES:
        return np.zeros(len(FACE_SIDES.columns), np.float32)
    return np.median(np.vstack(rows, dtype=np.float32), axis=0).clip(-_MOST_AT_REST, _MOST_AT_REST)
