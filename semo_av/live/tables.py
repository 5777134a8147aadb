"""A running session's tables: rows are added as they come, and the finished results replace them at the end."""

from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np

from semo_av.analysis.case import Case
from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.tables import Table
from semo_av.batch.options import DEFAULT_FPS
from semo_av.formats.manifest import Trial
from semo_av.live.recent import KEPT_S, Recent
from semo_av.live.results import analyze_session
from semo_av.live.scoring import Scorer
from semo_av.media.info import MediaInfo
from semo_av.outputs.folders import claim, locked, recording_folders, source_mark
from semo_av.outputs.tables import write_csv, write_rows
from semo_av.voice.segmenter import LONGEST_S

_OPEN_S = 2 * LONGEST_S
"""A segment that has run for this long is cut, so that memory and the work of each update stay bounded."""
_SUMMARY_GROWTH = 1.1
_LONGEST_SUMMED_S = 600.0
"""Past this, scoring the whole session again would hold up its frames, and take ever more memory."""
_UNFINISHED = "The session is not finished, and this row covers {:.0f} s; 'semo-av live --finish' gives the results."


class _GrowingTable:
    """A CSV file whose settled rows stay, and whose last rows are written anew each time."""

    def __init__(self, path: Path) -> None:
        self.path, self._settled_bytes = path, 0

    def update(self, stream: BinaryIO, table: Table, settled: int) -> None:
        stream.truncate(self._settled_bytes)
        stream.seek(self._settled_bytes)
        write_rows(stream, [_rows(table, slice(settled))], header=not self._settled_bytes)
        self._settled_bytes = stream.tell()
        write_rows(stream, [_rows(table, slice(settled, None))], header=False)


def _rows(table: Table, rows: slice) -> Table:
    return {name: values[rows] for name, values in table.items()}


class RunningTables:
    """The participant's ``segments.csv`` and ``frames.csv``, and everyone's ``summary.csv``."""

    def __init__(self, trial: Trial, scorer: Scorer, recent: Recent) -> None:
        self._trial, self._scorer, self._recent = trial, scorer, recent
        self._results = recording_folders(trial.path, [trial.path])[trial.path.resolve()]
        self._segments, self._frames = (_GrowingTable(self._results / name) for name in ("segments.csv", "frames.csv"))
        self._settled_s, self._settled_segments = scorer.calibration_s, 0
        self._summed_s = 0.0
        self._numbers: tuple[int, tuple[int, ...]] = 1, (1,)
        self._lock = ExitStack()
        self._lock.enter_context(locked(trial.path))
        claim(trial.path, ["summary.csv"], source_mark(trial.path))
        claim(self._results, ["segments.csv", "frames.csv"], source_mark(trial.path))

    def update(self, now_s: float, *, heard: bool) -> None:
        if now_s:
            self._write_summary(now_s)
        start_s = max(self._settled_s, now_s - KEPT_S)
        if now_s <= start_s:
            return
        person = self._recent.person(start_s, now_s, fps=DEFAULT_FPS, heard=heard)
        if not len(person.tick_s):
            return
        track, speakers = self._numbers
        info = MediaInfo(self._trial.path, "video", now_s)
        case = Case(
            self._trial, info, person, track if person.face else None, speakers=speakers if person.voice else ()
        )
        result = CaseResult(case, Scoring(person, self._scorer.baseline, self._scorer.method))
        segments, frames = (
            table | {"segment": table["segment"] + self._settled_segments} for table in (result.segments, result.frames)
        )
        # An utterance that is still going on may yet change what lies within its reach.
        settled = int(np.searchsorted(segments["end_s"], now_s - LONGEST_S))
        settled_s = segments["end_s"][settled - 1] if settled else start_s
        if now_s - settled_s > _OPEN_S + LONGEST_S:
            settled_s = person.tick_s[person.tick_s <= now_s - LONGEST_S].max(initial=start_s)
            settled = int(np.searchsorted(segments["start_s"], settled_s))
            segments["end_s"] = np.r_[segments["end_s"][:settled].clip(max=settled_s), segments["end_s"][settled:]]
        # Either may refuse to open, and then neither must move on.
        with self._segments.path.open("ab") as segments_file, self._frames.path.open("ab") as frames_file:
            self._segments.update(segments_file, segments, settled)
            self._frames.update(frames_file, frames, int(np.searchsorted(frames["time_s"], settled_s)))
        self._settled_s, self._settled_segments = settled_s, self._settled_segments + settled

    def close(self) -> None:
        self._lock.close()

    def _write_summary(self, now_s: float) -> None:
        """The whole session so far is scored for it, so that happens less often as the session grows."""
        if not _SUMMARY_GROWTH * self._summed_s <= now_s <= _LONGEST_SUMMED_S:
            return
        analysis = analyze_session(self._trial.path, self._scorer.method)
        texts = {"message": _UNFINISHED.format(now_s), "results": self._results.name}
        running = {name: np.array([text], object) for name, text in texts.items()}
        write_csv(self._trial.path / "summary.csv", [row | running for row in analysis.parts("summary")])
        self._summed_s = now_s
        for result in (result for result in analysis.recordings[0].tracks if result.case.identified):
            self._numbers = result.case.track or 1, result.case.speakers or (1,)
            self._scorer.log_prior = result.judgement.log_prior
