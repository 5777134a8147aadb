"""Training the voice classifier from labelled utterances."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.baseline.norms import Norms
from semo_av.errors import InputError
from semo_av.models.discriminants import Examples, fit_discriminants
from semo_av.models.skew_mixture import SkewNormalMixture
from semo_av.models.voice_classifier import (
    VOICED_S,
    Mixtures,
    Projection,
    VoiceClassifier,
    VoiceGroups,
    halves,
    with_pitch,
)
from semo_av.voice.catalog import ABSOLUTE_CUES, CUE_NAMES

_PRIOR_WEIGHT = 400
"""Each mixture is drawn toward the covariance that all share, as if by this many recordings."""
_MAX_SKEW = 1.0


def train_voice_classifier(
    features: FloatArray,
    emotions: Sequence[str],
    people: Sequence[str],
    recordings: Sequence[object],
    corpora: Sequence[str],
    *,
    setups: Sequence[str] | None = None,
    weights: FloatArray | float = 1.0,
    copies: tuple[FloatArray, FloatArray] | None = None,
    skew: bool = True,
) -> VoiceClassifier:
    """Every argument has an entry for each utterance. A recording's utterances share its weight by their length.

    ``setups`` tells apart one person's microphones or sessions. ``copies`` are the features of any speech, before and
    after it was saved in a poorer format: the model learns to score both alike. Without ``skew`` the mixtures are
    Gaussian.
    """
    names, emotion = np.unique(np.asarray(emotions, str), return_inverse=True)
    person = _number(corpora, people)
    if len(names) < 2 or person.max() < 1:
        raise InputError("training a voice model needs speech of at least two emotions and from at least two people")
    setup = person if setups is None else _number(person, setups)
    voiced_s, recording = features[:, VOICED_S], _number(setup, recordings)
    weight = weights * voiced_s / np.bincount(recording, voiced_s)[recording]
    projection = _standardisation(features)
    examples = Examples(projection.standardise(features), emotion, setup, person, weight)
    before, after = map(projection.standardise, copies or (features[:0], features[:0]))
    directions, held_out = fit_discriminants(examples, after - before)
    points = with_pitch(held_out, features)

    norms = Norms.fit([str(axis) for axis in range(points.shape[1])], points, setup.tolist(), emotions, shrinkage=0.01)
    centres = _neutral_points(norms, points, examples)
    pitch_st = centres[:, points.shape[1] // 2]
    groups = _two_means(pitch_st)
    chances = groups.chances(pitch_st)[setup]
    pairs = sorted(set(zip(corpora, people, strict=True)))
    return VoiceClassifier(
        emotions=tuple(names.tolist()),
        trained_on={
            str(corpus): [str(name) for its, name in pairs if its == corpus] for corpus in sorted(set(corpora))
        },
        projection=replace(projection, directions=directions),
        norms=norms,
        groups=groups,
        stranger=_fit_mixtures(halves(points)[0], examples, chances, np.full(2, 0.5), skew=skew),
        known=_fit_mixtures(halves(points - centres[setup])[1], examples, chances, chances, skew=skew),
    )


def fit_voice_norms(cues: FloatArray, emotions: Sequence[str], people: Sequence[str]) -> Norms:
    """The norms that rules read cues against, from a row for each utterance."""
    # Intensity belongs to the microphone, not to the person.
    names = [name for name in CUE_NAMES if name not in (*ABSOLUTE_CUES, "intensity")]
    return Norms.fit(names, cues[:, [CUE_NAMES.index(name) for name in names]], people, emotions)


def _number(*columns: Sequence[object] | IntArray) -> IntArray:
    """An index for each distinct row of the columns, which does not depend on the rows' order."""
    return np.unique(np.column_stack([np.asarray(column, str) for column in columns]), axis=0, return_inverse=True)[1]


def _standardisation(features: FloatArray) -> Projection:
    seen = np.ma.masked_invalid(features)
    centre, scale = seen.mean(axis=0).filled(0), seen.std(axis=0).filled(0)
    return Projection(centre.astype(np.float32), np.where(scale > 1e-6, scale, 1).astype(np.float32), np.empty(0))


def _neutral_points(norms: Norms, points: FloatArray, examples: Examples) -> FloatArray:
    """Each set-up's neutral point: its examples with their emotions taken off, as if they were neutral."""
    plain = points - norms.shifts[examples.emotion]
    return np.array([norms.calibrate(plain[examples.setup == k]).centre for k in range(examples.setup.max() + 1)])


def _two_means(pitch_st: FloatArray) -> VoiceGroups:
    """In one dimension the best two clusters lie either side of some cut, so every cut is tried."""
    ordered = np.sort(pitch_st)
    splits = [np.split(ordered, [cut]) for cut in range(1, len(ordered))]
    errors = [sum(part.var() * len(part) for part in split) for split in splits]
    means = np.array([part.mean() for part in splits[np.argmin(errors)]])
    return VoiceGroups(means, max(float(np.sqrt(min(errors) / len(ordered))), 2.0))


def _fit_mixtures(
    points: FloatArray, examples: Examples, chances: FloatArray, known_chances: FloatArray, *, skew: bool
) -> Mixtures:
    """Fit to each example by its ``chances`` of each group, and calibrate with those that scoring will know."""
    members = [examples.emotion == k for k in range(examples.emotion.max() + 1)]
    # Each group borrows a little from the other, so that none is empty.
    weights = (chances + 0.01) * examples.weight[:, None]
    pooled = np.mean([_pooled_covariance(points, members, group) for group in weights.T], axis=0)
    mixture = SkewNormalMixture(
        skew=skew, max_skew=_MAX_SKEW, prior_weight=_PRIOR_WEIGHT, prior_covariance=pooled, tol=1e-3
    )
    components = [
        [mixture.fit(points[rows], sample_weight=group[rows]).components_ for rows in members] for group in weights.T
    ]
    means = np.array([np.average(points[rows], axis=0, weights=examples.weight[rows]) for rows in members])
    slopes = np.linalg.solve(_pooled_covariance(points, members, examples.weight), means.T)
    mixtures = Mixtures(components, np.vstack([slopes, -np.sum(means.T * slopes, axis=0) / 2]), sharpness=1.0)
    return replace(mixtures, sharpness=_sharpness(mixtures.log_scores(points, known_chances), examples))


def _pooled_covariance(points: FloatArray, members: Sequence[BoolArray], weights: FloatArray) -> FloatArray:
    offsets = points.copy()
    for rows in members:
        offsets[rows] -= np.average(points[rows], axis=0, weights=weights[rows])
    covariance = offsets.T * weights @ offsets / weights.sum()
    # With very few recordings some direction has no spread at all.
    return covariance + np.diag(1e-3 * points.var(axis=0) + 1e-9)


def _sharpness(scores: FloatArray, examples: Examples) -> float:
    """The factor that gives the least log loss, with every emotion counting equally."""
    balanced = examples.weight / np.bincount(examples.emotion, examples.weight)[examples.emotion]

    def loss(sharpness: float) -> float:
        return -balanced @ log_softmax(sharpness * scores, axis=1)[np.arange(len(scores)), examples.emotion]

    return float(minimize_scalar(loss, bounds=(0.05, 1.2), method="bounded").x)
