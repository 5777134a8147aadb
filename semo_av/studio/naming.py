"""Naming the people in a recording, and joining or parting them. The outcome is a manifest with a row for each."""

from collections.abc import Iterable
from itertools import compress

from semo_av.formats.manifest import person_key
from semo_av.studio.labels import Cells, editing, read_rows
from semo_av.studio.recipe import row_of
from semo_av.studio.results import Entry, who
from semo_av.studio.roster import Roster

_POINTERS = ("face_at", "face_track", "voice_track")


def as_spelt(roster: Roster, name: str, entry: Entry) -> str:
    """A manifest refuses `p7` beside `P7`, so a name that others have already keeps their spelling."""
    rows = (
        row for file in (roster.people, roster.labels) for row in read_rows(file) if not roster.is_about(row, entry)
    )
    return next((row["person"] for row in rows if name and person_key(row.get("person", "")) == person_key(name)), name)


def set_name(roster: Roster, entry: Entry, name: str) -> None:
    """In all the person's trials. Without a face or an earlier name, nothing says that another trial is theirs."""
    entries, names = roster.results.entries, roster.names()
    before = names[entries.index(entry)]
    own = [
        one is entry or (who(one) == who(entry) and known == before and bool(before or entry["track"]))
        for one, known in zip(entries, names, strict=True)
    ]
    relabel(roster, list(compress(entries, own)), name)
    store_people(roster, _rows(roster, [name if is_own else known for is_own, known in zip(own, names, strict=True)]))


def named(roster: Roster) -> list[Cells]:
    return _rows(roster, roster.names())


def joined(roster: Roster, entry: Entry, other: Entry) -> list[Cells]:
    """The rows in which the two are one person, under the other's name."""
    entries, rows = roster.results.entries, named(roster)
    both = [index for index, one in enumerate(entries) if who(one) in (who(entry), who(other))]
    name = rows[entries.index(other)]["person"]
    together = {cell: _sum(rows[index][cell] for index in both) for cell in _POINTERS} | {"person": name}
    if together["voice_track"]:  # A row that names a voice gets no other, so the faces' own are named too.
        together["voice_track"] = _sum(str(number) for index in both for number in entries[index]["speakers"])
    return [row | together if index in both else row for index, row in enumerate(rows)]


def parted(roster: Roster, entry: Entry) -> list[Cells]:
    """A row for each face and voice that this person was joined from. The first keeps the name."""
    rows = []
    for one, row in zip(roster.results.entries, named(roster), strict=True):
        parts = [{cell: part} for cell in _POINTERS for part in _parts(row[cell])] if who(one) == who(entry) else []
        blank = row | dict.fromkeys(_POINTERS, "")
        rows += [blank | part | ({"person": ""} if at else {}) for at, part in enumerate(parts)] or [row]
    return rows


def is_joined(entry: Entry) -> bool:
    places, faces, voices = (_parts(str(entry["trial"].get(cell) or "")) for cell in _POINTERS)
    return len(places or faces) + len(voices) > 1


def store_people(roster: Roster, rows: list[Cells]) -> None:
    """They take the place of the rows about these results' people."""
    with editing(roster.people) as stored:
        others = [row for row in stored if not any(roster.is_about(row, entry) for entry in roster.results.entries)]
        stored[:] = [*others, *rows]


def _rows(roster: Roster, names: list[str]) -> list[Cells]:
    rows = []
    for entry, name in zip(roster.results.entries, names, strict=True):
        row = row_of(roster.results, entry, roster.people) | {"person": name}
        rows.append(row if is_joined(entry) else row | roster.pointer(entry))
    return rows


def relabel(roster: Roster, entries: list[Entry], name: str) -> None:
    with editing(roster.labels) as rows:
        for row in rows:
            if any(roster.is_about(row, entry) for entry in entries):
                row["person"] = name


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in cell.split("+") if part.strip()]


def _sum(cells: Iterable[str]) -> str:
    return " + ".join(dict.fromkeys(part for cell in cells for part in _parts(cell)))
