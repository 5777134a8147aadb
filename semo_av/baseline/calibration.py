"""What a person looks and sounds like when neutral, in a form that can be saved and used again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.face import given_face
from semo_av.errors import InputError
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.formats.storage import read_document, write_document
from semo_av.people.person import Person
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.features import FEATURE_NAMES
from semo_av.voice.features import VERSION as FEATURES_VERSION
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Calibration:
    face: FloatArray | None
    """The neutral value of each face measure."""
    voice: VoiceMeasures | None
    """The neutral utterances."""
    same_recording: bool = False
    """Whether it shares a microphone and a gain with what is scored, so that decibels can be compared."""
    encoded: Mapping[str, UtteranceRows] = field(default_factory=dict)
    """What the neural models read in those utterances. It is not saved."""

    @classmethod
    def of(cls, neutral: Person, *, same_recording: bool = False) -> Self:
        face = given_face(neutral.face.measures) if neutral.face else None
        return cls(face, neutral.voice, same_recording, neutral.encoded)

    def save(self, path: Path) -> None:
        """Values are stored by name, so a release that adds a measure still reads the file."""
        content: dict[str, Any] = {"face": None if self.face is None else _named(MEASURE_NAMES, self.face[None])}
        content["voice"] = self.voice and {
            "duration_s": (self.voice.end_s - self.voice.start_s).tolist(),
            "cues": _named(CUE_NAMES, self.voice.cues),
            "features_version": FEATURES_VERSION,
            "features": _named(FEATURE_NAMES, self.voice.features),
        }
        write_document(path, "baseline", FORMAT_VERSION, content, indent=None)

    @classmethod
    def load(cls, path: Path) -> Self:
        document = read_document(path, "baseline", FORMAT_VERSION)
        try:
            face, voice = document["face"], document["voice"]
            measures = _columns(MEASURE_NAMES, face, 1)[0] if face else None
            if measures is not None and np.isnan(measures).all():
                raise ValueError("the face holds no known measure")
            return cls(measures, _utterances(voice) if voice else None)
        except (KeyError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            raise InputError(f"{path}: the baseline is damaged ({error!r}); calibrate again") from error


def _named(names: Sequence[str], rows: FloatArray) -> dict[str, list[float | None]]:
    return {
        name: [value if np.isfinite(value) else None for value in column]
        for name, column in zip(names, rows.T.tolist(), strict=True)
    }


def _columns(names: Sequence[str], stored: dict[str, list[float | None]], rows: int) -> FloatArray:
    columns = np.array([stored.get(name, [None] * rows) for name in names], float).reshape(len(names), rows).T
    if (np.abs(columns) > np.finfo(np.float32).max).any():
        raise ValueError("a number is too large")
    return columns


def _utterances(stored: dict[str, Any]) -> VoiceMeasures:
    duration_s = np.array(stored["duration_s"], float)
    cues = _columns(CUE_NAMES, stored["cues"], len(duration_s))
    # Another release's features count as missing. The rules keep their baseline, and the model hears a stranger.
    known = stored["features"] if stored.get("features_version") == FEATURES_VERSION else {}
    features = _columns(FEATURE_NAMES, known, len(duration_s)).astype(np.float32)
    end_s, none = duration_s.cumsum(), np.empty(0)
    return VoiceMeasures(end_s - duration_s, end_s, cues, features, none, none, none, none)
