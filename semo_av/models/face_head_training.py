"""Refitting the face network's head on a study's own trials. The network itself stays as it is."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms
from semo_av.models.face_head import FaceHead, half_scores, score_names

_PULL = 5.0
"""How hard the weights are drawn toward the starting head's, in trials."""
_PERSON_REMOVED = 0.9
"""The share of each person's mean that the fit ignores: the head serves both strangers and known faces."""
_FEWEST_OF_AN_EMOTION = 4


def refit_head(start: FaceHead, trials: FloatArray, labels: Sequence[str], people: Sequence[str]) -> FaceHead | None:
    """``trials`` has an embedding for each, of shape (trials, halves, numbers). `None` where they are too few."""
    emotions, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if len(emotions) < 2 or counts.min() < _FEWEST_OF_AN_EMOTION:
        return None
    known = np.array(start.emotions)[:, None] == emotions
    prior, seen = start.weights @ known, ~np.isnan(trials[:, :, :1])
    design = np.concatenate([np.nan_to_num(trials), seen], axis=2, dtype=float)
    person = np.array(people)[:, None] == np.unique(people)
    offsets = np.tensordot(person / person.sum(axis=0), design, (0, 0)) - design.mean(axis=0)
    design = (design - _PERSON_REMOVED * np.tensordot(person, offsets, 1)) * seen
    flat, targets = design.reshape(len(design), -1), np.eye(len(emotions))[classes] * counts.mean() / counts
    pull = np.broadcast_to(np.r_[np.full(trials.shape[2], _PULL), 0.1][:, None], prior.shape).ravel()

    def loss(weights: FloatArray) -> tuple[float, FloatArray]:
        log_p, drift = log_softmax(flat @ weights.reshape(-1, len(emotions)), axis=1), weights - prior.ravel()
        slope = flat.T @ (np.exp(log_p) * targets.sum(axis=1, keepdims=True) - targets)
        return pull * drift @ drift / 2 - (targets * log_p).sum(), slope.ravel() + pull * drift

    weights = minimize(loss, prior.ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x.reshape(prior.shape)
    weights = (weights - weights.mean(axis=2, keepdims=True)).astype(np.float32)
    names = tuple(emotions.tolist())
    norms = Norms.fit(score_names(names), half_scores(trials, weights).reshape(len(trials), -1), people, labels)
    # It has learnt from the study's own talkers, if there are any, so speech needs no further allowance.
    return FaceHead(names, weights, norms, np.ones(len(weights)), np.zeros_like(weights[:, 0]))
