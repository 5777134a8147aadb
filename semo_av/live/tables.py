"""A running session's tables: rows are added as they come, and the finished results replace them at the end."""

from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np

from semo_av.analysis.case import Case
from semo_av.analysis.result import CaseResult
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.tables import Table
from semo_av.batch.options import DEFAULT_FPS
from semo_av.formats.manifest import Trial
from semo_av.live.recent import KEPT_S, Recent
from semo_av.live.scoring import Scorer
from semo_av.media.info import MediaInfo
from semo_av.outputs.folders import locked, recording_folders, rewriting, source_mark
from semo_av.outputs.tables import write_csv, write_rows
from semo_av.voice.segmenter import LONGEST_S

_OPEN_S = 2 * LONGEST_S
"""A segment that has run for this long is cut, so that memory and the work of each update stay bounded."""
_UNFINISHED = "The session is not finished; 'semo-av analyze' on its folder gives the full results."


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
    """The participant's ``segments.csv`` and ``frames.csv``, and a short ``summary.csv``."""

    def __init__(self, trial: Trial, scorer: Scorer, recent: Recent) -> None:
        self._trial, self._scorer, self._recent = trial, scorer, recent
        self._results = recording_folders(trial.path, [trial.path])[trial.path.resolve()]
        self._segments, self._frames = (_GrowingTable(self._results / name) for name in ("segments.csv", "frames.csv"))
        self._settled_s, self._settled_segments = scorer.calibration_s, 0
        self._settled_totals = np.zeros((2, len(scorer.method.emotions)))
        self._claims = ExitStack()
        self._claims.enter_context(locked(trial.path))
        # Files that the ledger knows as unfinished are replaced without a spare copy, also after a crash.
        self._claims.enter_context(rewriting(trial.path, ["summary.csv"], source_mark(trial.path)))
        self._claims.enter_context(rewriting(self._results, ["segments.csv", "frames.csv"], source_mark(trial.path)))
        self._write_summary(self._settled_totals, 0.0, None)

    def update(self, now_s: float, *, heard: bool) -> None:
        start_s = max(self._settled_s, now_s - KEPT_S)
        if now_s <= start_s:
            return
        person = self._recent.person(start_s, now_s, fps=DEFAULT_FPS, heard=heard)
        if not len(person.tick_s):
            return
        case = Case(self._trial, MediaInfo(self._trial.path, "video", now_s), person, 1 if person.face else None)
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
        totals = self._settled_totals + self._totals(segments)
        self._settled_totals += self._totals(_rows(segments, slice(settled)))
        self._settled_s, self._settled_segments = settled_s, self._settled_segments + settled
        self._write_summary(totals, now_s, case.track)

    def close(self) -> None:
        self._claims.close()

    def _totals(self, segments: Table) -> np.ndarray:
        """For each emotion: its probability over time, and the seconds for which it won."""
        emotions, seconds = self._scorer.method.emotions, segments["end_s"] - segments["start_s"]
        probabilities = [np.nan_to_num(segments[f"p_{emotion}"]) @ seconds for emotion in emotions]
        return np.array([probabilities, [(segments["emotion"] == emotion) @ seconds for emotion in emotions]])

    def _write_summary(self, totals: np.ndarray, now_s: float, track: int | None) -> None:
        emotions, judged_s = self._scorer.method.emotions, totals[1].sum()
        probabilities, shares = totals / (judged_s or np.nan)
        row = {
            "path": self._trial.name,
            "person": self._trial.person or None,
            "track": track or np.nan,
            "status": "ok" if judged_s else "no_evidence",
            "emotion": emotions[totals[0].argmax()] if judged_s else None,
            "confidence": probabilities.max(),
            **{f"p_{emotion}": value for emotion, value in zip(emotions, probabilities, strict=True)},
            **{f"share_{emotion}": value for emotion, value in zip(emotions, shares, strict=True)},
            "coverage": judged_s / (now_s or np.nan),
            "end_s": now_s,
            "message": _UNFINISHED,
            "row": 1,
            "results": self._results.name,
        }
        table = {
            name: np.array([value], object if value is None or isinstance(value, str) else None)
            for name, value in row.items()
        }
        write_csv(self._trial.path / "summary.csv", [table])
