"""`LiveSession`: frames, samples and markers in, on one clock; scores and result files out."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from semo_av.analysis.method import load_method
from semo_av.analysis.result import Analysis
from semo_av.batch.inputs import PathName
from semo_av.errors import InputError, UsageError
from semo_av.formats.manifest import Trial
from semo_av.fusion import Prior
from semo_av.live.lanes import Lane
from semo_av.live.pipeline import Pipeline, SoundBlock, notice
from semo_av.live.recorder import MediaRecorder
from semo_av.live.results import keep_method, load_baseline, score_session
from semo_av.live.scoring import Event
from semo_av.live.senses import Resampler, warm_up
from semo_av.live.sound_log import SoundLog
from semo_av.measuring.session_facts import BASELINE, SessionFacts
from semo_av.media.audio import to_mono_16k
from semo_av.media.info import MAX_DURATION_S, SAMPLE_RATE_HZ, check_size
from semo_av.media.video import frame_from_array
from semo_av.paths import short_name, unused
from semo_av.sources.registry import NEURAL_KINDS

CALIBRATION_S = 5.0
LONGEST_CALIBRATION_S = 30.0
LONGEST_NAME = 200
_SAVE_EVERY_S = 2.0
_DRIFT_S = 0.2
"""Sound whose time strays further than this from the count of its samples has a gap or an overlap."""
_LAST_FRAME_S = 1 / 30


class LiveSession:
    """Scores a person as they are seen and heard, and writes the results to ``folder``, which must be new or empty.

    Times are seconds from the session's start. Without one, an input is stamped as it arrives.

    Args:
        folder: Where the measurements and the results go.
        participant: The `person` in the results. Of several faces, the largest at the start is theirs.
        calibration_s: How many seconds at the start are taken as neutral, from 0 to 30.
        baseline: A saved baseline, in place of the calibration.
        rules: A rule set, as for `analyze`.
        model: A model, as for `analyze`. Neural models do not run live.
        prior: `everyday` or `balanced`. By default the rule set decides.
        record: Whether picture and sound are stored too.
        realtime: Whether each call returns at once, and a frame is dropped rather than fall behind. Otherwise the
            work is done inside the call.
        on_event: Gets each result, on one of the session's threads.
    """

    def __init__(
        self,
        folder: PathName,
        *,
        participant: str = "",
        calibration_s: float = CALIBRATION_S,
        baseline: PathName | None = None,
        rules: PathName | None = None,
        model: PathName | None = None,
        prior: Prior | None = None,
        record: bool = False,
        realtime: bool = True,
        on_event: Callable[[Event], None] | None = None,
    ) -> None:
        if not 0 <= calibration_s <= LONGEST_CALIBRATION_S:
            raise UsageError(f"a calibration lasts 0 to {LONGEST_CALIBRATION_S:g} s, not {calibration_s}")
        self.folder, participant = Path(folder), _checked_name(participant)
        self.latest: dict[str, Event] = {}
        """The newest event of each type."""
        self.method = load_method(rules, model, prior)
        if self.method.ensemble.needs or any(source.kind in NEURAL_KINDS for source in self.method.models):
            raise UsageError("a live session cannot use a neural model; record the sound, and analyse the recording")
        saved = load_baseline(Path(baseline)) if baseline else None
        if self.folder.exists() and (not self.folder.is_dir() or any(self.folder.iterdir())):
            raise UsageError(f"{self.folder}: a session needs a new or empty folder")
        self.folder.mkdir(parents=True, exist_ok=True)
        warm_up()
        self.calibration_s = 0.0 if saved else float(calibration_s)
        neutral = BASELINE if saved else f"0-{calibration_s:g}" if calibration_s else "none"
        self.facts = SessionFacts(participant, datetime.now().astimezone().isoformat(timespec="milliseconds"), neutral)
        self.facts.baseline_of = saved.person if saved else ""
        keep_method(self.folder, self.facts, self.method)
        self._on_event, self._reporting = on_event, threading.RLock()
        trial = Trial(self.folder, short_name(self.folder), participant)
        recorder = MediaRecorder(self.folder) if record else None
        self._pipeline = Pipeline(trial, self.facts, self.method, saved or self.calibration_s, self._report, recorder)
        self._frames, self._sound, self._saves = (Lane(threaded=realtime) for _ in range(3))
        self._resample, self._sound_log = Resampler(), SoundLog(self.facts)
        self._zero, self._frame_s, self._saved_s = time.monotonic(), -np.inf, 0.0
        self._sound_s: float | None = None
        self._closed = False
        self._analysis: Analysis | None = None

    @property
    def now_s(self) -> float:
        """The session's clock. It follows the times that are given with frames and samples."""
        return time.monotonic() - self._zero

    def add_frame(self, image: ArrayLike, time_s: float | None = None) -> None:
        """Hand over a picture.

        Args:
            image: RGB, of shape (height, width, 3), in bytes. OpenCV's frames are BGR: pass ``frame[..., ::-1]``.
            time_s: When it was taken. By default, now.
        """
        pixels = np.array(image)  # A copy, since a camera may reuse its buffer.
        if pixels.dtype != np.uint8 or pixels.shape[2:] != (3,) or min(pixels.shape[:2]) < 2:
            raise InputError(f"a frame is bytes of shape (height, width, 3), not {pixels.dtype} of {pixels.shape}")
        check_size(self.folder, pixels.shape[1], pixels.shape[0])
        time_s = self._stamp(time_s)
        if time_s <= self._frame_s:
            self.count_dropped(1)
            return
        self._frame_s, facts = time_s, self.facts
        if not facts.width:
            facts.height, facts.width = pixels.shape[:2]
        frame = frame_from_array(pixels, time_s, (facts.width, facts.height))
        self.count_dropped(self._frames.submit(partial(self._pipeline.see, frame)))
        self._advance(time_s + _LAST_FRAME_S)

    def add_samples(self, samples: ArrayLike, rate_hz: int, time_s: float | None = None) -> None:
        """Hand over a block of sound.

        Args:
            samples: Floats or integer PCM.
            rate_hz: Samples a second.
            time_s: The time of the first sample. By default the block follows the last.
        """
        to_mono_16k([], rate_hz)  # Refuses a rate that cannot be right.
        mono = to_mono_16k(samples, SAMPLE_RATE_HZ)
        if time_s is None:
            time_s = max(self.now_s - len(mono) / rate_hz, 0.0) if self._sound_s is None else self._sound_s
        self._stamp(time_s + len(mono) / rate_hz if time_s >= 0 else time_s, follow=False)
        is_gap = self._sound_s is None or time_s > self._sound_s + _DRIFT_S
        start_s = time_s if is_gap or self._sound_s is None else self._sound_s
        if start_s > time_s + _DRIFT_S:
            mono = mono[round((start_s - time_s) * rate_hz) :]
        if not len(mono):
            return
        self._sound_s, self.facts.heard = start_s + len(mono) / rate_hz, True
        was_silent = self._sound_log.is_silent
        self._sound_log.add(mono, start_s, self._sound_s)
        if self._sound_log.is_silent != was_silent:
            self._report(notice("silence", "" if was_silent else "The microphone is silent. Is it muted?"))
        self._pipeline.unheard.put(SoundBlock(self._resample(mono, int(rate_hz)), start_s, is_gap))
        self._sound.submit(self._pipeline.hear)
        self._advance(self._sound_s)

    def mark(self, name: str, time_s: float | None = None) -> None:
        """Note a named moment, such as a stimulus, in ``markers.csv``.

        Args:
            name: Up to 200 characters.
            time_s: When it was. By default, now.
        """
        with self._reporting:
            self._pipeline.mark(_checked_name(name) or "marker", self._stamp(time_s, follow=False))

    def choose_participant(self) -> None:
        """Take the largest face of the next frame for the participant's, where they were not recognised."""
        self._pipeline.choose_anew.set()

    def describe_microphone(self, processing: Mapping[str, bool | None]) -> None:
        """Record whether each kind of processing, such as ``gain_control``, is on; `None` means unknown."""
        before = self.facts.microphone
        self.facts.microphone = {name: before.get(name) or state for name, state in processing.items()}
        if self.facts.microphone_warning:
            self._report(notice("processing", self.facts.microphone_warning))

    def count_dropped(self, frames: int) -> None:
        """Count frames that were dropped before they reached the session."""
        self.facts.dropped_frames += frames

    def close(self) -> Analysis:
        """Score the whole session as ``semo-av analyze`` would, write the final files, and return the results."""
        if self._analysis is None:
            self._stop()
            self._analysis = score_session(self.folder, self.method)
        return self._analysis

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stop(self) -> None:
        if not self._closed:
            self._closed, lanes = True, (self._frames, self._sound, self._saves)
            for lane in lanes:
                lane.close()
            self._pipeline.close()
            for lane in lanes:
                lane.check()

    def _stamp(self, time_s: float | None, *, follow: bool = True) -> float:
        if self._closed:
            raise UsageError(f"{self.folder}: the session is closed")
        if time_s is None:
            return self.now_s
        if not 0 <= time_s <= MAX_DURATION_S:
            raise InputError(f"a time counts from the session's start, from 0 to {MAX_DURATION_S} s; {time_s} does not")
        if follow:
            self._zero = time.monotonic() - time_s
        return float(time_s)

    def _advance(self, time_s: float) -> None:
        self.facts.duration_s = max(self.facts.duration_s, round(time_s, 4))
        if time_s >= self._saved_s + _SAVE_EVERY_S:
            self._saved_s = time_s
            self._saves.submit(self._pipeline.save)

    def _report(self, event: Event) -> None:
        with self._reporting:
            self.latest[event["type"]] = event
            if self._on_event:
                self._on_event(event)


def new_session_folder(parent: Path, participant: str) -> Path:
    """A name of the participant and the time, which nothing in ``parent`` has yet."""
    return unused(parent / "-".join([*re.findall(r"\w+", participant[:40]), datetime.now().strftime("%Y%m%d-%H%M%S")]))


def _checked_name(name: str) -> str:
    name = " ".join(str(name).split())
    if len(name) > LONGEST_NAME or re.search(r"[\x00-\x1f\ud800-\udfff]", name):
        raise UsageError(f"a name is up to {LONGEST_NAME} printable characters")
    return name
