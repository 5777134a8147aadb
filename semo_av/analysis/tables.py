"""Joining the parts of a table, for files and for pandas alike."""

import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from semo_av.formats.manifest import Trial

if TYPE_CHECKING:
    import pandas as pd

Table: TypeAlias = dict[str, np.ndarray]
"""Columns of one length. Text is an object array with `None` for missing, and a missing number is NaN."""

WHOLE_NUMBERS = frozenset(
    {"track", "speaker", "row", "segment", "bin", "blinks", "blink", "speaking", "face_seen", "disagree", "certain"}
    | {"complete"}
    | {"turn", "interjection", "pauses"}
    | {f"{name}_{side}" for name in ("track", "speaker", "replies") for side in "ab"}
)
_DECIMALS = 6


def trial_columns(table: Table, trial: Trial) -> Table:
    """Put the manifest's columns after ``person``. Its emotion becomes ``label``; a name of ours gets ``manifest_``."""
    carried = {}
    for name, text in trial.columns.items():
        taken = name in table or name == "results" or (name == "label" and trial.label)
        carried[f"manifest_{name}" if taken else name] = text
    carried |= {"label": trial.label} if trial.label else {}
    own = {name: np.full(len(table["row"]), text or None, object) for name, text in carried.items()}
    return {name: table[name] for name in ("path", "person")} | own | table


def joined(parts: Sequence[Table]) -> Table:
    """The parts' rows in the order of their trials. A column that a part lacks is missing there."""
    kinds = {name: values.dtype for part in parts for name, values in part.items()}
    if len(kinds) > len(parts[0] if parts else ()):
        kinds = {name: kinds[name] for name in _merged(dict.fromkeys(map(tuple, parts)))}
    trials = np.concatenate([part["row"] for part in parts] or [np.empty(0)])
    order = np.argsort(trials, kind="stable") if (np.diff(trials) < 0).any() else slice(None)
    if len(parts) == 1 and isinstance(order, slice):
        return _rounded(parts[0])
    table = {}
    for name, kind in kinds.items():
        missing = None if kind.kind == "O" else np.nan
        pieces = [part[name] if name in part else np.full(len(part["row"]), missing) for part in parts]
        table[name] = np.concatenate(pieces)[order]
    return _rounded(table)


def _rounded(table: Table) -> Table:
    precise = [name for name, values in table.items() if values.dtype == np.float64]
    return table | dict(zip(precise, np.round([table[name] for name in precise], _DECIMALS) + 0.0, strict=True))


def _merged(headers: Iterable[tuple[str, ...]]) -> list[str]:
    """Every name, each after the one that it follows where it first comes."""
    names: list[str] = []
    for header in headers:
        for before, name in itertools.pairwise((None, *header)):
            if name and name not in names:
                names.insert(names.index(before) + 1 if before else 0, name)
    return names


def to_frame(parts: Sequence[Table]) -> "pd.DataFrame":
    import pandas as pd

    def series(name: str, values: np.ndarray) -> object:
        if values.dtype == object:  # Arrow refuses a file's name that is not UTF-8.
            texts = [text and text.encode(errors="backslashreplace").decode() for text in values]
            return pd.array(texts, pd.StringDtype(na_value=np.nan))
        return pd.array(values, "Int64") if name in WHOLE_NUMBERS else values

    return pd.DataFrame({name: series(name, values) for name, values in joined(parts).items()})
