"""Splits of trials into training and test parts that share no person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semo_av.arrays import BoolArray
from semo_av.errors import InputError, UsageError
from semo_av.formats.manifest import person_key

DEFAULT_FOLDS = 5
MOST_PEOPLE_LEFT_OUT_SINGLY = 12


@dataclass(frozen=True)
class Fold:
    name: str
    train: BoolArray
    test: BoolArray


def person_folds(
    people: Sequence[str], n_folds: int | None = None, *, among: Sequence[str] | None = None, seed: int = 0
) -> list[Fold]:
    """Deal people into folds, or only those ``among`` them. By default a small study leaves out one at a time.

    The folds depend on the set of names alone, not on the order of the rows.
    """
    names = np.unique(np.asarray(people if among is None else among, dtype=str))
    if n_folds is None:
        n_folds = len(names) if len(names) <= MOST_PEOPLE_LEFT_OUT_SINGLY else DEFAULT_FOLDS
    if len(names) < 2:
        raise UsageError("training and testing on different people takes at least 2, and the labelled rows have 1")
    if n_folds > len(names):
        raise UsageError(f"cannot split {len(names)} people into {n_folds} folds")
    dealt = np.random.default_rng(seed).permutation(len(names)) % n_folds
    tests = (np.isin(people, names[dealt == k]) for k in range(n_folds))
    return [Fold(str(number), ~test, test) for number, test in enumerate(tests, 1)]


def given_folds(people: Sequence[str], parts: Sequence[str]) -> list[Fold]:
    """The user's own split. Parts named ``train`` and ``test`` make one fold; otherwise each is left out in turn."""
    part = np.array([name.strip().casefold() for name in parts])
    if "" in part:
        raise InputError("some rows are in no part of the split")
    _refuse_shared(people, part.tolist())
    names = np.unique(part).tolist()
    if len(names) < 2:
        raise InputError(f"the split has only one part, '{names[0]}'")
    if "train" in names:
        if "test" not in names:
            raise InputError("the split has a part named 'train' but none named 'test'")
        return [Fold("test", part == "train", part == "test")]
    return [Fold(name, part != name, part == name) for name in names]


def _refuse_shared(people: Sequence[str], parts: Sequence[str]) -> None:
    first_seen: dict[str, str] = {}
    for person, part in zip(people, parts, strict=True):
        first = first_seen.setdefault(person_key(person), part)
        if first != part:
            raise InputError(f"person '{person}' is in both '{first}' and '{part}'; a split must not share a person")
