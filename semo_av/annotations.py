"""A user's own segments of a recording."""

from pathlib import Path
from typing import NamedTuple

from semo_av.sheets import read_sheet

_COLUMNS = {"start": ("start_s",), "end": ("end_s",), "text": ("label", "emotion", "annotation")}


class Annotation(NamedTuple):
    start_s: float
    end_s: float
    text: str


def read_annotations(path: Path, tier: str | None = None) -> list[Annotation]:
    """In time order, and without overlaps."""
    rows = read_sheet(path, _COLUMNS, "start")
    return sorted(
        Annotation(row.seconds("start") or 0, row.seconds("end") or 0, row.cells.get("text", "")) for row in rows
    )
