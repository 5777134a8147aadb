"""A linear classifier of how a face sits and how much it moves, for videos like those it was trained on.

Rules read posed peaks well. In speech, expressions are weak, and much of what tells them apart is movement.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import log_softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.face import population_centres
from semo_av.baseline.mixes import weigh_mixes
from semo_av.baseline.norms import Norms
from semo_av.errors import InputError
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.extractors import FACE_MEASURES
from semo_av.face.track import FaceTrack
from semo_av.formats.storage import read_document, write_document

FORMAT_VERSION = 1
FILE_NAME = "face_model.json"
WINDOW_S = 3.0
_SHORTEST_S = 0.5
_STILL = 0.1
"""The landmarks' own jitter, which keeps the log of a movement finite."""
_SHRINKAGE = 0.4
_PERSON_REMOVED = 0.7
"""The share of each person's mean that the directions ignore: they serve both strangers and known faces."""
_MOST_SAMPLES = 300


def face_features(track: FaceTrack, norms: Norms) -> FloatArray | None:
    """For each frame, each measure's mean and log deviation over a window. `None` for a mere glimpse."""
    if track.time_s[-1] - track.time_s[0] < _SHORTEST_S:
        return None
    frames = track.measures[:, norms.positions(FACE_MEASURES)] - norms.neutral
    width, seen = int(WINDOW_S / np.median(np.diff(track.time_s))) // 2 * 2 + 1, np.isfinite(frames)
    share, total, squares = (
        uniform_filter1d(np.where(seen, frames**power, 0), max(width, 3), axis=0) for power in range(3)
    )
    share = np.where(share > 1e-6, share, np.nan)
    mean = total / share + norms.neutral
    deviation = np.sqrt((squares / share - (total / share) ** 2).clip(0))
    return np.hstack([mean - population_centres(norms, mean), np.log(deviation + _STILL)])


def _separate_windows(track: FaceTrack, features: FloatArray) -> FloatArray:
    """One row for each window's length of the track, so that the rows are nearly independent."""
    count = int(np.clip(round(len(features) * np.median(np.diff(track.time_s)) / WINDOW_S), 1, len(features)))
    return features[((np.arange(count) + 0.5) * len(features) / count).astype(int)]


@dataclass(frozen=True)
class FaceAdaptation:
    centre: FloatArray
    """The person's neutral point among the discriminants."""
    precision: FloatArray
    """Of a window's distance from it: lower where the point is in doubt."""


@dataclass(frozen=True)
class FaceClassifier:
    face_norms: Norms
    """Those that the features were made with."""
    centre: FloatArray
    directions: FloatArray
    norms: Norms
    """How people and emotions lie among the discriminants."""

    @property
    def emotions(self) -> tuple[str, ...]:
        return self.norms.states

    @classmethod
    def train(
        cls, tracks: Sequence[FaceTrack], emotions: Sequence[str], people: Sequence[str], face_norms: Norms
    ) -> Self | None:
        """Each track is a labelled trial. `None` where there are too few to learn from."""
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        found = {at: rows for at, track in enumerate(tracks) if (rows := face_features(track, face_norms)) is not None}
        labels, person = np.array(emotions)[[*found]], np.array(people)[[*found]]
        names, counts = np.unique(labels, return_counts=True)
        if len(names) < 2 or counts.min() < 4 or len(set(person)) < 2:
            return None
        trials = np.ma.masked_invalid(
            [np.ma.masked_invalid(rows).mean(axis=0).filled(np.nan) for rows in found.values()]
        )
        centre, scale = trials.mean(axis=0).filled(0), trials.std(axis=0).filled(0) + 1e-3
        x = ((trials - centre) / scale).filled(0)
        means = {name: x[person == name].mean(axis=0) for name in set(person)}
        within = x - _PERSON_REMOVED * np.array([means[name] for name in person])
        discriminants = LinearDiscriminantAnalysis("eigen", _SHRINKAGE, np.full(len(names), 1 / len(names)))
        directions = discriminants.fit(within, labels).scalings_[:, : len(names) - 1]
        axes = [str(axis) for axis in range(directions.shape[1])]
        norms = Norms.fit(axes, x @ directions, person.tolist(), labels.tolist())
        return cls(face_norms, centre, directions / scale[:, None], norms)

    def adapt(self, tracks: Sequence[FaceTrack], assumptions: Assumptions) -> FaceAdaptation:
        """From a person's own unlabelled tracks. With none, they are a stranger."""
        found = ((track, face_features(track, self.face_norms)) for track in tracks)
        windows = [_separate_windows(track, rows) for track, rows in found if rows is not None]
        points = self._project(np.vstack([np.empty((0, len(self.centre))), *windows]))
        points, norms = points[:: max(1, -(-len(points) // _MOST_SAMPLES))], self.norms
        centre, trust = norms.neutral, 0.0
        if len(points) > 1:  # A window is no baseline for itself.
            mix = weigh_mixes(norms, points, np.ones(len(points)), assumptions)
            centre, trust = centre + mix.anchored * (mix.anchored_centre - centre), mix.anchored
        return FaceAdaptation(centre, np.linalg.inv(norms.within.mean(axis=0) + (1 - trust) * norms.between))

    def log_scores(self, track: FaceTrack, adaptation: FaceAdaptation) -> FloatArray:
        """Log posteriors under equal priors, of shape (frames, emotions); NaN where the track is too short."""
        if (features := face_features(track, self.face_norms)) is None:
            return np.full((len(track.time_s), len(self.emotions)), np.nan)
        pulls = self.norms.shifts @ adaptation.precision
        points = self._project(features) - adaptation.centre
        return log_softmax(points @ pulls.T - np.sum(pulls * self.norms.shifts, axis=1) / 2, axis=1)

    def save(self, folder: Path) -> None:
        arrays = {"centre": self.centre.tolist(), "directions": self.directions.tolist()}
        content = arrays | {"face_norms": self.face_norms.to_dict(), "norms": self.norms.to_dict()}
        write_document(folder / FILE_NAME, "face model", FORMAT_VERSION, content, indent=None)

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = read_document(path := folder / FILE_NAME, "face model", FORMAT_VERSION)
        try:
            face_norms, norms = (Norms.from_dict(stored[key]) for key in ("face_norms", "norms"))
            model = cls(face_norms, np.array(stored["centre"], float), np.array(stored["directions"], float), norms)
            # Scoring one track proves that the parts fit one another, and this release's measures.
            still = FaceTrack(np.arange(2.0), np.zeros((2, 4)), np.zeros((2, len(MEASURE_NAMES))))
            stranger = FaceAdaptation(norms.neutral, np.linalg.inv(norms.within.mean(axis=0) + norms.between))
            if not np.isfinite(model.log_scores(still, stranger)).all():
                raise ValueError("no score for some emotion")
        except (KeyError, TypeError, ValueError, IndexError, ArithmeticError) as error:
            raise InputError(f"{path}: the model is damaged ({error!r}); train it again") from error
        return model

    def _project(self, features: FloatArray) -> FloatArray:
        """A missing feature counts as average."""
        return np.nan_to_num(features - self.centre) @ self.directions
