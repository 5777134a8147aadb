"""Splits of trials into training and test parts that share no person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semo_av.arrays import BoolArray
from semo_av.errors import InputError, UsageError

DEFAULT_FOLDS = 5
MOST_PEOPLE_LEFT_OUT_SINGLY = 12


@dataclass(frozen=True)
class Fold:
    name: str
    train: BoolArray
    test: BoolArray


def person_folds(people: Sequence[str], n_folds: int | None = None, *, seed: int = 0) -> list[Fold]:
    """Deal people into folds. By default a small study leaves out one person at a time.

    The folds depend on the set of names alone, not on the order of the rows.
    """
    names, person = np.unique(np.asarray(people, dtype=str), return_inverse=True)
    if n_folds is None:
        n_folds = len(names) if len(names) <= MOST_PEOPLE_LEFT_OUT_SINGLY else DEFAULT_FOLDS
    if not 2 <= n_folds <= len(names):
        raise UsageError(f"cannot split {len(names)} people into {n_folds} folds; there must be 2 or more of each")
    fold = (np.random.default_rng(seed).permutation(len(names)) % n_folds)[person]
    return [Fold(str(k + 1), fold != k, fold == k) for k in range(n_folds)]


def given_folds(people: Sequence[str], parts: Sequence[str]) -> list[Fold]:
    """The user's own split. Parts named ``train`` and ``test`` make one fold; otherwise each is left out in turn."""
    part = np.array([name.strip().casefold() for name in parts])
    if "" in part:
        raise InputError("some rows are in no part of the split")
    refuse_shared("person", people, part.tolist())
    names = np.unique(part).tolist()
    if len(names) < 2:
        raise InputError(f"the split has only one part, '{names[0]}'")
    if "train" in names:
        if "test" not in names:
            raise InputError("the split has a part named 'train' but none named 'test'")
        return [Fold("test", part == "train", part == "test")]
    return [Fold(name, part != name, part == name) for name in names]


def refuse_shared(kind: str, members: Sequence[str], parts: Sequence[str]) -> None:
    """Refuse a split in which a person, or a recording, is in two parts. `S1` and `s1`, `7` and `007` are one."""
    first_seen: dict[str, str] = {}
    for member, part in zip(members, parts, strict=True):
        first = first_seen.setdefault(plain_name(member), part)
        if first != part:
            raise InputError(f"{kind} '{member}' is in both '{first}' and '{part}'; a split must not share a {kind}")


def plain_name(name: str) -> str:
    """A person's name without what a typist or a spreadsheet changes."""
    return name.strip().casefold().lstrip("0")
