"""What a person looks and sounds like when neutral, in a form that can be saved and used again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.face import given_face
from semo_av.errors import InputError
from semo_av.extractor import Extractor
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.extractors import FACE_MEASURES, FRAME_EXTRACTORS
from semo_av.formats.storage import read_document, write_document
from semo_av.people.person import Person
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.extractors import VOICE_CUES, VOICE_FEATURES
from semo_av.voice.features import FEATURE_NAMES
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

FORMAT_VERSION = 2
"""From 2, the file states each extractor's version. All were at 1 before."""


@dataclass(frozen=True)
class Calibration:
    face: FloatArray | None
    """The neutral value of each face measure."""
    voice: VoiceMeasures | None
    """The neutral utterances."""
    same_recording: bool = False
    """Whether it shares a microphone and a gain with what is scored, so that decibels can be compared."""
    extracted: Mapping[str, UtteranceRows] = field(default_factory=dict)
    """Further extractors' rows for those utterances. They are not saved."""
    face_extracted: Mapping[str, FloatArray] = field(default_factory=dict)
    """The neutral row of each further frame extractor that always runs. An older file may lack one."""
    person: str = ""
    """Whose it is, where that was said."""

    @classmethod
    def of(cls, neutral: Person, *, same_recording: bool = False) -> Self:
        if (track := neutral.face) is None:
            return cls(None, neutral.voice, same_recording, neutral.extracted)
        kept = (name for name in track.extracted if FRAME_EXTRACTORS[name].always)
        rows = {name: given_face(track.measures, track.extracted[name].astype(np.float32)) for name in kept}
        return cls(given_face(track.measures), neutral.voice, same_recording, neutral.extracted, rows)

    def save(self, path: Path) -> None:
        """Values are stored by name, so a release that adds a measure still reads the file."""
        content: dict[str, Any] = {"face": None if self.face is None else _named(MEASURE_NAMES, self.face[None])}
        content["voice"] = self.voice and {
            "duration_s": (self.voice.end_s - self.voice.start_s).tolist(),
            "cues": _named(CUE_NAMES, self.voice.cues),
            "features": _named(FEATURE_NAMES, self.voice.features),
        }
        further = {FRAME_EXTRACTORS[name]: row for name, row in self.face_extracted.items()}
        content["face_extracted"] = {one.name: _named(one.columns, row[None]) for one, row in further.items()}
        content["versions"] = {one.name: one.version for one in (FACE_MEASURES, VOICE_CUES, VOICE_FEATURES, *further)}
        content["person"] = self.person
        write_document(path, "baseline", FORMAT_VERSION, content, indent=None)

    @classmethod
    def load(cls, path: Path) -> Self:
        document = read_document(path, "baseline", FORMAT_VERSION)
        try:
            face, voice, versions = document["face"], document["voice"], document.get("versions", {})
            measures = _columns(FACE_MEASURES, face, versions, 1)[0] if face else None
            if measures is not None and np.isnan(measures).all():
                raise ValueError("the face holds no known measure")
            rows = {
                name: _columns(FRAME_EXTRACTORS[name], row, versions, 1)[0]
                for name, row in document.get("face_extracted", {}).items()
                if name in FRAME_EXTRACTORS
            }
            said = _utterances(voice, versions) if voice else None
            return cls(measures, said, face_extracted=rows, person=str(document.get("person", "")))
        except (KeyError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            raise InputError(f"{path}: the baseline is damaged ({error!r}); calibrate again") from error


def _named(names: Sequence[str], rows: FloatArray) -> dict[str, list[float | None]]:
    return {
        name: [value if np.isfinite(value) else None for value in column]
        for name, column in zip(names, rows.T.tolist(), strict=True)
    }


def _columns(
    extractor: Extractor, stored: dict[str, list[float | None]], versions: Mapping[str, int], rows: int
) -> FloatArray:
    table = np.array(list(stored.values()), float).reshape(len(stored), rows).T
    columns = extractor.rearranged(table, list(stored), versions.get(extractor.name, 1))
    if (np.abs(columns) > np.finfo(np.float32).max).any():
        raise ValueError("a number is too large")
    return columns


def _utterances(stored: dict[str, Any], versions: Mapping[str, int]) -> VoiceMeasures:
    duration_s = np.array(stored["duration_s"], float)
    cues, features = (
        _columns(one, stored[one.name], versions, len(duration_s)) for one in (VOICE_CUES, VOICE_FEATURES)
    )
    end_s, none = duration_s.cumsum(), np.empty(0)
    return VoiceMeasures(end_s - duration_s, end_s, cues, features.astype(np.float32), none, none, none, none)
