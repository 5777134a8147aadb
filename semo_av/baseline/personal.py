"""A person's baseline: given, else estimated from their own material, else the population's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.assumptions import Assumptions
from semo_av.baseline.calibration import Calibration
from semo_av.baseline.face import estimated_face, population_centres
from semo_av.baseline.mixes import weigh_mixes
from semo_av.baseline.norms import Norms
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.extractors import FACE_MEASURES
from semo_av.people.person import Person
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.extractors import VOICE_CUES
from semo_av.voice.measures import VoiceMeasures

Mode: TypeAlias = Literal["adapted", "single", "population"]
Kind: TypeAlias = Literal["given", "adapted", "single", "population"]
_Adaptation = TypeVar("_Adaptation")


@dataclass(frozen=True, eq=False)
class Baseline:
    """The face and the voice each take the first kind of baseline that exists for them."""

    face_norms: Norms
    voice_norms: Norms
    assumptions: Assumptions
    given: Calibration | None = None
    own: Sequence[Person] = ()
    """The person's unlabelled material."""
    _adaptations: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False, repr=False)

    def adapted(self, adapt: Callable[["Baseline"], _Adaptation]) -> _Adaptation:
        """What a model's method makes of this baseline. It is worked out once, however many trials share it."""
        if adapt not in self._adaptations:
            self._adaptations[adapt] = adapt(self)
        adaptation: _Adaptation = self._adaptations[adapt]
        return adaptation

    @property
    def face_kind(self) -> Kind:
        if self.given and self.given.face is not None:
            return "given"
        return _estimated_kind(sum(person.face is not None for person in self.own))

    @property
    def voice_kind(self) -> Kind:
        if self.given and self.given.voice:
            return "given"
        return _estimated_kind(sum(person.voice is not None for person in self.own))

    @cached_property
    def utterances(self) -> VoiceMeasures:
        """What the voice's baseline rests on: neutral utterances if it is given, else unlabelled ones, or none."""
        if self.given and self.given.voice:
            return self.given.voice
        voices = [person.voice for person in self.own if person.voice]
        return voices[0] if len(voices) == 1 else VoiceMeasures.concatenate(voices)

    def relative_face(self, measures: FloatArray) -> dict[str, FloatArray]:
        """Each measure's distance from the neutral face. A measure that the norms leave out stays as measured."""
        norms = self.face_norms
        frames = measures[:, norms.positions(FACE_MEASURES)]
        centre = population_centres(norms, frames) if self.face_kind == "population" else self._face_centre
        relative = np.empty(frames.shape, np.float32)
        for column, values in enumerate(frames.T):  # All at once takes four times the memory of the result.
            relative[:, column] = (values - centre[..., column]) / norms.scale[column]
        return dict(zip(MEASURE_NAMES, measures.T, strict=True)) | dict(zip(norms.names, relative.T, strict=True))

    def relative_voice(self, cues: FloatArray) -> dict[str, FloatArray]:
        """Each cue's distance from the neutral voice, in standard deviations, and with them ``loudness``.

        Decibels say nothing across microphones, so intensity is missing unless the baseline is from the same recording.
        """
        norms = self.voice_norms
        relative = dict(zip(CUE_NAMES, cues.T, strict=True))
        relative |= zip(
            norms.names, ((cues[:, norms.positions(VOICE_CUES)] - self._voice_centre) / norms.scale).T, strict=True
        )
        if not (self.given and self.given.voice and self.given.same_recording):
            return relative | {"intensity": np.full(len(cues), np.nan), "loudness": relative["effort"]}
        level_db = np.median(self.given.voice.cues[:, CUE_NAMES.index("intensity")])
        intensity = (relative["intensity"] - level_db) / norms.scale[norms.names.index("effort")]
        share = self.assumptions.decibel_share
        return relative | {"intensity": intensity, "loudness": share * intensity + (1 - share) * relative["effort"]}

    @cached_property
    def _face_centre(self) -> FloatArray:
        columns = self.face_norms.positions(FACE_MEASURES)
        if self.given and self.given.face is not None:
            return self.given.face[columns]
        tracks = [person.face for person in self.own if person.face]
        return estimated_face(self.face_norms, [(track.time_s, track.measures[:, columns]) for track in tracks]).centre

    @cached_property
    def _voice_centre(self) -> FloatArray:
        cues = self.utterances.cues[:, self.voice_norms.positions(VOICE_CUES)]
        if self.voice_kind == "given":
            return self.voice_norms.calibrate(cues).centre
        return weigh_mixes(self.voice_norms, cues, np.ones(len(cues)), self.assumptions).reference.centre


def _estimated_kind(recordings: int) -> Kind:
    return "adapted" if recordings > 1 else "single" if recordings else "population"
