"""A voice's neutral point, by weighing a few accounts of the mix of emotions in its material.

`Norms.estimate` lets the mix be anything. That suits faces, whose expressions lie far apart. Spoken emotions overlap
so much that a free mix soaks up the person's offset. Here each account fixes the mix: varied, mostly neutral, one
emotion, or two. How the utterances spread says which is true, and their mean then gives the offset.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms, Reference, fill_missing
from semo_av.emotions import NEUTRAL

_VARIED, _MOSTLY_NEUTRAL, _FIRST_NARROW = 0, 1, 2
_STEPS = 3
_LIVELINESS_PRIOR = 2.0
"""In utterances: how firmly a person is taken to vary as much as the population does."""
_WIDER_WORLD = 3.0
"""The factor on the covariance between people, since users meet more kinds of voice and microphone than norms do."""


@dataclass(frozen=True)
class Mix:
    reference: Reference
    """The neutral point, over all accounts."""
    anchored_centre: FloatArray
    """The neutral point if the material is varied or mostly neutral, the two accounts that pin it down."""
    anchored: float
    """The chance of that."""
    held: float
    """The chance that the material is all of one emotion, other than neutral."""


def weigh_mixes(norms: Norms, samples: FloatArray, weights: FloatArray) -> Mix:
    """``samples`` has shape (n, measures). A weight is a sample's worth in independent samples."""
    if not len(samples):
        return Mix(norms.population(), norms.neutral, 0.0, 0.0)
    is_neutral = np.array(norms.states) == NEUTRAL
    mixes, log_prior = _accounts(is_neutral, weights.sum())
    offsets, variances, evidence = _explain(norms, mixes, fill_missing(samples, norms.neutral) - norms.neutral, weights)
    score = evidence + log_prior
    belief = softmax(score)
    offset = belief @ offsets
    return Mix(
        reference=Reference(norms.neutral + offset, np.sqrt(belief @ (variances + (offsets - offset) ** 2))),
        anchored_centre=norms.neutral + softmax(score[:_FIRST_NARROW]) @ offsets[:_FIRST_NARROW],
        anchored=float(belief[:_FIRST_NARROW].sum()),
        held=float(belief[_FIRST_NARROW:][: len(is_neutral)] @ ~is_neutral),
    )


def _accounts(is_neutral: np.ndarray, count: float) -> tuple[FloatArray, FloatArray]:
    """Each account's shares of the states, and its log prior."""
    pure, even = np.eye(len(is_neutral)), np.full(len(is_neutral), 1 / len(is_neutral))
    pairs = [(first + second) / 2 for first, second in combinations(pure, 2)]
    narrow = [0.98 * shares + 0.02 * even for shares in (*pure, *pairs)]
    mixes = np.array([even, 0.7 * is_neutral + 0.3 * even, *narrow])
    # The more a person says, the less likely it is that all of it is in one emotion.
    variety = 3 * np.log(np.clip(count, 12, 50) / 20)
    log_prior = [variety, -1, *[-np.log(len(pure))] * len(pure)]
    log_prior += [-np.log(len(pairs)) for _ in pairs]
    return mixes / mixes.sum(axis=1, keepdims=True), np.array(log_prior)


def _explain(
    norms: Norms, mixes: FloatArray, centred: FloatArray, weights: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Each account's offset, its variances and its log evidence. Indices: account a, state k, measures d and e.

    EM also fits how lively the person is, a factor on every state's covariance. Without it a reserved person's varied
    material would pass for one emotion.
    """
    precisions, log_norms, between_precision = norms.precisions
    between_precision = between_precision / _WIDER_WORLD
    count, measures = weights.sum(), centred.shape[1]
    mixed = count * np.tensordot(mixes, precisions, 1)
    covariance = np.linalg.inv(between_precision + mixed)
    # The mean makes a sturdier offset than EM's, which serves only to judge the account.
    plain = np.einsum("ade,ae->ad", covariance @ mixed, weights @ centred / count - mixes @ norms.shifts)
    residuals = centred - norms.shifts[:, None]
    pulls = residuals @ precisions
    squares = np.einsum("knd,knd->kn", residuals, pulls)
    offsets, liveliness = plain, np.ones((len(mixes), 1, 1))
    for _ in range(_STEPS):
        own = np.einsum("kad,ad->ak", offsets @ precisions, offsets)
        distances = squares - 2 * np.tensordot(offsets, pulls, (1, 2)) + own[..., None]
        fit = (np.log(mixes) + log_norms)[..., None] - (distances / liveliness + measures * np.log(liveliness)) / 2
        likelihood = np.logaddexp.reduce(fit, axis=1)
        penalty = _LIVELINESS_PRIOR * measures * (np.log(liveliness) + 1 / liveliness).ravel()
        spread_evidence = likelihood @ weights - penalty / 2
        mass = np.exp(fit - likelihood[:, None]) * weights
        spread = np.sum(mass * distances, axis=(1, 2), keepdims=True) / measures
        liveliness = (spread + _LIVELINESS_PRIOR) / (max(count - 1, 0) + _LIVELINESS_PRIOR)
        mass /= liveliness
        fitted = np.linalg.inv(between_precision + np.tensordot(mass.sum(axis=2), precisions, 1))
        offsets = np.einsum("ade,ae->ad", fitted, np.tensordot(mass, pulls, 2))
    # The model of spread is only roughly true, so its evidence is let grow as the root of the material's amount.
    evidence = (spread_evidence + np.linalg.slogdet(fitted)[1] / 2) / np.sqrt(max(count, 1))
    return plain, np.einsum("add->ad", covariance), evidence - np.sum(plain @ between_precision * plain, axis=1) / 2
