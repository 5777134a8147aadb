"""One row of the summary before it is interpreted: a trial, and one person in it."""

from dataclasses import dataclass

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.calibration import Calibration
from semo_av.formats.manifest import Trial
from semo_av.formats.transcripts import Transcript
from semo_av.media.info import MediaInfo
from semo_av.people.person import Person


@dataclass(frozen=True)
class Case:
    trial: Trial
    info: MediaInfo
    person: Person
    track: int | None = None
    """The face track's number, from 1; `None` where there is no face."""
    given: Calibration | None = None
    identified: bool = True
    """Whether this one is known to be the trial's person, rather than one of several that might be."""
    segments: tuple[tuple[float, float, str], ...] | None = None
    """The user's own segments: start, end and text."""
    content_hash: str = ""
    off_camera_s: float = 0.0
    missing_s: float = 0.0
    notes: tuple[str, ...] = ()
    overheard: Transcript | None = None
    """The trial's words that nobody was heard to speak. Only its first case has them."""
    speakers: tuple[int, ...] = ()
    """Their voice's number, from 1; several where the user joins voices."""
    voice_name: str = ""
    """What the user's RTTM or WebVTT file calls the voice."""
    given_turns_s: FloatArray | None = None
    """The voice's starts and ends in that file."""
    segmented: Person | None = None
    """The same person, with their speech cut at the edges of `segments`, where that changes it."""

    @property
    def speaker(self) -> int | None:
        """`None` for someone who never speaks."""
        return self.speakers[0] if self.speakers else None

    @property
    def name(self) -> str:
        """Empty for someone whom nothing names."""
        return (self.identified and self.trial.person) or self.voice_name

    @property
    def turns_s(self) -> FloatArray:
        """Shape (turns, 2): when they speak within the trial, by the user's file or else by their utterances."""
        voice, turns_s = self.person.voice, self.given_turns_s
        if turns_s is None:
            turns_s = np.c_[voice.start_s, voice.end_s] if voice else np.empty((0, 2))
        turns_s = turns_s.clip(self.person.start_s, self.person.end_s)
        return turns_s[turns_s[:, 1] > turns_s[:, 0]]

    @property
    def who(self) -> tuple[int, ...]:
        """Tells the people of one recording apart."""
        return self.track or 0, self.trial.channel or 0, self.info.audio_track, 0 if self.track else self.speaker or 0

    @property
    def content(self) -> tuple[str, float, float, tuple[int, ...]]:
        """Equal for the same stretch of the same person, whatever they and the file are called."""
        return self.content_hash, self.person.start_s, self.person.end_s, self.who


@dataclass(frozen=True)
class Failure:
    trial: Trial
    message: str
