"""Labels given in the studio, kept as a manifest in its folder."""

import csv
import io
import threading
from pathlib import Path

from semo_av.formats.sheets import guarded, parse_seconds, read_sheet
from semo_av.formats.storage import write_text

LABELS = "studio-labels.csv"
_COLUMNS = ("path", "person", "emotion", "start", "end", "face_track", "audio_channel", "neutral")
_WRITING = threading.Lock()

Cells = dict[str, str]


def read_labels(manifest: Path) -> list[Cells]:
    if not manifest.exists():
        return []
    return [row.cells for row in read_sheet(manifest, dict.fromkeys(_COLUMNS, ()), "path")]


def span_of(row: Cells) -> tuple[float, float] | None:
    try:
        return parse_seconds(row.get("start") or "0"), parse_seconds(row.get("end", ""))
    except ValueError:
        return None


def is_same_source(row: Cells, other: Cells) -> bool:
    return all(row.get(key, "") == other[key] for key in ("path", "face_track", "audio_channel"))


def set_label(manifest: Path, label: Cells, *, keep_empty: bool = False) -> None:
    """Add the row, or change the one for the same span of the same face. An empty emotion removes it.

    With ``keep_empty`` it stays, as an unlabelled row. Other rows, and columns that the user added, are kept.
    """

    def is_same(row: Cells) -> bool:
        same_span = (span_of(row) or row.get("start", "")) == (span_of(label) or label["start"])
        return same_span and is_same_source(row, label)

    with _WRITING:
        rows = read_labels(manifest)
        rows = [row | label if is_same(row) else row for row in rows] if any(map(is_same, rows)) else [*rows, label]
        columns = list(dict.fromkeys([*(rows[0]), *_COLUMNS, *(name for row in rows for name in row)]))
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(guarded, columns))
        kept = (row for row in rows if label["emotion"] or keep_empty or not is_same(row))
        writer.writerows([guarded(row.get(name, "")) for name in columns] for row in kept)
        write_text(manifest, text.getvalue())
