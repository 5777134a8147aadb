"""Training the head on Whisper's pooled layers.

It is ridge regression in its dual form. One inverse then gives every person's scores as if they had been left out,
and the layers, the softmax and the norms are all fitted on those.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy.linalg import helmert, inv
from sklearn.linear_model import LogisticRegression

from semo_av.arrays import FloatArray, IntArray
from semo_av.baseline.norms import Norms
from semo_av.models.neural.head import WhisperHead
from semo_av.models.voice_classifier import Projection
from semo_av.voice.neural.checkpoints import Checkpoint

_RIDGE = 0.15
_FEWEST_LAYERS = 2
_MOST_TO_CHOOSE_BY, _MOST_UTTERANCES = 1500, 15_000
"""The work grows with the cube of the utterances, so beyond these a random sample stands in for them."""


@dataclass(frozen=True)
class Takes:
    """An entry for each labelled utterance."""

    layers: FloatArray
    """Shape (utterances, middle layers, width)."""
    emotion: np.ndarray
    person: IntArray
    corpus: IntArray
    weight: FloatArray

    @classmethod
    def of(
        cls,
        layers: Sequence[FloatArray | None],
        lengths_s: FloatArray,
        emotions: np.ndarray,
        people: np.ndarray,
        recordings: IntArray,
        corpora: np.ndarray,
    ) -> Self:
        """A recording's utterances share its weight by their length. A large corpus counts as the root of its size."""
        read = np.array([rows is not None for rows in layers])
        corpus = np.unique(corpora, return_inverse=True)[1]
        person = np.unique(np.c_[corpora, people], axis=0, return_inverse=True)[1]
        shares = lengths_s / np.bincount(recordings, lengths_s)[recordings]
        weight = shares / np.sqrt(np.bincount(corpus, shares))[corpus]
        columns = (column[read] for column in (emotions, person, corpus, weight * shares.sum() / weight.sum()))
        return cls(np.array([rows for rows in layers if rows is not None]), *columns)

    def at_most(self, count: int) -> Self:
        rows = np.sort(np.random.default_rng(0).permutation(len(self.weight))[:count])
        return (
            type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))
            if len(rows) < len(self.weight)
            else self
        )


def train_head(takes: Takes, checkpoint: Checkpoint) -> WhisperHead:
    takes, emotions = takes.at_most(_MOST_UTTERANCES), np.unique(takes.emotion)
    rows = _best_rows(takes.at_most(_MOST_TO_CHOOSE_BY), emotions)
    projection, x = _standardised(takes.layers[:, rows])
    kernel, targets = x @ x.T / np.float32(x.shape[1]), _targets(takes, emotions)
    # A term that is free to fit each person's offset leaves the directions to what varies within a person.
    offsets = takes.person[:, None] == takes.person
    duals, held_out = zip(*(_ridge(one, targets, takes) for one in (kernel + 0, kernel + offsets)), strict=True)
    points = np.hstack(held_out)
    norms = Norms.fit(
        [str(axis) for axis in range(points.shape[1])], points, takes.person, takes.emotion, shrinkage=0.01
    )
    relative = np.split(points - _neutral_points(norms, points, takes), 2, axis=1)[1]
    return WhisperHead(
        emotions=tuple(emotions.tolist()),
        encoder=checkpoint.name,
        encoder_fingerprint=checkpoint.fingerprint(),
        layers=tuple(checkpoint.middle_layers[row] for row in rows),
        rows=tuple(rows),
        projection=replace(projection, directions=x.T @ np.hstack(duals) / np.float32(x.shape[1])),
        norms=norms,
        readouts=np.array([_readout(reading, takes) for reading in (held_out[0], relative)]),
    )


def _standardised(layers: FloatArray) -> tuple[Projection, FloatArray]:
    x = layers.reshape(len(layers), -1).astype(np.float32)
    projection = Projection(x.mean(axis=0), x.std(axis=0) + np.float32(1e-3), np.empty(0))
    return projection, projection.standardise(x)


def _best_rows(takes: Takes, emotions: np.ndarray) -> list[int]:
    """The run of neighbouring layers that best predicts the people who are left out."""
    count, targets = takes.layers.shape[1], _targets(takes, emotions)
    kernels = [x @ x.T / np.float32(x.shape[1]) for _, x in map(_standardised, takes.layers.swapaxes(0, 1))]
    runs = [
        range(first, last) for first in range(count) for last in range(first + min(_FEWEST_LAYERS, count), count + 1)
    ]

    def error(run: range) -> float:
        held_out = _ridge(np.mean(kernels[run.start : run.stop], axis=0), targets, takes)[1]
        return takes.weight @ np.square(held_out - targets).sum(axis=1)

    return list(min(runs, key=error))


def _targets(takes: Takes, emotions: np.ndarray) -> FloatArray:
    """Contrasts of the emotions. They average zero in each corpus, so that no microphone comes to mean an emotion."""
    targets = (takes.emotion[:, None] == emotions) @ helmert(len(emotions)).T
    for corpus in np.unique(takes.corpus):
        rows = takes.corpus == corpus
        targets[rows] -= np.average(targets[rows], axis=0, weights=takes.weight[rows])
    return targets.astype(np.float32)


def _ridge(kernel: FloatArray, targets: FloatArray, takes: Takes) -> tuple[FloatArray, FloatArray]:
    """The dual weights, and each utterance's prediction by a fit without its person. The kernel is used up."""
    kernel.flat[:: len(kernel) + 1] += _RIDGE / takes.weight
    precision = inv(kernel, overwrite_a=True, check_finite=False)
    dual, held_out = precision @ targets, targets.astype(float)
    for person in np.unique(takes.person):
        rows = np.flatnonzero(takes.person == person)
        held_out[rows] -= np.linalg.solve(precision[np.ix_(rows, rows)], dual[rows])
    return dual, held_out


def _neutral_points(norms: Norms, points: FloatArray, takes: Takes) -> FloatArray:
    """For each utterance, its person's neutral point: their utterances with the emotions taken off."""
    plain = points - norms.shifts[np.searchsorted(norms.states, takes.emotion)]
    people, person = np.unique(takes.person, return_inverse=True)
    return np.array([norms.calibrate(plain[takes.person == one]).centre for one in people])[person]


def _readout(points: FloatArray, takes: Takes) -> FloatArray:
    """Softmax weights under equal priors, with the biases as the last row."""
    spread = points.std() + 1e-9
    fitted = LogisticRegression(class_weight="balanced", max_iter=500).fit(points / spread, takes.emotion, takes.weight)
    weights = np.vstack([fitted.coef_.T / spread, fitted.intercept_])
    # Two emotions get one column from the library: the odds of the second.
    return np.c_[np.zeros(len(weights)), weights] if weights.shape[1] == 1 else weights
