"""Finding results by person, file or any cell of their manifest, and recordings by name."""

import unicodedata
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from semo_av.batch.earlier_labels import LABELS
from semo_av.outputs.palette import emotion_colours
from semo_av.outputs.record import RECORD
from semo_av.outputs.study.page import INDEX
from semo_av.studio.labels import PEOPLE, Cells, read_rows
from semo_av.studio.library import MOST_ENTRIES
from semo_av.studio.reports import report_name
from semo_av.studio.results import Entry, Results, reading, who
from semo_av.studio.roster import Roster
from semo_av.studio.routing import EXPECTED
from semo_av.studio.viewing import outcome
from semo_av.studio.workspace import Workspace

MOST_LISTED = 60
_MOST_STUDIES = 3


class Search(BaseModel):
    """With the library's lists, so that the folder is not walked again at each key."""

    text: str
    results: list[str]
    recordings: list[str]
    unfinished: list[str]
    running: list[str]


@dataclass(frozen=True)
class _Indexed:
    recording: Path
    words: tuple[str, ...]
    """For each of the record's entries."""


def search(workspace: Workspace, form: Search) -> dict[str, Any]:
    """A tile for each person who has a trial in which every word of the text is found."""
    words, given, analysed, found = _plain(form.text).split(), _given_rows(workspace), dict[Path, str](), []
    for name in form.results:
        indexed = _Indexed(workspace.root, (_plain(name),))
        with suppress(*EXPECTED):
            indexed = _index(workspace, name, (workspace.root / name / RECORD).stat().st_mtime_ns)
        analysed.setdefault(indexed.recording, name)
        rows = given.get(indexed.recording, [])
        extra = _plain(" ".join({row.get("person", "") for row in rows}))
        if any(_has(f"{text} {extra}", words) for text in indexed.words):
            found.append((name, indexed))
    tiles: list[dict[str, Any]] = []
    while found and len(tiles) < MOST_LISTED:
        name, indexed = found.pop(0)
        tiles += _tiles(workspace, name, indexed, words, is_renamed=indexed.recording in given)
    lines = [{"path": path, "state": state} for state in ("running", "unfinished") for path in getattr(form, state)]
    for path in form.recordings:
        results = analysed.get(workspace.root / path)
        lines.append({"path": path, "state": "analysed" if results else "new", "results": results})
    lines = sorted(
        (line for line in lines if _has(_plain(line["path"]), words)), key=lambda line: bool(line.get("results"))
    )
    runs = dict.fromkeys(Path(tile["results"]).parent for tile in tiles)
    studies = [page for run in runs if (page := report_name(workspace, workspace.root / run / INDEX))]
    return {
        "tiles": tiles,
        "more_tiles": len(found),
        "recordings": lines[:MOST_LISTED],
        "more_recordings": len(lines) - MOST_LISTED,
        "studies": studies[:_MOST_STUDIES],
    }


@lru_cache(maxsize=MOST_ENTRIES)
def _index(workspace: Workspace, name: str, _changed_ns: int) -> _Indexed:
    with reading(name):
        results = Results(workspace, name)
        shared = name, results.record["recording"]["path"]
        texts = ([*shared, results.name_of(one), *results.cells_of(one).values()] for one in results.entries)
        return _Indexed(results.recording, tuple(_plain(" ".join(some)) for some in texts))


def _tiles(
    workspace: Workspace, name: str, indexed: _Indexed, words: list[str], *, is_renamed: bool
) -> list[dict[str, Any]]:
    """A folder that cannot be read is explained when it is opened."""
    with suppress(*EXPECTED), reading(name):
        results, people = Results(workspace, name), defaultdict(list)
        names = Roster(results).names() if is_renamed else map(results.name_of, results.entries)
        for index, (entry, person, text) in enumerate(zip(results.entries, names, indexed.words, strict=True)):
            if _has(f"{text} {_plain(person)}", words):
                people[person, who(entry)].append(index)
        return [{"results": name} | _tile(results, person, indices) for (person, _), indices in people.items()]
    return [{"results": name}]


def _tile(results: Results, person: str, indices: list[int]) -> dict[str, Any]:
    entries, file = [results.entries[index] for index in indices], results.recording.name
    part, cells = results.part_of(entries[0]), results.cells_of(entries[0]).items()
    facts = [f"{len(entries)} trials"] if entries[1:] else [f"{name}: {text}" for name, text in cells if text]
    about = [file if person else "", part if person else "", *facts]
    return {
        "track": indices[0],
        "name": person or ", ".join(filter(None, (file, part))),
        "about": " · ".join(filter(None, about)),
        "duration_s": results.duration_s,
        "colours": emotion_colours(results.record["emotions"]),
        "segments": [stretch for entry in entries for stretch in _stretches(entry)],
        **outcome(results, entries),
    }


def _stretches(entry: Entry) -> list[dict[str, Any]]:
    """Neighbouring segments that look alike, as one."""
    stretches: list[dict[str, Any]] = []
    for (emotion, certain), alike in groupby(entry["segments"], lambda one: (one["emotion"], one.get("certain", True))):
        for at, segment in enumerate(alike):
            if not at or segment["start_s"] > stretches[-1]["end_s"]:
                stretches.append({"emotion": emotion, "certain": bool(certain), "start_s": segment["start_s"]})
            stretches[-1]["end_s"] = segment["end_s"]
    return stretches


def _given_rows(workspace: Workspace) -> dict[Path, list[Cells]]:
    """The names and labels given in the studio, by recording. A damaged file is reported where it is needed."""
    rows = defaultdict(list)
    with suppress(*EXPECTED):
        for row in (*read_rows(workspace.path(PEOPLE)), *read_rows(workspace.path(LABELS))):
            rows[workspace.root / row["path"]].append(row)
        return rows
    return {}


def _plain(text: str) -> str:
    """Without capitals or accents, so that `zoe` finds Zoë."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def _has(text: str, words: list[str]) -> bool:
    return all(word in text for word in words)
