"""Which of a manifest's people the Rules page keeps out of sight, and how often their figures have been seen.

Both are stored beside the manifest, so that they outlast the studio and any change to the manifest.
"""

import hashlib
import threading
from collections.abc import Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from semo_av.errors import InputError
from semo_av.formats.storage import read_document, write_document

HELD_OUT_SHARE = 1 / 3
FORMAT_VERSION = 1
_KIND = "held-out people"
_WRITING = threading.Lock()


@dataclass(frozen=True)
class Split:
    in_sight: frozenset[str] = frozenset()
    held_out: frozenset[str] = frozenset()
    seen_trials: frozenset[str] = frozenset()
    """Those that have been in sight. They give away a person who has been renamed since."""
    looks: int = 0

    @classmethod
    def load(cls, file: Path) -> Self:
        if not file.exists():
            return cls()
        stored = read_document(file, _KIND, FORMAT_VERSION)
        try:
            in_sight, held_out, seen = (frozenset(stored[name]) for name in ("in_sight", "held_out", "seen_trials"))
            return cls(in_sight, held_out, seen, int(stored["looks"]))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{file}: it is damaged; remove it to hold people out afresh") from error

    def save(self, file: Path) -> None:
        content = {name: value if isinstance(value, int) else sorted(value) for name, value in vars(self).items()}
        write_document(file, _KIND, FORMAT_VERSION, content)

    def including(self, trials: Mapping[str, Set[str]]) -> "Split":
        """With every person in ``trials``. Whoever has been in sight stays there, and newcomers make up the third."""
        seen = self.in_sight | {person for person, own in trials.items() if own & self.seen_trials}
        held_out = set(self.held_out - seen)
        # Their names alone rank them, so the order of the rows does not matter.
        newcomers = sorted(trials.keys() - seen - held_out, key=lambda name: hashlib.sha256(name.encode()).digest())
        lacking = round(len(trials) * HELD_OUT_SHARE) - len(held_out & trials.keys())
        held_out.update(newcomers[: max(lacking, 0)])
        in_sight = trials.keys() - held_out
        seen_trials = self.seen_trials.union(*(trials[person] for person in in_sight))
        return Split(seen | in_sight, frozenset(held_out), seen_trials, self.looks)


def split_people(file: Path, trials: Mapping[str, Set[str]]) -> Split:
    with _WRITING:
        before = Split.load(file)
        if (split := before.including(trials)) != before:
            split.save(file)
    return split


def count_look(file: Path, split: Split) -> int:
    """Gives the number of this look. ``split`` stands in for a file that has been removed."""
    with _WRITING:
        stored = Split.load(file) if file.exists() else split
        Split(stored.in_sight, stored.held_out, stored.seen_trials, stored.looks + 1).save(file)
    return stored.looks + 1
