"""The voice classifier: discriminant directions, then a skew-normal mixture for each emotion in each voice group."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.mixes import weigh_mixes
from semo_av.baseline.norms import Norms, Reference
from semo_av.emotions import NEUTRAL
from semo_av.errors import InputError
from semo_av.formats.storage import read_document, write_document
from semo_av.models.neural.stored import opened_model, save_model
from semo_av.models.shapley import shapley_plan
from semo_av.models.skew_density import SkewComponents, density_terms
from semo_av.models.voice_network import VoiceNetwork
from semo_av.voice.features import FEATURE_NAMES

FORMAT_VERSION = 2
"""From 2, the folder's ``model.json`` says which features it reads, and there may be a network."""
FILE_NAME = "voice_model.json"
_NETWORK = "voice_network"
PITCH, VOICED_S = FEATURE_NAMES.index("pitch_level"), FEATURE_NAMES.index("voiced_s")
_HALF_TRUST = 2.0
"""The number of utterances at which a baseline is half trusted."""
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Adaptation:
    """What a person's utterances say of their voice."""

    centre: FloatArray
    """Their neutral point, in the space of `Projection`."""
    trust: float
    """From 0, to score them as a stranger, to 1, to score them by their distance from that point."""
    groups: FloatArray
    """The chances that theirs is a low and a high voice."""
    held_scores: FloatArray | float = 0.0
    """Where all their utterances seem to be of one emotion, what these together add to the scores of each."""
    usual: FloatArray | float = 0.0
    """Their mean standardised features, as far as they are trusted. Explanations start from here."""
    drives: FloatArray | float = 0.0
    """What to take off the network's drives."""


@dataclass(frozen=True)
class Projection:
    centre: FloatArray
    scale: FloatArray
    directions: FloatArray

    def standardise(self, features: FloatArray) -> FloatArray:
        """A missing feature counts as average, and a wild one as no more than extreme."""
        scores = np.subtract(features, self.centre, dtype=np.float32)
        scores /= self.scale
        return np.nan_to_num(scores.clip(-4, 4, out=scores), copy=False)

    def __call__(self, features: FloatArray) -> FloatArray:
        """The directions for a stranger, then pitch, then the directions for a known voice."""
        return with_pitch(self.standardise(features) @ self.directions, features)


def with_pitch(projected: FloatArray, features: FloatArray) -> FloatArray:
    return np.insert(projected.astype(float), projected.shape[1] // 2, features[:, PITCH], axis=1)


def halves(points: FloatArray) -> tuple[FloatArray, FloatArray]:
    """A projection's part for a stranger and its part for a known voice. Both hold the pitch."""
    middle = points.shape[-1] // 2
    return points[..., : middle + 1], points[..., middle:]


@dataclass(frozen=True)
class VoiceGroups:
    """The two means of people's neutral pitch. The groups are low and high voices, not sexes."""

    pitch_st: FloatArray
    spread_st: float

    def chances(self, pitch_st: FloatArray, doubt_st: float = 0.0) -> FloatArray:
        """Shape (..., 2), for a neutral pitch that is known to within ``doubt_st``."""
        distances = (np.asarray(pitch_st)[..., None] - self.pitch_st) ** 2 / (self.spread_st**2 + doubt_st**2)
        return np.exp(log_softmax(-distances / 2, axis=-1))


@dataclass(frozen=True)
class Mixtures:
    """The mean of the mixtures' log density and a linear score, which is the steadier of the two far from the data."""

    components: Sequence[Sequence[SkewComponents]]
    """For each voice group, for each emotion."""
    linear: FloatArray
    """Shape (directions + 1, emotions); the last row is the constant."""
    sharpness: float
    """The factor that calibrates the scores."""

    @cached_property
    def _side_by_side(self) -> SkewComponents:
        """Every mixture's components, so that one pass scores them all. Each mixture has as many as the next."""
        every = [mixture for group in self.components for mixture in group]
        return SkewComponents(*(np.concatenate([getattr(one, key.name) for one in every]) for key in fields(every[0])))

    def log_scores(self, points: FloatArray, groups: FloatArray) -> FloatArray:
        """Shape (points, emotions). ``groups`` has shape (2,) or (points, 2)."""
        shape = len(self.components), len(self.components[0]), len(self.components[0][0].weights), len(points)
        densities = np.logaddexp.reduce(density_terms(points, self._side_by_side)[0].reshape(shape), axis=2)
        mixed = np.logaddexp.reduce(densities.T + np.log(groups + 1e-12)[..., None, :], axis=2)
        return self.sharpness * (mixed + points @ self.linear[:-1] + self.linear[-1]) / 2


@dataclass(frozen=True)
class VoiceClassifier:
    emotions: tuple[str, ...]
    trained_on: Mapping[str, Sequence[str]]
    """The people in each corpus."""
    projection: Projection
    norms: Norms
    groups: VoiceGroups
    stranger: Mixtures
    known: Mixtures
    network: VoiceNetwork | None = None
    """It takes a hundred people to train, so only the shipped model has one."""

    @property
    def unadapted(self) -> Adaptation:
        return Adaptation(self.norms.neutral, 0.0, np.full(2, 0.5))

    def adapt(self, features: FloatArray, assumptions: Assumptions, *, neutral: bool = False) -> Adaptation:
        """From a person's own utterances, unlabelled or known to be neutral. With none, they are a stranger."""
        heard = np.isfinite(features[:, PITCH])
        worth = np.where(heard, np.minimum(features[:, VOICED_S].astype(float), 1), 0)
        if worth.sum() <= (0 if neutral else 1):  # An utterance is no baseline for itself.
            return self.unadapted
        mean, projected, networks = np.zeros(features.shape[1]), [], []
        for rows in _blocks(len(features)):
            standardised = self.projection.standardise(features[rows])
            mean += (worth[rows] / worth.sum()).astype(np.float32) @ standardised
            projected.append(standardised @ self.projection.directions)
            if self.network:
                networks.append(self.network.scores(standardised @ self.network.inputs, 0))
        points, worth = with_pitch(np.vstack(projected), features)[heard], worth[heard]
        if neutral:
            reference, shares = self.norms.calibrate(points), np.array(self.emotions) == NEUTRAL
            adaptation = Adaptation(reference.centre, trust_from(worth.sum()), self._group_chances(reference))
        else:
            mix, trust = weigh_mixes(self.norms, points, worth, assumptions), trust_from(worth.sum() - 1)
            held = assumptions.held_emotion_weight * mix.held * trust**3
            alone = self._stranger_scores(points) + (np.vstack(networks)[heard] if self.network else 0)
            held_scores = held * np.average(alone, axis=0, weights=worth)
            groups, shares = self._group_chances(mix.reference), mix.anchored_shares
            adaptation = Adaptation(mix.anchored_centre, mix.anchored * trust, groups, held_scores)
        drives = self.network.offset(mean, shares) if self.network else 0.0
        return replace(adaptation, usual=adaptation.trust * mean, drives=adaptation.trust * drives)

    def _group_chances(self, reference: Reference) -> FloatArray:
        middle = len(reference.centre) // 2
        return self.groups.chances(reference.centre[middle], reference.doubt[middle])

    def _stranger_scores(self, points: FloatArray) -> FloatArray:
        return self.stranger.log_scores(halves(points)[0], np.full(2, 0.5))

    def log_scores(self, features: FloatArray, adaptation: Adaptation) -> FloatArray:
        """Calibrated log posteriors under equal priors, of shape (utterances, emotions)."""
        return self.shared_scores(features, adaptation, np.ones((features.shape[1], 1))).sum(axis=1) - self._chance

    def shared_scores(self, features: FloatArray, adaptation: Adaptation, families: FloatArray) -> FloatArray:
        """The log scores against chance, split up: shape (utterances, families + 1, emotions).

        ``families`` has each feature's shares, of shape (features, families). A family is judged by setting its
        features to the person's usual values. The last part is what their other utterances add.
        """
        parts = np.zeros((len(features), families.shape[1] + 1, len(self.emotions)))
        present = np.flatnonzero(families.any(axis=0))
        shares = families.T[present].astype(np.float32)
        left_out, weights = shapley_plan(len(present))
        for rows in _blocks(len(features)):
            scores, familiarity = self._scores_without(features[rows], adaptation, shares, left_out)
            alone = log_softmax(familiarity[..., None] * scores, axis=2)
            parts[rows, present] = weights @ (alone + self._chance)
            parts[rows, -1] = log_softmax(familiarity * (scores[:, 0] + adaptation.held_scores), axis=1) - alone[:, 0]
        return parts

    @property
    def _chance(self) -> float:
        return math.log(len(self.emotions))

    def _scores_without(
        self, features: FloatArray, adaptation: Adaptation, shares: FloatArray, left_out: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """The scores in each case, of shape (utterances, cases, emotions), and a column of the factors on them."""
        projection, standardised = self.projection, self.projection.standardise(features)
        moves = (standardised - np.float32(adaptation.usual))[:, None] * shares

        def in_each_case(weights: FloatArray) -> FloatArray:
            each_move = (moves.reshape(-1, moves.shape[2]) @ weights).reshape(*moves.shape[:2], -1)
            return ((standardised @ weights)[:, None] - left_out @ each_move).reshape(-1, weights.shape[1])

        pitch = features[:, [PITCH]] - projection.scale[PITCH] * moves[..., PITCH] @ left_out.T
        points = np.insert(in_each_case(projection.directions), len(self.emotions) - 1, pitch.ravel(), axis=1)
        scores = self._stranger_scores(points)
        familiarity = self.network.familiarity(standardised) if self.network else np.ones(len(features))
        if adaptation.trust:
            known = self.known.log_scores(halves(points - adaptation.centre)[1], adaptation.groups)
            scores += adaptation.trust * (known - scores)
        if self.network:
            scores += self.network.scores(in_each_case(self.network.inputs) - adaptation.drives, adaptation.trust)
        return scores.reshape(len(features), len(left_out), -1), familiarity[:, None]

    def save(self, folder: Path) -> list[str]:
        """Returns the names of the files."""
        content = _plain(replace(self, network=None)) | {"network": self.network is not None}
        write_document(folder / FILE_NAME, "voice model", FORMAT_VERSION, content, indent=None)
        if self.network is None:
            return [FILE_NAME]
        arrays = {name: np.float16(values) for name, values in vars(self.network).items()}
        return [FILE_NAME, *save_model(folder, _NETWORK, {}, arrays)]

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / FILE_NAME
        stored = read_document(path, "voice model", FORMAT_VERSION)
        try:
            model = cls(
                emotions=tuple(stored["emotions"]),
                trained_on=dict(stored["trained_on"]),
                projection=Projection(**_arrays(stored["projection"], np.float32)),
                norms=Norms.from_dict(stored["norms"]),
                groups=VoiceGroups(np.array(stored["groups"]["pitch_st"], float), float(stored["groups"]["spread_st"])),
                stranger=_mixtures(stored["stranger"]),
                known=_mixtures(stored["known"]),
                network=_network(folder) if stored.get("network") else None,
            )
            # Scoring one utterance proves that the parts fit one another.
            average = model.projection.centre[None]
            if np.isfinite(model.log_scores(average, model.unadapted)).sum() != len(model.emotions):
                raise ValueError("no score for some emotion")
        except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError) as error:
            raise InputError(f"{path}: the model is damaged ({error!r}); train it again") from error
        return model


def _blocks(count: int) -> Iterator[slice]:
    return (slice(first, first + _ROWS_AT_ONCE) for first in range(0, count, _ROWS_AT_ONCE))


def trust_from(utterances: float) -> float:
    return max(utterances, 0) / (max(utterances, 0) + _HALF_TRUST)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        # Nine digits hold a single-precision number exactly, in half the text.
        return np.char.mod("%.9g", value).astype(float).tolist() if value.dtype == np.float32 else value.tolist()
    if hasattr(value, "__dataclass_fields__"):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _arrays(stored: Mapping[str, Any], kind: type = float) -> dict[str, FloatArray]:
    return {name: np.array(values, kind) for name, values in stored.items()}


def _network(folder: Path) -> VoiceNetwork:
    with opened_model(folder, _NETWORK) as (_, arrays):
        return VoiceNetwork(**_arrays(arrays, np.float32))


def _mixtures(stored: Mapping[str, Any]) -> Mixtures:
    components = [[SkewComponents(**_arrays(mixture)) for mixture in group] for group in stored["components"]]
    return Mixtures(components, np.array(stored["linear"], float), float(stored["sharpness"]))
