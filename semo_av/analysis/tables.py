"""Joining the parts of a table, for files and for pandas alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from semo_av.formats.manifest import Trial

if TYPE_CHECKING:
    import pandas as pd

Table: TypeAlias = dict[str, np.ndarray]
"""Columns of one length. Text is an object array with `None` for missing, and a missing number is NaN."""

WHOLE_NUMBERS = frozenset(
    {"track", "row", "segment", "bin", "blinks", "blink", "speaking", "face_seen", "disagree", "certain"}
)
_DECIMALS = 6


def trial_columns(table: Table, trial: Trial) -> Table:
    """Carry the manifest's columns. Its emotion becomes ``label``, and a name that is ours gets ``manifest_``."""
    carried = {"label": trial.label} if trial.label else {}
    for name, text in trial.columns.items():
        taken = name in table or name == "results" or (name == "label" and trial.label)
        carried[f"manifest_{name}" if taken else name] = text
    return table | {name: np.full(len(table["row"]), text or None, object) for name, text in carried.items()}


def joined(parts: Sequence[Table]) -> Table:
    """The parts' rows in the order of their trials. A column that a part lacks is missing there."""
    kinds = {name: values.dtype for part in parts for name, values in part.items()}
    trials = np.concatenate([part["row"] for part in parts] or [np.empty(0)])
    order = np.argsort(trials, kind="stable") if (np.diff(trials) < 0).any() else slice(None)
    table = {}
    for name, kind in kinds.items():
        missing = None if kind.kind == "O" else np.nan
        pieces = [part[name] if name in part else np.full(len(part["row"]), missing) for part in parts]
        column = (np.concatenate(pieces) if pieces[1:] else pieces[0])[order]
        table[name] = column.round(_DECIMALS) + 0.0 if column.dtype == np.float64 else column
    return table


def to_frame(parts: Sequence[Table]) -> "pd.DataFrame":
    import pandas as pd

    def series(name: str, values: np.ndarray) -> object:
        if values.dtype == object:  # Arrow refuses a file's name that is not UTF-8.
            texts = [text and text.encode(errors="backslashreplace").decode() for text in values]
            return pd.array(texts, pd.StringDtype(na_value=np.nan))
        return pd.array(values, "Int64") if name in WHOLE_NUMBERS else values

    return pd.DataFrame({name: series(name, values) for name, values in joined(parts).items()})
