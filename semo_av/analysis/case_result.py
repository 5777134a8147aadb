"""The tables of one person in one trial."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from semo_av.analysis.case import Case, Failure
from semo_av.analysis.columns import (
    Columns,
    face_columns,
    judged_columns,
    measure_columns,
    moment_columns,
    share_columns,
)
from semo_av.analysis.episodes import count_columns, emotion_spans, episode_columns
from semo_av.analysis.method import Method
from semo_av.analysis.reasons import Reason, explain, headline
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.tables import Table, trial_columns
from semo_av.analysis.timeline import find_segments, judge_segments
from semo_av.analysis.verdict import Timeline, Verdicts, judge_trial
from semo_av.arrays import FloatArray
from semo_av.errors import UsageError
from semo_av.formats.transcripts import Transcript
from semo_av.fusion import Judgement
from semo_av.media.info import MediaInfo
from semo_av.people.person import Person, row_at

if TYPE_CHECKING:
    pass

SHORTEST_BIN_S = 0.1
_PIECE_ROWS = 6000
_MOST_SUMMARY_CHARACTERS = 2000
"""An interview's words would not fit in a spreadsheet's cell."""


@dataclass(frozen=True)
class CaseResult:
    """One row of the summary, with its segments and frames."""

    case: Case
    scoring: Scoring

    def __repr__(self) -> str:
        return f"<CaseResult of {self.case.trial.name}, row {self.case.trial.row}>"

    @cached_property
    def verdict(self) -> Verdicts:
        if not self.scoring.is_long:
            return judge_trial(self.scoring)
        return judge_trial(self.scoring, Timeline(self.judgement, self.spans[1] - self.spans[0]))

    @cached_property
    def spans(self) -> tuple[FloatArray, FloatArray]:
        """The segments' starts and ends."""
        if self.case.segments is None:
            return find_segments(self.scoring)
        start_s, end_s = np.array([segment[:2] for segment in self.case.segments], float).reshape(-1, 2).T
        return start_s, end_s

    @cached_property
    def _segment_scoring(self) -> Scoring:
        """A user's segment is measured on its own sound."""
        return replace(self.scoring, person=self.case.segmented) if self.case.segmented else self.scoring

    @cached_property
    def judgement(self) -> Judgement:
        """A span for each segment. A user's own is judged at its peak, unless it is too long to be one act."""
        if self.case.segments is None:
            return judge_segments(self.scoring, *self.spans)
        acts = self.spans[1] - self.spans[0] <= self.scoring.method.rules.settings["longest_act_s"]
        return self._segment_scoring.judge(*self.spans, at_peak=acts | (not self.scoring.person.timed))

    @cached_property
    def reasons(self) -> list[list[Reason]]:
        """For each segment, the contributions to its emotion."""
        return explain(self.judgement)

    @cached_property
    def segments(self) -> Table:
        start_s, end_s = self.spans
        judged = judged_columns(self._segment_scoring, self.judgement)
        pairs = zip(judged["voice_emotion"], judged["face_emotion"], strict=True)
        texts = [text for *_, text in self.case.segments] if self.case.segments else [None] * len(start_s)
        return self._table(
            {"segment": np.arange(1, len(start_s) + 1), "start_s": start_s, "end_s": end_s}
            | judged
            | {
                "disagree": np.array([float(voice != face) if voice and face else np.nan for voice, face in pairs]),
                "why": np.array([headline(reasons) or None for reasons in self.reasons], object),
                "annotation": np.array([text or None for text in texts], object),
            }
            | self._said(start_s, end_s)
            | measure_columns(self._segment_scoring, start_s, end_s)
        )

    @cached_property
    def episodes(self) -> Table:
        return self._table(episode_columns(self.scoring, self._emotion_spans, self.moments))

    @cached_property
    def _emotion_spans(self) -> Columns:
        return self.segments if self.case.segments is None else emotion_spans(self.scoring)

    @cached_property
    def moments(self) -> Columns:
        """The first columns of `frames`: all but the face's box, units and measures."""
        columns = moment_columns(self.scoring)
        segment = row_at(*self.spans, columns["time_s"]) + 1.0
        return {"time_s": columns["time_s"], "segment": np.where(segment, segment, np.nan)} | columns

    @cached_property
    def frames(self) -> Table:
        return self._frames(slice(None))

    def frame_pieces(self) -> Iterator[Table]:
        """`frames`, some rows at a time. Whole, it takes more memory than all that was measured."""
        for first in range(0, max(len(self.scoring.person.tick_s), 1), _PIECE_ROWS):
            yield self._frames(slice(first, first + _PIECE_ROWS))

    def release(self) -> None:
        """Let go of the readings and reasons, which take the most memory. They are worked out again if needed."""
        for owner, names in (
            (self, ("frames", "reasons", "judgement", "_segment_scoring")),
            (self.scoring, ("face", "evidence", "moments")),
        ):
            for name in names:
                vars(owner).pop(name, None)

    def _frames(self, ticks: slice) -> Table:
        moments = {name: values[ticks] for name, values in self.moments.items()}
        return self._table(moments | face_columns(self.scoring, ticks))

    @cached_property
    def transcript(self) -> Table:
        """A row for each sentence or subtitle. One that nobody was heard to speak is nobody's."""
        own, overheard = (said or Transcript.of([]) for said in (self.scoring.person.transcript, self.case.overheard))
        lines = Transcript.concatenate([own.lines(), overheard.lines()])
        order = np.argsort(lines.start_s, kind="stable")
        texts = {
            name: np.array([text.strip() or None for text in values.tolist()], object)
            for name, values in (("transcript", lines.text), ("language", lines.language))
        }
        table = self._table({"start_s": lines.start_s, "end_s": lines.end_s} | texts)
        is_own = np.arange(len(lines)) < own.opens_line.sum()
        table["person"][~is_own] = None
        table |= {name: np.where(is_own, table[name], np.nan) for name in ("track", "speaker")}
        return {name: values[order] for name, values in table.items()}

    def _said(self, start_s: FloatArray, end_s: FloatArray, most: int | None = None) -> Columns:
        if (transcript := self.scoring.person.transcript) is None:
            return {}
        texts = transcript.texts(start_s, end_s)
        return {
            "transcript": np.array(
                [text[:most] + "…" if text and most and len(text) > most else text for text in texts], object
            )
        }

    @cached_property
    def summary(self) -> Table:
        person = self.scoring.person
        return self._study_rows(np.array([person.start_s]), np.array([person.end_s]), self.verdict)

    def bins(self, bin_s: float) -> Table:
        """The summary's columns for each ``bin_s`` seconds, counted from the trial's start."""
        if not SHORTEST_BIN_S <= bin_s < math.inf:
            raise UsageError(f"a time bin must be at least {SHORTEST_BIN_S} s long, not {bin_s}")
        person = self.scoring.person
        start_s = np.arange(person.start_s, person.end_s - 1e-6, bin_s)
        end_s = np.minimum(start_s + bin_s, person.end_s)
        table = self._study_rows(start_s, end_s, self.scoring.judge(start_s, end_s))
        first = list(table)[: list(table).index("status")]
        return {name: table[name] for name in first} | {"bin": np.arange(len(start_s)) + 1} | table

    def _study_rows(self, start_s: FloatArray, end_s: FloatArray, judgement: Judgement) -> Table:
        case, scoring = self.case, self.scoring
        judged = judged_columns(scoring, judgement)
        affect = {scale: judged.pop(scale) for scale in ("valence", "arousal")}
        table = self._table(
            {"status": np.where(np.isnan(judged["confidence"]), "no_evidence", "ok").astype(object)}
            | judged
            | share_columns(judgement.emotions, self.segments, start_s, end_s)
            | measure_columns(scoring, start_s, end_s)
            | count_columns(scoring, self._emotion_spans, start_s, end_s)
            | affect
            | {"start_s": start_s, "end_s": end_s, "off_camera_s": case.off_camera_s, "missing_s": case.missing_s}
            | {
                "voice_baseline": scoring.baseline.voice_kind if scoring.voice else None,
                "face_baseline": scoring.baseline.face_kind if scoring.face else None,
                "prior": scoring.method.prior,
                "message": " ".join(case.notes) or None,
            }
            | self._said(start_s, end_s, _MOST_SUMMARY_CHARACTERS)
        )
        return trial_columns(table, case.trial)

    def _table(self, columns: Columns) -> Table:
        """Name whose rows these are, and repeat single values down their columns."""
        trial, case = self.case.trial, self.case
        rows = len(next(iter(columns.values())))
        named = (
            {"path": trial.name, "person": case.name or None, "track": case.track or np.nan}
            | columns
            | {"speaker": case.speaker or np.nan, "row": trial.row}
        )
        return {
            name: value if isinstance(value, np.ndarray) else _repeated(value, rows) for name, value in named.items()
        }


def _repeated(value: Any, rows: int) -> np.ndarray:
    return np.full(rows, value, object if value is None or isinstance(value, str) else None)


def failed_row(failure: Failure, method: Method) -> Table:
    """The same columns as any other row, so that a script reads a failed run like a good one."""
    nothing = Person(0.0, 1.0, np.empty(0), np.empty(0), None, None)
    case = Case(failure.trial, MediaInfo(failure.trial.path, "audio", 0.0), nothing, notes=(failure.message,))
    row = CaseResult(case, Scoring(nothing, method.baseline(), method)).summary
    numbers = {name: np.full(1, np.nan) for name, values in row.items() if values.dtype.kind == "f"}
    return row | numbers | {"status": _repeated("error", 1)}
