"""The manifests that the studio writes. Rows and columns that the user adds to them are kept."""

import csv
import io
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from semo_av.batch.earlier_labels import LABELS, with_places
from semo_av.errors import SemoError
from semo_av.formats.face_at import places_cell
from semo_av.formats.manifest import NOT_GIVEN, read_manifest
from semo_av.formats.sheets import guarded, parse_seconds, read_sheet
from semo_av.formats.storage import write_text
from semo_av.studio.workspace import Workspace

PEOPLE = "studio-people.csv"
_COLUMNS = ("path", "person", "emotion", "start", "end", "face_track", "audio_channel", "neutral")
_OTHERS = ("face_at", "voice_track", "speakers", "audio_track")
_SHORTEST_REMAINDER_S = 0.5
_WRITING = threading.RLock()

Cells = dict[str, str]


def read_rows(manifest: Path) -> list[Cells]:
    if not manifest.exists():
        return []
    rows = read_sheet(manifest, dict.fromkeys((*_COLUMNS, *_OTHERS), ()), "path")
    return [{name: _as_written(name, text) for name, text in row.cells.items()} for row in rows]


def _as_written(column: str, text: str) -> str:
    """R and pandas save an empty cell as NA, and the numbers in a column that has one as 2.0."""
    if text in NOT_GIVEN and column in (*_COLUMNS, *_OTHERS):
        return ""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text) if column.endswith(("_track", "_channel", "speakers")) else text


@contextmanager
def editing(manifest: Path) -> Iterator[list[Cells]]:
    """The rows, to be changed in place while no other page can. The file is written only if they are."""
    with _WRITING:
        rows = read_rows(manifest)
        before = [dict(row) for row in rows]
        yield rows
        if rows == before:
            return
        filled = (name for row in rows for name, text in row.items() if text)
        columns = list(dict.fromkeys([*(before[0] if before else ()), *_COLUMNS, *filled]))
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(guarded, columns))
        writer.writerows([guarded(row.get(name, "")) for name in columns] for row in rows)
        write_text(manifest, text.getvalue())


def is_numbered(row: Cells) -> bool:
    """Whether it names its face by a number alone."""
    return bool(row.get("face_track")) and not row.get("face_at")


def pin_labels(workspace: Workspace) -> None:
    """Store the places of an earlier release's labels, while its results are there to tell them."""
    with suppress(SemoError, OSError), editing(manifest := workspace.path(LABELS)) as rows:
        if any(map(is_numbered, rows)):
            for row, trial in zip(rows, with_places(read_manifest(manifest), manifest), strict=True):
                if is_numbered(row) and trial.face_at:
                    row["face_at"] = places_cell(trial.face_at)


def span_of(row: Cells, duration_s: float) -> tuple[float, float] | None:
    """To the millisecond. A row without an end lasts as long as its recording."""
    try:
        end_s = parse_seconds(row["end"]) if row.get("end") else duration_s
        return round(parse_seconds(row.get("start") or "0"), 3), round(end_s, 3)
    except ValueError:
        return None


def span_cells(start_s: float, end_s: float) -> Cells:
    return {"start": f"{start_s:.3f}", "end": f"{end_s:.3f}"}


def outside(row: Cells, start_s: float, end_s: float, duration_s: float) -> list[Cells]:
    """What is left of a label when a new one takes that span. Slivers, as when a segment has moved a little, go.

    >>> outside({"start": "1", "end": ""}, 1.2, 5, duration_s=9)
    [{'start': '5.000', 'end': '9.000'}]
    """
    span = span_of(row, duration_s)
    if span is None or min(span[1], end_s) - max(span[0], start_s) < 0.002:
        return [row]
    parts = (span[0], start_s), (end_s, span[1])
    return [row | span_cells(first, last) for first, last in parts if last - first >= _SHORTEST_REMAINDER_S]
