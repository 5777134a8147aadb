"""A voice's neutral point, by weighing a few accounts of the mix of emotions in its material.

`Norms.estimate` lets the mix be anything. That suits faces, whose expressions lie far apart. Spoken emotions overlap
so much that a free mix soaks up the person's offset. Here each account fixes the mix: varied, mostly neutral, one
emotion, or two. How the utterances spread says which is true, and their mean then gives the offset.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.norms import Norms, Reference, fill_missing
from semo_av.emotions import NEUTRAL

_FIRST_NARROW = 2
"""The accounts before it are varied and mostly neutral."""
_STEPS = 3
_LIVELINESS_PRIOR = 2.0
"""In utterances: how firmly a person is taken to vary as much as the population does."""


@dataclass(frozen=True)
class Mix:
    reference: Reference
    """The neutral point, over all accounts."""
    anchored_centre: FloatArray
    """The neutral point if the material is varied or mostly neutral, the two accounts that pin it down."""
    anchored_shares: FloatArray
    """The shares of the states, in that case."""
    anchored: float
    """The chance of that."""
    held: float
    """The chance that the material is all of one emotion, other than neutral."""


@dataclass(frozen=True)
class _Accounts:
    """What each account implies before any sample is seen. Indices: account a, state k, measures d and e."""

    mixes: FloatArray
    """Shape (a, k): the shares of the states."""
    log_prior: FloatArray
    gains: FloatArray
    """Shape (a, d, e): from the samples' mean, less the account's shift, to the person's offset."""
    variances: FloatArray
    """Shape (a, d): of that offset."""
    between_precision: FloatArray


def weigh_mixes(norms: Norms, samples: FloatArray, weights: FloatArray, assumptions: Assumptions) -> Mix:
    """``samples`` has shape (n, measures). A weight is a sample's worth in independent samples."""
    if not len(samples):
        return Mix(norms.population(), norms.neutral, norms.prior / norms.prior.sum(), 0.0, 0.0)
    count, centred = float(weights.sum()), fill_missing(samples, norms.neutral) - norms.neutral
    accounts = _accounts(norms, count, assumptions)
    # The mean makes a sturdier offset than EM's, which serves only to judge the account.
    offsets = np.einsum("ade,ae->ad", accounts.gains, weights @ centred / count - accounts.mixes @ norms.shifts)
    score = _evidence(norms, accounts, offsets, centred, weights) + accounts.log_prior
    belief = softmax(score)
    offset, anchors = belief @ offsets, softmax(score[:_FIRST_NARROW])
    return Mix(
        reference=Reference(norms.neutral + offset, np.sqrt(belief @ (accounts.variances + (offsets - offset) ** 2))),
        anchored_centre=norms.neutral + anchors @ offsets[:_FIRST_NARROW],
        anchored_shares=anchors @ accounts.mixes[:_FIRST_NARROW],
        anchored=float(belief[:_FIRST_NARROW].sum()),
        held=float(belief[_FIRST_NARROW:][: len(norms.states)] @ (np.array(norms.states) != NEUTRAL)),
    )


@lru_cache(maxsize=16)
def _accounts(norms: Norms, count: float, assumptions: Assumptions) -> _Accounts:
    """For material worth ``count`` samples. A corpus asks this for the same few counts thousands of times."""
    is_neutral = np.array(norms.states) == NEUTRAL
    pure, even = np.eye(len(is_neutral)), np.full(len(is_neutral), 1 / len(is_neutral))
    first, second = np.triu_indices(len(pure), 1)
    stray, neutral = assumptions.stray_emotion_share, assumptions.mostly_neutral_share
    narrow = (1 - stray) * np.vstack([pure, (pure[first] + pure[second]) / 2]) + stray * even
    mixes = np.vstack([even, neutral * is_neutral + (1 - neutral) * even, narrow])
    mixes /= mixes.sum(axis=1, keepdims=True)
    # The more a person says, the less likely it is that all of it is in one emotion.
    variety = 3 * np.log(np.clip(count, 12, 50) / assumptions.varied_from_utterances)
    log_prior = np.r_[
        variety,
        -assumptions.mostly_neutral_penalty,
        -np.log(np.repeat([len(pure), len(first)], [len(pure), len(first)])),
    ]
    precisions, _, between_precision = norms.precisions
    between_precision = between_precision / assumptions.wider_population
    mixed = count * np.tensordot(mixes, precisions, 1)
    covariance = np.linalg.inv(between_precision + mixed)
    return _Accounts(mixes, log_prior, covariance @ mixed, np.einsum("add->ad", covariance), between_precision)


def _evidence(
    norms: Norms, accounts: _Accounts, plain: FloatArray, centred: FloatArray, weights: FloatArray
) -> FloatArray:
    """Each account's log evidence, by EM from its ``plain`` offset. Indices are as in `_Accounts`, and sample n.

    EM also fits how lively the person is, a factor on every state's covariance. Without it a reserved person's varied
    material would pass for one emotion.
    """
    precisions, log_norms, _ = norms.precisions
    mixes, between_precision = accounts.mixes, accounts.between_precision
    count, measures = weights.sum(), centred.shape[1]
    residuals = centred - norms.shifts[:, None]
    pulls = residuals @ precisions
    squares = np.einsum("knd,knd->kn", residuals, pulls)
    flat_pulls, flat_precisions = pulls.reshape(-1, measures), precisions.reshape(len(precisions), -1)
    log_shares = (np.log(mixes) + log_norms)[..., None]
    offsets, liveliness = plain, np.ones((len(mixes), 1, 1))
    for steps_left in reversed(range(_STEPS)):
        own = np.einsum("kad,ad->ak", offsets @ precisions, offsets)
        distances = squares - 2 * (offsets @ flat_pulls.T).reshape(len(mixes), *squares.shape) + own[..., None]
        fit = log_shares - (distances / liveliness + measures * np.log(liveliness)) / 2
        likelihood = np.logaddexp.reduce(fit, axis=1)
        mass, judged = np.exp(fit - likelihood[:, None]) * weights, liveliness.ravel()
        spread = (mass * distances).sum(axis=(1, 2), keepdims=True) / measures
        liveliness = (spread + _LIVELINESS_PRIOR) / (max(count - 1, 0) + _LIVELINESS_PRIOR)
        mass /= liveliness
        precision = between_precision + (mass.sum(axis=2) @ flat_precisions).reshape(-1, measures, measures)
        if steps_left:
            offsets = np.linalg.solve(precision, (mass.reshape(len(mixes), -1) @ flat_pulls)[..., None])[..., 0]
    penalty = _LIVELINESS_PRIOR * measures * (np.log(judged) + 1 / judged)
    # The model of spread is only roughly true, so its evidence is let grow as the root of the material's amount.
    evidence = (likelihood @ weights - penalty / 2 - np.linalg.slogdet(precision)[1] / 2) / np.sqrt(max(count, 1))
    return evidence - (plain @ between_precision * plain).sum(axis=1) / 2
