"""A recording's results folder, read for display. The recording itself is not needed."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv

from semo_av.batch.inputs import Scope
from semo_av.batch.options import Options
from semo_av.errors import InputError
from semo_av.formats.manifest import Neutral
from semo_av.formats.sheets import read_sheet
from semo_av.formats.storage import read_document
from semo_av.live.pipeline import MARKERS
from semo_av.measuring.session import RECORDING
from semo_av.media.discovery import is_session
from semo_av.outputs.palette import emotion_colours
from semo_av.outputs.record import FORMAT_VERSION, RECORD
from semo_av.paths import follow_link
from semo_av.studio.routing import numbers
from semo_av.studio.workspace import Workspace

MOST_POINTS = 12_000
"""A longer timeline is thinned for display."""
_MOST_UNITS = 10
_SEGMENT_TEXTS = ("voice_emotion", "face_emotion", "why", "transcript")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Results are ordinary files, which anyone may have edited."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name}: these results cannot be read ({error}); analyse the recording again") from error


class Results:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self.folder = workspace, workspace.path(name)
        self.record = read_document(self._file(RECORD), "analysis", FORMAT_VERSION)

    @property
    def recording(self) -> Path:
        """Where the recording is, which may be outside the studio's folder, or nowhere any more."""
        stated = self.record["recording"]
        if is_session(self.folder.parent):
            return self.folder.parent
        # Where the link no longer holds, the path that the user gave may.
        places = [follow_link(stated["location"], self.folder), self._workspace.root / stated["path"]]
        return next((place for place in places if place.exists()), places[0])

    def neutral(self, index: int) -> Neutral | None:
        """What one of the record's tracks was given as neutral."""
        match self.record["tracks"][index]["trial"]["neutral"]:
            case [start_s, end_s]:
                return start_s, end_s
            case None | "first" | "none" as word:
                return word
            case link:
                return follow_link(link, self.folder)

    def scope(self) -> Scope:
        """The choices that all the record's trials share."""

        def shared(name: str) -> Any:
            first, *others = (track["trial"][name] for track in self.record["tracks"])
            return first if all(other == first for other in others) else None

        segments = shared("segments_file")
        return Scope(
            neutral=self.neutral(0) if shared("neutral") else None,
            start=shared("start_s"),
            end=shared("end_s"),
            track=shared("face_track"),
            channel=shared("audio_channel"),
            segments=segments and follow_link(segments, self.folder),
            tier=shared("segments_tier"),
        )

    def options(self) -> Options:
        return Options(*(self.record["settings"][name] for name in ("modality", "baseline", "fps")))

    def overview(self) -> dict[str, Any]:
        """Enough for a line in a list."""
        [track, *_] = self.record["tracks"]
        return {
            "title": self.recording.name,
            "person": track["person"],
            "duration_s": self.record["recording"]["duration_s"],
            "colours": emotion_colours(self.record["emotions"]),
            "segments": [{key: one[key] for key in ("start_s", "end_s", "emotion")} for one in track["segments"]],
        }

    def view(self, index: int) -> dict[str, Any]:
        """All that the Review page shows of one of the record's tracks."""
        tracks = self.record["tracks"]
        if not 0 <= index < len(tracks):
            raise InputError(f"{self.folder}: there is no track {index + 1}")
        track = tracks[index]
        texts = self._table("segments.csv", track)
        present = [name for name in _SEGMENT_TEXTS if name in texts.column_names]
        by_number = {row["segment"]: row for row in texts.select(["segment", *present]).to_pylist()}
        return self.overview() | {
            "person": track["person"],
            "tracks": [{key: one[key] for key in ("person", "track", "row")} for one in tracks],
            "kind": self.record["recording"]["kind"],
            "notes": self.record["notes"],
            "baseline": track["baseline"],
            "segments": [one | by_number.get(one["segment"], {}) for one in track["segments"]],
            "frames": self._frames(track),
            "markers": self._markers(),
            **self._media(),
        }

    def _file(self, name: str) -> Path:
        return self._workspace.path(self.folder / name)

    def _table(self, name: str, track: dict[str, Any]) -> pa.Table:
        texts = csv.ConvertOptions(column_types=dict.fromkeys(_SEGMENT_TEXTS, pa.string()))
        table = csv.read_csv(
            self._file(name), parse_options=csv.ParseOptions(newlines_in_values=True), convert_options=texts
        )
        faces = compute.fill_null(table["track"].cast(pa.int64()), 0)
        rows = compute.equal(table["row"].cast(pa.int64()), track["row"])
        return table.filter(compute.and_(rows, compute.equal(faces, track["track"] or 0)))

    def _frames(self, track: dict[str, Any]) -> dict[str, Any]:
        table = self._table("frames.csv", track)
        step = math.ceil(len(table) / MOST_POINTS) or 1

        def column(name: str) -> np.ndarray:
            return np.asarray(table[name].cast(pa.float64()).to_numpy()[::step])

        names = self.record.get("units", {})
        units = {name.removeprefix("unit_"): column(name) for name in table.column_names if name.startswith("unit_")}
        shown = sorted(units, key=lambda key: -self._bearing(track, names.get(key, key), units[key]))[:_MOST_UNITS]
        return {
            "time_s": numbers(column("time_s"), 3),
            "p": {emotion: numbers(column(f"p_{emotion}"), 2) for emotion in self.record["emotions"]},
            "pitch_hz": numbers(100 * 2 ** (column("pitch_st") / 12), 0),
            "box": numbers(np.transpose([column(f"box_{edge}") for edge in ("left", "top", "right", "bottom")]), 3),
            "units": {
                names.get(key, key): numbers(values, 2)
                for key, values in units.items()
                if key in shown and (values > 0.1).any()
            },
        }

    @staticmethod
    def _bearing(track: dict[str, Any], name: str, values: np.ndarray) -> float:
        """Units that moved the scores rank first, and then those that varied."""
        reasons = (reason for one in track["segments"] for reason in one["reasons"] if reason["text"] == name)
        return sum(abs(reason["contribution"]) for reason in reasons) + 0.01 * float(np.nan_to_num(values).var())

    def _markers(self) -> list[dict[str, Any]]:
        path = self.folder.parent / MARKERS
        if not (is_session(path.parent) and self._workspace.holds(path) and path.is_file()):
            return []
        rows = read_sheet(path, {"time_s": (), "name": ()}, "time_s")
        return [{"time_s": row.seconds("time_s"), "name": row.cells.get("name", "")} for row in rows]

    def _media(self) -> dict[str, str]:
        """The name by which the page can fetch the recording, or why it cannot."""
        path = self.recording / RECORDING if is_session(self.recording) else self.recording
        if not path.exists():
            kept = "This session kept its measurements, and no picture or sound."
            return {"no_media": kept if is_session(self.recording) else "The recording is no longer where it was."}
        if not self._workspace.holds(path):
            return {"no_media": "The recording is outside the studio's folder. Open a folder that holds it too."}
        return {"media": self._workspace.name(path.resolve())}
