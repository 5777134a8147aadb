"""Named moments of a live session, such as a stimulus."""

from pathlib import Path
from typing import NamedTuple

from semo_av.formats.sheets import read_sheet

MARKERS = "markers.csv"


class Marker(NamedTuple):
    time_s: float
    name: str


def read_markers(folder: Path) -> list[Marker]:
    """In time order. A folder without the file, like any recording that is not a folder, has none."""
    if not (folder / MARKERS).is_file():
        return []
    rows = read_sheet(folder / MARKERS, {"time_s": ("time",), "name": ()}, "time_s")
    timed = ((row.seconds("time_s"), row.cells.get("name") or "marker") for row in rows)
    return sorted(Marker(time_s, name) for time_s, name in timed if time_s is not None)
