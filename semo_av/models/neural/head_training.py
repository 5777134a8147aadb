"""Training the head on Whisper's pooled layers.

It is ridge regression in its dual form. One inverse then gives every person's scores as if they had been left out,
and the layers, the softmax and the norms are all fitted on those.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import combinations
from typing import Self

import numpy as np
from scipy.linalg import cholesky, get_lapack_funcs, helmert
from scipy.optimize import minimize
from scipy.special import log_softmax

from semo_av.arrays import FloatArray, IntArray
from semo_av.baseline.norms import Norms
from semo_av.models.neural.head import WhisperHead
from semo_av.models.voice_classifier import Projection
from semo_av.voice.neural.checkpoints import Checkpoint

_RIDGES = (0.05, 0.2, 0.8)
_PULL = 3.0
_ENOUGH_S = 4.0
_MOST_TO_CHOOSE_BY, _MOST_TAKES = 1500, 15_000
"""The work grows with the cube of the takes, so beyond these a random sample stands in for them."""


@dataclass(frozen=True)
class Takes:
    """An entry for each few seconds of labelled speech."""

    layers: FloatArray
    """Shape (takes, middle layers, width)."""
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
        """From an entry for each utterance, with a recording's utterances next to one another.

        A recording's takes share its weight by their length. A large corpus counts as the root of its size.
        """
        read = np.flatnonzero([rows is not None for rows in layers])
        stretches = _stretches(read, lengths_s, recordings)
        pooled = [np.average([layers[at] for at in rows], 0, lengths_s[rows]).astype(np.float16) for rows in stretches]
        first, spoken_s = [rows[0] for rows in stretches], np.array([lengths_s[rows].sum() for rows in stretches])
        corpus = np.unique(corpora[first], return_inverse=True)[1]
        person = np.unique(np.c_[corpora, people][first], axis=0, return_inverse=True)[1]
        shares = spoken_s / np.bincount(recordings[first], spoken_s)[recordings[first]]
        weight = shares / np.sqrt(np.bincount(corpus, shares))[corpus]
        return cls(np.array(pooled), emotions[first], person, corpus, weight * shares.sum() / weight.sum())

    def at_most(self, count: int) -> Self:
        rows = np.sort(np.random.default_rng(0).permutation(len(self.weight))[:count])
        return (
            type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))
            if len(rows) < len(self.weight)
            else self
        )


def _stretches(utterances: IntArray, lengths_s: FloatArray, recordings: IntArray) -> list[list[int]]:
    """A recording's short utterances are pooled, since a word or two alone shows little of its label."""
    stretches: list[list[int]] = []
    for at in utterances.tolist():
        if stretches and recordings[stretches[-1][0]] == recordings[at] and lengths_s[stretches[-1]].sum() < _ENOUGH_S:
            stretches[-1].append(at)
        else:
            stretches.append([at])
    return stretches


def train_head(takes: Takes, checkpoint: Checkpoint) -> WhisperHead:
    takes, emotions = takes.at_most(_MOST_TAKES), np.unique(takes.emotion)
    rows, ridge = _choose(takes.at_most(_MOST_TO_CHOOSE_BY), emotions)
    projection, x = _standardised(takes.layers[:, rows])
    kernel, targets = x @ x.T / np.float32(x.shape[1]), _targets(takes, emotions)
    # A term that is free to fit each person's offset leaves the directions to what varies within a person.
    offsets = takes.person[:, None] == takes.person
    duals, held_out = zip(*(_ridge(one, targets, takes, ridge) for one in (kernel + 0, kernel + offsets)), strict=True)
    points = np.hstack(held_out)
    axes = [str(axis) for axis in range(points.shape[1])]
    norms = Norms.fit(axes, points, takes.person.tolist(), takes.emotion.tolist(), shrinkage=0.01)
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


def _choose(takes: Takes, emotions: np.ndarray) -> tuple[list[int], float]:
    """The ridge, and then the run of neighbouring layers, that best predict the people who are left out."""
    count, targets = takes.layers.shape[1], _targets(takes, emotions)
    kernels = [x @ x.T / np.float32(x.shape[1]) for _, x in map(_standardised, takes.layers.swapaxes(0, 1))]

    def agreement(run: range, ridge: float) -> float:
        """The cosine between predictions and targets, since the readout sets the scale."""
        held_out = _ridge(np.mean(kernels[run.start : run.stop], axis=0), targets, takes, ridge)[1]
        return np.sum(takes.weight @ (held_out * targets)) / np.sqrt(np.sum(takes.weight @ held_out**2) + 1e-12)

    ridge = max(_RIDGES, key=lambda ridge: agreement(range(count), ridge))
    runs = [range(first, last + 1) for first, last in combinations(range(count), 2)] or [range(count)]
    return list(max(runs, key=lambda run: agreement(run, ridge))), ridge


def _targets(takes: Takes, emotions: np.ndarray) -> FloatArray:
    """Contrasts of the emotions. They average zero in each corpus, so that no microphone comes to mean an emotion.

    A corpus of one emotion, such as ordinary speech, would then teach nothing, and keeps its label.
    """
    targets = (takes.emotion[:, None] == emotions) @ helmert(len(emotions)).T
    for corpus in np.unique(takes.corpus):
        rows = takes.corpus == corpus
        if len(set(takes.emotion[rows])) > 1:
            targets[rows] -= np.average(targets[rows], axis=0, weights=takes.weight[rows])
    return targets.astype(np.float32)


def _ridge(kernel: FloatArray, targets: FloatArray, takes: Takes, ridge: float) -> tuple[FloatArray, FloatArray]:
    """The dual weights, and each take's prediction by a fit without its person. The kernel is used up."""
    kernel.flat[:: len(kernel) + 1] += ridge / takes.weight
    # The inverse is root.T @ root. Only its blocks for each person are needed, which saves two thirds of the work.
    lower = cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    root = get_lapack_funcs("trtri", (lower,))(lower, lower=True, overwrite_c=True)[0]
    dual, held_out = root.T @ (root @ targets), targets.astype(float)
    for person in np.unique(takes.person):
        own = root[:, rows := np.flatnonzero(takes.person == person)]
        held_out[rows] -= np.linalg.solve(own.T @ own, dual[rows])
    return dual, held_out


def _neutral_points(norms: Norms, points: FloatArray, takes: Takes) -> FloatArray:
    """For each take, its person's neutral point: their takes with the emotions taken off."""
    plain = points - norms.shifts[np.searchsorted(norms.states, takes.emotion)]
    people, person = np.unique(takes.person, return_inverse=True)
    return np.array([norms.calibrate(plain[takes.person == one]).centre for one in people])[person]


def _readout(points: FloatArray, takes: Takes) -> FloatArray:
    """Softmax weights under equal priors, with the biases as the last row.

    The contrasts already point at the emotions, and need little more than a scale. The rest is held near zero,
    since a few people's quirks would otherwise be learnt.
    """
    shown = takes.emotion[:, None] == np.unique(takes.emotion)
    shares = shown * takes.weight[:, None] / (takes.weight @ shown) / shown.shape[1]
    spread = points.std() + 1e-9
    inputs = np.c_[points / spread, np.ones(len(points))]
    plain = np.vstack([helmert(shown.shape[1]), -shares.sum(axis=1) @ inputs[:, :-1] @ helmert(shown.shape[1])])
    pull = _PULL / len(np.unique(takes.person))

    def weights(free: FloatArray) -> FloatArray:
        return free[0] * plain + free[1:].reshape(plain.shape)

    def loss(free: FloatArray) -> tuple[float, FloatArray]:
        log_p = log_softmax(inputs @ weights(free), axis=1)
        slope = inputs.T @ (shares.sum(axis=1, keepdims=True) * np.exp(log_p) - shares)
        pulls = np.r_[0.1 / len(points), np.full(plain.size, pull)] * free
        return pulls @ free / 2 - np.sum(shares * log_p), pulls + np.r_[np.sum(slope * plain), slope.ravel()]

    found = weights(minimize(loss, np.zeros(plain.size + 1), jac=True, method="L-BFGS-B").x)
    return np.vstack([found[:-1] / spread, found[-1]])
