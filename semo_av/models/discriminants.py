"""Projecting thousands of features onto the few directions that part the emotions."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, helmert
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import splu

from semo_av.arrays import FloatArray, IntArray

_RIDGE, _RIDGE_BESIDE_CHANGES = 0.019, 0.007
"""Avoiding the changes already shrinks the directions a good deal."""
_INNER_FOLDS = 5
_STEADINESS = (10.0, 2.5)
"""How many times as much a change that the file's format makes counts, as one between two takes of an emotion.

The second is for a known voice, whose baseline already cancels much of the format.
"""


@dataclass(frozen=True)
class Examples:
    """Standardised features, with the emotion, set-up and person of each row as indices."""

    x: FloatArray
    emotion: IntArray
    setup: IntArray
    """One person at one microphone."""
    person: IntArray
    weight: FloatArray


def fit_discriminants(examples: Examples, changes: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The directions, and each example's projection by directions that never saw its person.

    With k emotions there are 2(k - 1) directions. The first half suit a stranger: they avoid whatever differs between
    people and microphones. The second half suit a voice whose neutral point is known, and so use that too.
    All avoid ``changes``, whose rows, if any, say how the features moved when speech was saved in a poorer format.

    So many features part the training examples far better than new ones. Whatever is fitted next must see the
    held-out projections, or it would be overconfident.
    """
    x, back = examples.x, None
    if len(x) < x.shape[1] and not len(changes):
        # The answer lies in the span of the examples, where the algebra is cheaper.
        back = np.linalg.qr(x.T)[0]
        x = x @ back
    # More features need more shrinkage, and more examples less.
    ridge = (_RIDGE_BESIDE_CHANGES if len(changes) else _RIDGE) * examples.x.shape[1] / np.sqrt(examples.weight.sum())
    fold = examples.person % _INNER_FOLDS
    weighted = x * np.sqrt(examples.weight, dtype=np.float32)[:, None]
    products = [(part := weighted[fold == k]).T @ part for k in range(fold.max() + 1)]
    whole = np.sum(products, axis=0)
    unsteady = changes.T @ changes / np.float32(len(changes)) if len(changes) else np.float32(0)
    shrinkage = np.float32(ridge) * np.eye(x.shape[1], dtype=np.float32)
    penalties = [shrinkage + np.float32(steadiness) * unsteady for steadiness in _STEADINESS]

    directions = _solve(x, examples, examples.weight, whole, penalties)
    projected = x @ directions
    for k, product in enumerate(products):
        weight = examples.weight * (fold != k)
        # An emotion that only this fold's people show cannot be held out.
        if np.bincount(examples.emotion, weight).all():
            projected[fold == k] = x[fold == k] @ _solve(x, examples, weight, whole - product, penalties)
    return directions if back is None else back @ directions, projected.astype(float)


def _solve(
    x: FloatArray, examples: Examples, weight: FloatArray, product: FloatArray, penalties: list[FloatArray]
) -> FloatArray:
    """Shrunken linear discriminants of the model ``x = emotion's mean + set-up's offset + noise``.

    Emotions are compared within a set-up, so a microphone that alone recorded some emotion does not come to mean it.
    """
    effects, sums, counts = fit_effects(x, examples, weight)
    emotions = examples.emotion.max() + 1
    means, offsets = effects[:emotions], effects[emotions:] * np.sqrt(counts[emotions:, None])
    within, between = product - sums.T @ effects, offsets.T @ offsets
    contrasts = (helmert(emotions) @ means).T.astype(np.float32)
    directions = []
    for scatter, penalty in zip((within + between, within), penalties, strict=True):
        scatter /= np.float32(weight.sum())
        scatter += penalty
        directions.append(cho_solve(cho_factor(scatter.T, overwrite_a=True, check_finite=False), contrasts))
    return np.hstack(directions)


def fit_effects(x: FloatArray, examples: Examples, weight: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Each emotion's mean and then each set-up's offset, with their weighted sums of ``x`` and their weights."""
    emotions, setups, rows = examples.emotion.max() + 1, examples.setup.max() + 1, np.tile(np.arange(len(x)), 2)
    design = csr_array((np.ones(len(rows), np.float32), (np.r_[examples.emotion, emotions + examples.setup], rows)))
    weighted = csr_array(design * weight.astype(np.float32))
    counts, sums = (weighted @ design.T).astype(float), weighted @ x
    # The ridge on set-ups gives the emotions whatever both could explain.
    system = counts + diags_array(np.r_[np.zeros(emotions), np.full(setups, 0.5)])
    effects = splu(system.tocsc()).solve(sums.astype(float))
    return effects.astype(np.float32), sums, counts.diagonal().astype(np.float32)
