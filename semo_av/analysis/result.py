"""The results for one recording, and for a whole run."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semo_av.analysis.case import Failure
from semo_av.analysis.case_result import CaseResult, failed_row
from semo_av.analysis.conversation import Conversations
from semo_av.analysis.method import Method
from semo_av.analysis.reasons import Reason
from semo_av.analysis.study import mixed_baselines
from semo_av.analysis.tables import Table, to_frame

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class _Tables:
    """The tables, gathered from the parts of a result."""

    def parts(self, table: str) -> list[Table]:
        raise NotImplementedError

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each input, or manifest row, and person."""
        return to_frame(self.parts("summary"))

    @cached_property
    def segments(self) -> "pd.DataFrame":
        """A row for each stretch of one emotion."""
        return to_frame(self.parts("segments"))

    @cached_property
    def episodes(self) -> "pd.DataFrame":
        """A row for each episode of an emotion, a FACS unit or a unit of your own."""
        return to_frame(self.parts("episodes"))

    @cached_property
    def frames(self) -> "pd.DataFrame":
        """A row for each sampled frame and person."""
        return to_frame(self.parts("frames"))

    @cached_property
    def turns(self) -> "pd.DataFrame":
        """A row for each speaking turn, in recordings of two or more people."""
        return to_frame(self.parts("turns"))

    @cached_property
    def pairs(self) -> "pd.DataFrame":
        """A row for each pair of people in a recording: shares of the talk, response gaps and synchrony."""
        return to_frame(self.parts("pairs"))

    @cached_property
    def transcript(self) -> "pd.DataFrame":
        """A row for each sentence or subtitle, where words were given or recognised."""
        return to_frame(self.parts("transcript"))


@dataclass(frozen=True)
class RecordingAnalysis(_Tables):
    """Every trial and person of one file. `tracks` is empty where it could not be read."""

    path: Path
    method: Method = field(repr=False)
    tracks: tuple[CaseResult, ...]
    failures: tuple[Failure, ...] = ()

    @cached_property
    def conversations(self) -> Conversations:
        return Conversations.of(self.tracks)

    def parts(self, table: str) -> list[Table]:
        if table in ("turns", "pairs"):
            return [part] if (part := self.conversations.table(table)) else []
        failed = [failed_row(failure, self.method) for failure in self.failures] if table == "summary" else []
        return [getattr(track, table) for track in self.tracks] + failed

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for track in self.tracks for note in track.case.notes))


@dataclass(frozen=True, repr=False)
class Analysis(_Tables):
    """What `semo_av.analyze` returns: `summary`, `segments` and `frames` as DataFrames."""

    recordings: tuple[RecordingAnalysis, ...]
    settings: dict[str, Any] = field(default_factory=dict)

    def parts(self, table: str) -> list[Table]:
        return [part for recording in self.recordings for part in recording.parts(table)]

    @cached_property
    def reasons(self) -> "pd.DataFrame":
        """A row for each contribution to a segment's emotion."""
        import pandas as pd

        keys = ["path", "person", "track", "speaker", "row", "segment"]
        rows = [
            {key: track.segments[key][index] for key in keys} | vars(reason)
            for track in self._tracks()
            for index, reasons in enumerate(track.reasons)
            for reason in reasons
        ]
        return pd.DataFrame(rows, columns=[*keys, *Reason.__dataclass_fields__]).astype(
            {"track": "Int64", "speaker": "Int64"}
        )

    @property
    def notes(self) -> list[str]:
        """What the command line would print as warnings."""
        own = [f"{recording.path}: {note}" for recording in self.recordings for note in recording.notes]
        trials = [result.case.trial for result in self._tracks()]
        trials += [failure.trial for recording in self.recordings for failure in recording.failures]
        read = dict.fromkeys(note for trial in trials for note in trial.notes)
        return [*read, *own, *mixed_baselines(self.parts("summary"))]

    def bins(self, seconds: float) -> "pd.DataFrame":
        """The summary again, with a row for each time bin.

        Args:
            seconds: How long a bin is, from 0.1.
        """
        return to_frame([track.bins(seconds) for track in self._tracks()])

    def plot(self, measure: str | None = None, *, by: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw the results, and return the Matplotlib axes. With no arguments, draw each row's emotions over time.

        Args:
            measure: A column of numbers, such as ``valence``. It is drawn over time, or with ``by`` for each condition.
            by: A column of the manifest. Each of its values gets each person's mean, and the mean of the people with
                its 95% interval.
            ax: Axes to draw on, in place of a new figure's.
        """
        from semo_av.outputs.plots import plot

        return plot(self, measure, by, ax)

    def __repr__(self) -> str:
        from semo_av.outputs.notebook import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from semo_av.outputs.notebook import as_html

        return as_html(self)

    def _tracks(self) -> Iterable[CaseResult]:
        return (track for recording in self.recordings for track in recording.tracks)
