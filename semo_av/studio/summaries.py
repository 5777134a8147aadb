"""What a run's ``summary.csv`` says of its trials."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path


@dataclass(frozen=True)
class Listed:
    person: str
    cells: dict[str, str]
    """The manifest's own columns, as releases before 0.3 wrote them: after ``row``, and in no other file."""


def read_summary(path: Path) -> Mapping[tuple[str, int], Listed]:
    """By results folder and row. A summary that is gone, or that a spreadsheet has reshaped, lists nothing."""
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (OSError, LookupError, ValueError, csv.Error):
        return {}


@lru_cache(maxsize=8)
def _read(path: Path, _changed_ns: int) -> dict[tuple[str, int], Listed]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = csv.DictReader(stream, restval="")
        names = list(rows.fieldnames or ())
        own = [name for name in names[names.index("row") + 1 :] if name != "results"]
        return {(row["results"], int(row["row"])): Listed(row["person"], {n: row[n] for n in own}) for row in rows}
