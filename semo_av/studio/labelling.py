"""A pool that is being labelled. Its file of labels, and a small one of preferences beside it, are the whole state."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from semo_av.errors import InputError
from semo_av.formats.manifest import Trial, person_key, read_manifest
from semo_av.formats.storage import read_document, write_document
from semo_av.selection.pool import LabelPool, identity, manifest_cells
from semo_av.studio.labels import Cells, editing, read_rows
from semo_av.training.dataset import Listing

FORMAT_VERSION = 1
PeopleWay = Literal["unknown", "folder", "prefix", "file"]
PEOPLE_WAYS = {
    "unknown": "Not known",
    "folder": "Each folder is one person",
    "prefix": "The file's name starts with the person, as in P07_a.wav",
    "file": "Each recording is another person",
}
_KIND = "labelling preferences"
_COPIED = "copied_from"
"""The column that marks a label as the pool's own. Those are in the file too, so that training finds them all."""


@dataclass(frozen=True)
class Preferences:
    emotions: list[str] = field(default_factory=list)
    """In the order of their keys."""
    people: PeopleWay = "unknown"

    @classmethod
    def load(cls, labels: Path) -> Self:
        if not (file := labels.with_suffix(".json")).exists():
            return cls()
        match read_document(file, _KIND, FORMAT_VERSION):
            case {"emotions": list(emotions), "people": str(people)} if people in PEOPLE_WAYS:
                return cls(list(map(str, emotions)), people)  # type: ignore[arg-type]
        raise InputError(f"{file}: it is damaged; remove it, and set the list of emotions again")

    def save(self, labels: Path) -> None:
        write_document(labels.with_suffix(".json"), _KIND, FORMAT_VERSION, vars(self))


def with_people(listing: Listing, way: PeopleWay) -> Listing:
    """Rows that name nobody get their person from their path. `p7` and `P7` are one person, spelt in one way."""
    spellings = {person_key(trial.person): trial.person for trial in listing.trials}

    def person(path: Path) -> str:
        whole = path.relative_to(listing.path).as_posix() if path.is_relative_to(listing.path) else path.name
        prefix = re.split(r"[-_. ]", path.name)[0]
        name = {"unknown": "", "folder": path.parent.name, "prefix": prefix, "file": whole}[way]
        return spellings.setdefault(person_key(name), name)

    return replace(listing, trials=tuple(replace(one, person=one.person or person(one.path)) for one in listing.trials))


@dataclass(frozen=True)
class Labelling:
    pool: LabelPool
    file: Path
    _read: dict[bytes, list[tuple[int | None, Trial]]] = field(default_factory=dict, init=False)
    """The file's last content, as it was read."""

    @cached_property
    def _rows(self) -> dict[Hashable, int]:
        return {identity(case.trial): row for row, case in enumerate(self.pool.dataset.cases)}

    def _stored(self) -> list[tuple[int | None, Trial]]:
        """Each of the file's rows, with its place in the pool."""
        content = self.file.read_bytes() if self.file.exists() else b""
        if (known := self._read.get(content)) is None:
            said = read_manifest(self.file) if read_rows(self.file) else []
            known = [(self._rows.get(identity(trial)), trial) for trial in said]
            self._read.clear()
            self._read[content] = known
        return known

    @cached_property
    def _copies(self) -> dict[int, Cells]:
        labels = enumerate(self.pool.dataset.labels.tolist())
        return {row: self._cells(row, label) | {_COPIED: "pool"} for row, label in labels if label}

    def answers(self) -> dict[int, str]:
        """What was said of the pool's cases, in the order in which it was said. A skipped one is empty."""
        return {row: one.label for row, one in self._stored() if row is not None and not one.columns.get(_COPIED)}

    def labels(self) -> np.ndarray:
        answers = self.answers()
        return np.array([answers.get(row) or label for row, label in enumerate(self.pool.dataset.labels)], str)

    def add(self, row: int, emotion: str) -> str | None:
        """An answer that the row already has stands, and is returned."""
        with editing(self.file) as rows:
            answers = self.answers()
            if row not in answers:
                copies = (cells for at, cells in self._copies.items() if at not in answers)
                rows[:] = [*copies, *(one for one in rows if not one.get(_COPIED)), self._cells(row, emotion)]
        return answers.get(row)

    def remove(self, row: int) -> None:
        with editing(self.file) as rows:
            rows[:] = [cells for cells, (at, _) in zip(rows, self._stored(), strict=True) if at != row]

    def rename(self) -> None:
        """Give the stored rows the pool's people. A name that was typed into the file stays where the pool has none."""
        with editing(self.file) as rows:
            for cells, (row, trial) in zip(rows, self._stored(), strict=True):
                cells["person"] = (row is not None and self.pool.dataset.cases[row].trial.person) or trial.person

    def tally(self) -> dict[str, Any]:
        answers, known = self.answers(), self.pool.dataset.labels != ""
        given, stored = Counter(filter(None, answers.values())), [trial for _, trial in self._stored() if trial.label]
        from_pool = sum(row not in answers for row in np.flatnonzero(known).tolist())
        return {
            "counts": dict(sorted(given.items())),
            "from_pool": from_pool,
            "skipped": len(answers) - given.total(),
            "left": len(known) - len(answers) - from_pool,
            "in_file": len(stored),
            "copied": sum(bool(trial.columns.get(_COPIED)) for trial in stored),
        }

    def _cells(self, row: int, emotion: str) -> Cells:
        return manifest_cells(self.pool.dataset.cases[row], self.file) | {"emotion": emotion, _COPIED: ""}
