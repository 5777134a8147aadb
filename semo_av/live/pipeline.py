"""What happens to each frame and block of sound, and how a session's folder is kept up to date."""

import csv
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Queue, SimpleQueue
from typing import NamedTuple

import numpy as np

from semo_av.analysis.method import Method
from semo_av.arrays import FloatArray
from semo_av.baseline.calibration import Calibration
from semo_av.formats.manifest import Trial
from semo_av.formats.markers import MARKERS
from semo_av.formats.sheets import guarded
from semo_av.live.recent import Recent
from semo_av.live.recorder import MediaRecorder
from semo_av.live.scoring import Event, Scorer, pitch_of
from semo_av.live.senses import Listener, Watcher
from semo_av.live.tables import RunningTables
from semo_av.measuring.session import Journal
from semo_av.measuring.session_facts import BASELINE, SHORTEST_GAP_S, SessionFacts
from semo_av.media.frame import Frame
from semo_av.voice.measures import VoiceMeasures

_MOST_WAITING_BLOCKS = 2000


class SoundBlock(NamedTuple):
    samples: FloatArray
    """At 16 kHz."""
    start_s: float
    follows_gap: bool


def notice(topic: str, text: str) -> Event:
    """Something that the researcher should know now. An empty text takes back the topic's last."""
    return {"type": "notice", "topic": topic, "text": text}


class Pipeline:
    """`see`, `hear` and `save` may each run on a thread of its own."""

    def __init__(
        self,
        trial: Trial,
        facts: SessionFacts,
        method: Method,
        neutral: Calibration | float,
        report: Callable[[Event], None],
        recorder: MediaRecorder | None,
    ) -> None:
        """``neutral`` is a saved baseline, or the seconds of calibration."""
        self._folder: Path = trial.path
        self._facts, self._report, self._recorder = facts, report, recorder
        self._journal = Journal(self._folder)
        self._watcher, self._listener, self._recent = Watcher(), Listener(), Recent()
        saved, calibration_s = (neutral, 0.0) if isinstance(neutral, Calibration) else (None, neutral)
        self._scorer = Scorer(method, self._recent, saved, calibration_s)
        self._tables = RunningTables(trial, self._scorer, self._recent)
        self.unheard: Queue[SoundBlock] = Queue(_MOST_WAITING_BLOCKS)
        self.choose_anew = threading.Event()
        self._unsaved: SimpleQueue[VoiceMeasures] = SimpleQueue()
        self._calibrated, self._calibrating = False, threading.Lock()
        self._saved_baseline: Calibration | None = None
        self._write_marker(["time_s", "name"])
        self.save()

    def see(self, frame: Frame) -> None:
        if self.choose_anew.is_set():
            self.choose_anew.clear()
            self._watcher.participant.forget()
        sighting, others = self._watcher.see(frame)
        self._recent.add_frame(frame.time_s, sighting.face if sighting else None)
        self._facts.frames += 1
        event: Event = {"type": "face", "time_s": round(frame.time_s, 4), "seen": bool(sighting), "others": others}
        scores = self._scorer.frame(frame.time_s) if self._is_past_calibration(frame.time_s) else {"calibrating": True}
        self._report(event | scores | {"landmarks": sighting and sighting.landmarks})
        if self._recorder:
            self._recorder.add_frame(frame)

    def hear(self) -> None:
        """Take all the sound that waits in one piece. That costs little more than one block, so it catches up."""
        runs: list[list[SoundBlock]] = []
        for block in (self.unheard.get() for _ in range(self.unheard.qsize())):
            if block.follows_gap or not runs:
                runs.append([])
            runs[-1].append(block)
        for run in runs:
            samples = np.concatenate([block.samples for block in run])
            resumes_s = run[0].start_s if run[0].follows_gap else None
            for voice in self._listener.hear(samples, resumes_s):
                self._said(voice)
            # Frames end the calibration, unless there are none or they have stopped.
            self._is_past_calibration(run[-1].start_s - (SHORTEST_GAP_S if self._facts.width else 0))
            if self._recorder:
                self._recorder.add_samples(samples, resumes_s)

    def mark(self, name: str, time_s: float) -> None:
        self._write_marker([f"{time_s:.3f}", guarded(name)])
        self._report({"type": "marker", "time_s": round(time_s, 3), "name": name})

    def save(self) -> None:
        """The measurements go first, since everything else can be made again from them."""
        # Windows refuses to write a file that a spreadsheet or a virus scanner has open. The next save makes up for it.
        with suppress(PermissionError):
            self._save_measurements()
            self._tables.update(self._facts.duration_s, heard=self._facts.heard)

    def close(self) -> None:
        try:
            for voice in self._listener.finish():
                self._said(voice)
            self._facts.finished = True
        finally:
            self._save_measurements()
            self._journal.close()
            self._tables.close()
            if self._recorder:
                self._recorder.close()

    def _save_measurements(self) -> None:
        if seen := self._watcher.take():
            self._journal.append(seen[0])
            self._journal.append_participant(seen[1])
        while not self._unsaved.empty():
            self._journal.append(self._unsaved.get())
        self._facts.save(self._folder)
        given = self._scorer.baseline.given
        if given is not self._saved_baseline and given and (given.face is not None or given.voice):
            whose = self._facts.baseline_of if self._facts.neutral == BASELINE else self._facts.participant
            replace(given, person=whose).save(self._folder / BASELINE)
            self._saved_baseline = given

    def _said(self, voice: VoiceMeasures) -> None:
        self._unsaved.put(voice)
        start_s, end_s = float(voice.start_s[0]), float(voice.end_s[0])
        if own := self._scorer.is_participants(voice):
            self._recent.add_utterance(voice)
        event: Event = {"type": "voice", "start_s": start_s, "end_s": end_s, "off_camera": not own}
        if (start_s + end_s) / 2 > self._scorer.calibration_s:
            self._is_past_calibration(end_s)
            self._report(event | self._scorer.utterance(voice, own=own) | pitch_of(voice))
            return
        self._report(event | {"calibrating": True} | pitch_of(voice))
        with self._calibrating:
            if self._calibrated and own:  # The neutral sentence ran on past the end of the calibration.
                self._calibrate()

    def _is_past_calibration(self, time_s: float) -> bool:
        """The first time that it is, the baseline is frozen."""
        if time_s < self._scorer.calibration_s:
            return False
        with self._calibrating:
            if not self._calibrated:
                self._calibrate()
                self._calibrated = True
        return True

    def _calibrate(self) -> None:
        event, facts = self._scorer.calibrate(), self._facts
        self._report(event)
        before = facts.uncalibrated
        in_use = {"face": facts.width, "voice": facts.heard} if facts.neutral != "none" else {}
        facts.uncalibrated = [sense for sense, used in in_use.items() if used and event[sense] != "given"]
        if before or facts.baseline_warning:
            instead = " The population's is used in its place." if facts.uncalibrated else ""
            self._report(notice("baseline", facts.baseline_warning + instead))

    def _write_marker(self, row: list[str]) -> None:
        with (self._folder / MARKERS).open("a", encoding="utf-8", newline="") as stream:
            csv.writer(stream, lineterminator="\n").writerow(row)
