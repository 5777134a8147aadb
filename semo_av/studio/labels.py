"""The manifests that the studio writes. Rows and columns that the user adds to them are kept."""

import csv
import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from semo_av.batch.earlier_labels import LABELS, with_places
from semo_av.errors import SemoError
from semo_av.formats.face_at import places_cell
from semo_av.formats.manifest import read_manifest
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
    return [row.cells for row in read_sheet(manifest, dict.fromkeys((*_COLUMNS, *_OTHERS), ()), "path")]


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


def span_of(row: Cells) -> tuple[float, float] | None:
    try:
        return parse_seconds(row.get("start") or "0"), parse_seconds(row.get("end", ""))
    except ValueError:
        return None


def span_cells(start_s: float, end_s: float) -> Cells:
    return {"start": f"{start_s:.3f}", "end": f"{end_s:.3f}"}


def outside(row: Cells, start_s: float, end_s: float) -> list[Cells]:
    """What is left of a label when a new one takes that span. Slivers, as when a segment has moved a little, go.

    >>> outside({"start": "1", "end": "9"}, 1.2, 5)
    [{'start': '5.000', 'end': '9.000'}]
    """
    span = span_of(row)
    if span is None or min(span[1], end_s) - max(span[0], start_s) < 0.002:
        return [row]
    parts = (span[0], start_s), (end_s, span[1])
    return [row | span_cells(first, last) for first, last in parts if last - first >= _SHORTEST_REMAINDER_S]
