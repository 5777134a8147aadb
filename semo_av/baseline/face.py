"""A person's neutral face: from frames known to be neutral, from unlabelled frames, or from the population."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms, Reference
from semo_av.face.catalog import MEASURE_NAMES

_BLOCK_S = 0.7
"""Longer than a blink or a syllable, so that a block's median shows neither."""
_MOST_BLOCKS = 200
_LOOK_WIDTH = 30.0
"""Blocks are one look while their squared distance, in deviations within a state, is well below this."""
_NEARLY_SHUT = 2.0
_POSE = ("head_", "gaze_")
_IN_STILLS = {"speaking": 0.03, "smile": 2.5, "posed": 30, "unposed": 12}
"""Factors on the prior of a state, by the last word of its name."""


def _median(rows: FloatArray) -> FloatArray:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # A measure may be missing throughout.
        return np.nanmedian(rows, axis=0) if np.isnan(rows).any() else np.median(rows, axis=0)


def _missing(frames: FloatArray) -> tuple[bool, ...]:
    return tuple(np.all(np.isnan(frames), axis=0).ravel().tolist())


@lru_cache(maxsize=16)
def _suited(norms: Norms, missing: tuple[bool, ...], *, still: bool) -> Norms:
    """The norms as they apply to some frames. They are kept, so that a corpus inverts their matrices once.

    People often smile or pose for a still picture, and are seldom caught in mid-word. A measure that is missing
    throughout, as the teeth are on a small face, is given so wide a spread that it speaks for no state.
    """
    factors = [_IN_STILLS.get(name.split()[-1], 1) for name in norms.states] if still else 1
    return replace(norms, prior=norms.prior * factors, within=norms.within + 1e4 * np.diag(np.array(missing)))


def given_face(measures: FloatArray, rows: FloatArray | None = None) -> FloatArray:
    """The median of neutral frames' measures, or of another extractor's ``rows`` for those frames.

    A neutral recording may hold speech, so only the frames in which the lips are nearest shut count.
    """
    opening = np.nan_to_num(measures[:, MEASURE_NAMES.index("mouth_opening")], nan=1e6)
    return _median((measures if rows is None else rows)[opening <= np.quantile(opening, 0.2) + _NEARLY_SHUT])


def estimated_face(norms: Norms, tracks: Sequence[tuple[FloatArray, FloatArray]]) -> Reference:
    """The neutral face behind unlabelled tracks, each a pair of times and frames.

    Each distinct look counts once, however long it is held. A minute of one smile says no more about the face
    beneath it than a second does, and counting every frame would explain it away as the person's build.
    """
    blocks = [
        block
        for time_s, frames in tracks
        if len(frames)
        for block in np.split(frames, np.flatnonzero(np.diff((time_s - time_s[0]) // _BLOCK_S)) + 1)
    ]
    if not blocks:
        return norms.population()
    # What is left over at the end of a track may be a single frame, and that a blink.
    usual = np.median([len(block) for block in blocks])
    blocks = [block for block in blocks if 2 * len(block) > usual]
    samples = np.array([_median(block) for block in blocks[:: -(-len(blocks) // _MOST_BLOCKS)]])
    shape = [not name.startswith(_POSE) for name in norms.names]
    looks = np.nan_to_num((samples - norms.neutral) / np.sqrt(np.diag(norms.within.mean(axis=0))))[:, shape]
    distances = (sizes := np.square(looks).sum(axis=1))[:, None] + sizes - 2 * looks @ looks.T
    rarity = 1 / np.exp(-distances / _LOOK_WIDTH).sum(axis=1)
    # Of the looks' total worth, the usual ones get more than the fleeting ones.
    weights = rarity.sum() * np.sqrt(rarity) / np.sqrt(rarity).sum()
    still = all(len(frames) == 1 for _, frames in tracks)
    return _suited(norms, _missing(samples), still=still).estimate(samples, weights)


def population_centres(norms: Norms, frames: FloatArray, *, still: bool = False) -> FloatArray:
    """For each frame by itself, the neutral face that the population makes likeliest: shape (frames, measures).

    People's faces and cameras differ by as much as most expressions do, so the population's mean face alone would
    read low brows as anger and a squeezed picture as surprise. Nothing is pooled: equal frames get equal centres.
    ``still`` says that each of several frames is a picture of its own.
    """
    norms = _suited(norms, _missing(frames), still=still or len(frames) == 1)
    centred = np.nan_to_num(frames - norms.neutral)
    precisions, log_norms = norms.stranger_precisions
    log_priors, states = np.log(norms.prior) + log_norms, list(zip(norms.shifts, precisions, strict=True))
    misfits = np.array([((centred - shift) @ precision * (centred - shift)).sum(axis=1) for shift, precision in states])
    beliefs = softmax(log_priors[:, None] - 0.5 * misfits, axis=0)
    pull = sum(
        belief[:, None] * ((centred - shift) @ precision)
        for belief, (shift, precision) in zip(beliefs, states, strict=True)
    )
    return norms.neutral + pull @ norms.between
