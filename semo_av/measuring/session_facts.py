"""session.json: how a live session was set up and how it went, and what its results must say of that."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.errors import InputError
from semo_av.formats.storage import read_document, write_document

FORMAT_VERSION = 2
"""Of this file and the measurements beside it. In version 1, the facts end with ``dropped_frames``."""
FACTS, BASELINE, RECORDING = "session.json", "baseline.json", "recording.mp4"
SHORTEST_GAP_S = 2.0
_MOST_LISTED = 4


@dataclass
class SessionFacts:
    participant: str
    started: str
    """The local time at which the session's clock read zero, in ISO 8601."""
    neutral: str
    """As in a manifest: the calibration's range, the saved baseline in the session's folder, or ``none``."""
    finished: bool = False
    duration_s: float = 0.0
    width: int = 0
    height: int = 0
    heard: bool = False
    frames: int = 0
    dropped_frames: int = 0
    rules: str = ""
    model: str = ""
    """A name, or a link from the session's folder that ends in a slash."""
    prior: str = ""
    baseline_of: str = ""
    """Whose the saved baseline is, where it says."""
    uncalibrated: list[str] = field(default_factory=list)
    """Which of ``face`` and ``voice`` the baseline lacks, of those that there was a device for."""
    microphone: dict[str, bool | None] = field(default_factory=dict)
    """Whether each kind of processing was on; `None` where the browser does not say."""
    sound_s: list[list[float]] = field(default_factory=list)
    """The start and end of each stretch in which sound arrived."""
    silent_s: list[list[float]] = field(default_factory=list)
    """Those in which it held nothing, not even a room's noise."""
    ended_s: float = 0.0
    """When the session was ended, where that may be after its last picture and sound."""
    interrupted: bool = False
    """Whether it ended because its page went away."""

    def save(self, folder: Path) -> None:
        write_document(folder / FACTS, "session", FORMAT_VERSION, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        from pydantic import TypeAdapter, ValidationError

        document = read_document(folder / FACTS, "session", FORMAT_VERSION)
        try:
            facts = TypeAdapter(cls).validate_python(document)
        except ValidationError as error:
            [first, *_] = error.errors()
            raise InputError(f"{folder / FACTS}: the file is damaged ({first['loc'][0]}: {first['msg']})") from error
        if any(len(span) != 2 for span in (*facts.sound_s, *facts.silent_s)):
            raise InputError(f"{folder / FACTS}: the file is damaged (a stretch of sound is a start and an end)")
        return facts

    @property
    def baseline(self) -> str:
        """Where the neutral face and voice came from, in words."""
        if self.neutral == BASELINE:
            return f"saved baseline of {self.baseline_of or 'an unnamed person'}"
        return "none" if self.neutral == "none" else f"calibration, {self.neutral} s"

    @property
    def baseline_warning(self) -> str:
        warnings = []
        if self.baseline_of and self.baseline_of.casefold() != self.participant.casefold():
            mine = f"{self.participant}'s" if self.participant else "known to be the participant's"
            warnings.append(f"The saved baseline is {self.baseline_of}'s, not {mine}, so the scores may be wrong.")
        if self.uncalibrated:
            source = "saved baseline" if self.neutral == BASELINE else "calibration"
            warnings.append(f"The {source} holds no neutral {' or '.join(self.uncalibrated)}.")
        return " ".join(warnings)

    @property
    def microphone_warning(self) -> str:
        on, unsaid = (
            " and ".join(name.replace("_", " ") for name, state in self.microphone.items() if state is wanted)
            for wanted in (True, None)
        )
        if on:
            return f"The browser kept the microphone's {on} on, which changes loudness and timbre."
        return unsaid and f"The browser does not say that the microphone's {unsaid} is off; loudness may be changed."

    def notes(self, frame_time_s: FloatArray) -> Iterator[str]:
        if not self.finished:
            yield "The session was not closed, so its last seconds may be missing."
            yield from () if self.rules else ["It does not say which rules it ran with."]
        if self.interrupted:
            yield "The session ended when its page was closed or reloaded."
        if self.neutral == BASELINE:
            yield f"The session used the {self.baseline}."
        yield from filter(None, (self.baseline_warning, self.microphone_warning))
        end_s = max(self.duration_s, self.ended_s)
        # A program may send frames at any pace, so a gap is long beside the usual step.
        least_s = max(SHORTEST_GAP_S, 5 * float(np.median(np.diff(frame_time_s))) if len(frame_time_s) > 1 else 0)
        for fault, spans in (
            ("The camera gave no picture", _gaps(np.column_stack([frame_time_s] * 2), end_s, least_s)),
            ("The microphone gave no sound", _gaps(np.reshape(self.sound_s, (-1, 2)), end_s, SHORTEST_GAP_S)),
            ("The microphone was silent", self.silent_s),
        ):
            if len(spans):
                yield f"{fault} {_when(spans, end_s)}."
        if self.dropped_frames:
            yield f"{self.dropped_frames} of {self.frames + self.dropped_frames} frames were dropped."


def _gaps(spans: FloatArray, end_s: float, least_s: float) -> list[list[float]]:
    """A device that never gave anything was not in use, and has none."""
    between = np.r_[0, spans.ravel(), end_s].reshape(-1, 2)
    return between[between[:, 1] - between[:, 0] >= least_s].tolist() if len(spans) else []


def _when(spans: Sequence[Sequence[float]], end_s: float) -> str:
    listed = [
        f"from {first_s:.1f} s to " + ("the end" if last_s > end_s - 0.5 else f"{last_s:.1f} s")
        for first_s, last_s in spans[:_MOST_LISTED]
    ]
    return ", and ".join([*listed, *([f"{len(spans) - len(listed)} more times"] if spans[_MOST_LISTED:] else [])])
