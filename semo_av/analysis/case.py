"""One row of the summary before it is interpreted: a trial, and one face track in it."""

from dataclasses import dataclass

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
    """Whether this face is known to be the trial's person, rather than one of several that might be."""
    segments: tuple[tuple[float, float, str], ...] | None = None
    """The user's own segments: start, end and text."""
    content_hash: str = ""
    off_camera_s: float = 0.0
    missing_s: float = 0.0
    notes: tuple[str, ...] = ()
    overheard: Transcript | None = None
    """The trial's words that no face speaks. Only its first case has them."""

    @property
    def content(self) -> tuple[str, float, float, int, int]:
        """Equal for the same stretch of the same face and channel, whatever its file and person are called."""
        return self.content_hash, self.person.start_s, self.person.end_s, self.track or 0, self.trial.channel or 0


@dataclass(frozen=True)
class Failure:
    trial: Trial
    message: str
