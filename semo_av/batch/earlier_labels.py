"""Labels that the studio stored up to release 0.2.0. They name a face by a number, which other settings changed.

The results on which they were made still say where that face was.
"""

import csv
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.errors import InputError
from semo_av.formats.face_at import FacePlace
from semo_av.formats.manifest import Trial
from semo_av.formats.storage import read_document
from semo_av.paths import follow_link
from semo_av.people.places import place_of

LABELS = "studio-labels.csv"
_LAST_FORMAT = 2
_DEEPEST_FOLDER = 5
_SAME_TIME_S = 0.002
_SAME_PLACE = 0.05
_COLUMNS = ("time_s", "box_left", "box_top", "box_right", "box_bottom")


def with_places(trials: Sequence[Trial], manifest: Path) -> list[Trial]:
    """Add `face_at` to each such label whose span is a segment of that face, in results beside the manifest."""
    numbered = [trial for trial in trials if trial.track and not trial.face_at] if manifest.name == LABELS else []
    found: dict[int, list[FacePlace]] = {}
    for folder, record in _earlier_results(manifest.parent) if numbered else ():
        with suppress(OSError, LookupError, TypeError, ValueError):  # Results that were edited tell nothing.
            for trial, place in _places(numbered, folder, record, manifest.parent):
                found.setdefault(trial.row, []).append(place)
    agreed = {row: some[0] for row, some in found.items() if np.ptp(some, axis=0)[:2].max() < _SAME_PLACE}
    return [replace(trial, face_at=(agreed[trial.row],)) if trial.row in agreed else trial for trial in trials]


def _earlier_results(root: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    for depth in range(_DEEPEST_FOLDER + 1):
        for path in root.glob("*/" * depth + "analysis.json"):
            with suppress(InputError):
                yield path.parent, read_document(path, "analysis", _LAST_FORMAT)


def _places(
    trials: Sequence[Trial], folder: Path, record: dict[str, Any], root: Path
) -> Iterator[tuple[Trial, FacePlace]]:
    stated = record["recording"]
    # A folder that has been moved breaks the link. A session's results lie inside it.
    files = {path.resolve() for path in (follow_link(stated["location"], folder), root / stated["path"], folder.parent)}
    own = [trial for trial in trials if trial.path.resolve() in files]
    for entry in record["tracks"]:
        spans = [(segment["start_s"], segment["end_s"]) for segment in entry["segments"]]
        made_here = [
            trial
            for trial in own
            if trial.track == entry["track"]
            and any(math.dist((trial.start_s, trial.end_s), span) < _SAME_TIME_S for span in spans)
        ]
        if made_here:
            with (folder / "frames.csv").open(encoding="utf-8", newline="") as stream:
                rows = (row for row in csv.DictReader(stream) if row["box_left"] and int(row["row"]) == entry["row"])
                seen = np.array(
                    [[row[name] for name in _COLUMNS] for row in rows if row["track"] == str(entry["track"])], float
                )
            yield from ((trial, place_of(seen[:, 0], seen[:, 1:], trial.start_s, trial.end_s)) for trial in made_here)
