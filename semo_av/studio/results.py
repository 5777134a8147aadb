"""A recording's results folder, as the studio reads it. The recording itself is not needed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from semo_av.arrays import FloatArray
from semo_av.errors import InputError
from semo_av.formats.storage import read_document
from semo_av.media.discovery import is_session
from semo_av.outputs.record import FORMAT_VERSION, RECORD
from semo_av.outputs.wording import clock
from semo_av.paths import follow_link
from semo_av.studio.summaries import Listed, read_summary
from semo_av.studio.workspace import Workspace

SEGMENT_TEXTS = ("voice_emotion", "face_emotion", "why", "transcript")
BOX = ("box_left", "box_top", "box_right", "box_bottom")
_MOST_TELLING_COLUMNS = 3

Entry = dict[str, Any]
"""One of the record's ``tracks``: a person in a trial."""
Who = tuple[int | None, int | None, int | None]


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Results are ordinary files, which anyone may have edited."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name}: these results cannot be read ({error}); analyse the recording again") from error


class Results:
    def __init__(self, workspace: Workspace, name: str | Path) -> None:
        self.workspace, self.folder = workspace, workspace.path(name)
        self.record = read_document(workspace.path(self.folder / RECORD), "analysis", FORMAT_VERSION)
        self.entries: list[Entry] = self.record["tracks"]
        self.duration_s: float = self.record["recording"]["duration_s"]
        self._tables: dict[str, pa.Table] = {}

    @cached_property
    def recording(self) -> Path:
        """Where the recording is, which may be outside the studio's folder, or nowhere any more."""
        stated = self.record["recording"]
        if is_session(self.folder.parent):
            return self.folder.parent
        # Where the link no longer holds, the path that the user gave may.
        places = [follow_link(stated["location"], self.folder), self.workspace.root / stated["path"]]
        return next((place for place in places if place.exists()), places[0])

    def entry(self, index: int) -> Entry:
        if not 0 <= index < len(self.entries):
            raise InputError(f"{self.workspace.name(self.folder)}: there is no track {index + 1}")
        return self.entries[index]

    def name_of(self, entry: Entry) -> str:
        """Older records give the trial's person to every face in it, and mean the one that is plainly the main one."""
        if "identified" in entry:
            return entry["person"] or ""
        others = (other for other in self.entries if other is not entry and other["row"] == entry["row"])
        is_chief = all(_scored_s(entry) >= 2 * _scored_s(other) for other in others)
        return (is_chief and entry["person"]) or ""

    def part_of(self, entry: Entry) -> str:
        """Which face, voice or channel it is, where the recording has several."""
        face, voice, channel = who(entry)
        faces, voices, channels = self._differing
        words = [
            f"face {face}" if face and faces else "",
            f"voice {voice}" if voice and not face and (faces or voices) else "",
            f"channel {channel}" if channel and channels else "",
        ]
        return ", ".join(filter(None, words))

    def trial_title(self, entry: Entry) -> str:
        """What tells this trial from the recording's others: its time, and the manifest's cells that differ."""
        trial, cells = entry["trial"], self.cells_of(entry)
        words = [cells[name] for name in self._telling if cells.get(name)]
        if trial["start_s"] or trial["end_s"]:
            words.append(f"{clock(trial['start_s'])}–{clock(trial['end_s'] or self.duration_s)}")
        return ", ".join(words)

    def cells_of(self, entry: Entry) -> dict[str, str]:
        """The manifest's label, and its columns that are the user's own."""
        trial = entry["trial"]
        if "columns" in trial:
            return {"label": trial["label"] or ""} | trial["columns"]
        listed = self.study.get((self.folder.name, entry["row"]))
        return listed.cells if listed else {}

    @property
    def study(self) -> Mapping[tuple[str, int], Listed]:
        """The trials of the run that made these results, by their folder and row."""
        return read_summary(self.workspace.path(self.folder.parent / "summary.csv"))

    @cached_property
    def _differing(self) -> list[bool]:
        return [len(set(numbers)) > 1 for numbers in zip(*map(who, self.entries), strict=True)]

    @cached_property
    def _telling(self) -> list[str]:
        rows = [self.cells_of(entry) for entry in self.entries]
        return [name for name in rows[0] if len({row.get(name) for row in rows}) > 1][:_MOST_TELLING_COLUMNS]

    def table(self, name: str, entry: Entry, columns: list[str] | None = None) -> pa.Table:
        """The entry's rows of one of the folder's tables."""
        _, voice, _ = who(entry)
        keys = {"row": entry["row"], "track": entry["track"]} | ({"speaker": voice} if voice else {})
        return self._rows(name, keys, columns)

    def sightings(self, face: int) -> tuple[FloatArray, FloatArray]:
        """The times at which a face is seen, in any trial, and its boxes."""
        table = self._rows("frames.csv", {"track": face}, ["time_s", *BOX])
        time_s, *edges = (column(table, name) for name in table.column_names)
        seen = ~np.isnan(edges[0])
        time_s, rows = np.unique(time_s[seen], return_index=True)
        return time_s, np.transpose(edges)[seen][rows]

    def _rows(self, name: str, keys: Mapping[str, int | None], columns: list[str] | None) -> pa.Table:
        if name not in self._tables:
            texts = csv.ConvertOptions(column_types=dict.fromkeys(SEGMENT_TEXTS, pa.string()))
            lines = csv.ParseOptions(newlines_in_values=True)
            self._tables[name] = csv.read_csv(self.workspace.path(self.folder / name), None, lines, texts)
        table = self._tables[name]
        matches = [np.nan_to_num(column(table, key)) == (number or 0) for key, number in keys.items()]
        return table.select(columns or table.column_names).filter(np.all(matches, axis=0))


def who(entry: Entry) -> Who:
    """The face's number, failing that the voice's, and the channel: the same in each of one person's trials."""
    return entry["track"], None if entry["track"] else entry.get("speaker"), entry["trial"]["audio_channel"]


def column(table: pa.Table, name: str) -> FloatArray:
    return np.asarray(table[name].cast(pa.float64()).to_numpy())


def _scored_s(entry: Entry) -> float:
    return float(sum(segment["end_s"] - segment["start_s"] for segment in entry["segments"]))
