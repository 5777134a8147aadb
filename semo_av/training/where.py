"""Choosing a manifest's rows with `--where COLUMN=VALUE`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from semo_av.arrays import BoolArray
from semo_av.emotions import canonical_emotion
from semo_av.errors import UsageError, unknown


def column_named(table: pd.DataFrame, name: str) -> str:
    """The table's own spelling of a column that the user typed."""
    columns = {str(column).casefold(): str(column) for column in table.columns}
    if name.strip().casefold() not in columns:
        raise UsageError(f"the manifest has no column '{name}'; it has {', '.join(columns.values())}")
    return columns[name.strip().casefold()]


def rows_where(table: pd.DataFrame, conditions: Sequence[str]) -> BoolArray:
    """The rows that meet every condition. A condition reads ``COLUMN=VALUE`` or ``COLUMN=VALUE,VALUE``."""
    keep = np.ones(len(table), dtype=bool)
    for condition in conditions:
        name, equals, listed = condition.partition("=")
        if not equals:
            raise UsageError(f"--where '{condition}' must read COLUMN=VALUE, as in vocal=speech")
        column = column_named(table, name)
        plain = canonical_emotion if column == "emotion" else lambda text: text.strip().casefold()
        cells, wanted = table[column].fillna("").map(plain), [plain(value) for value in listed.split(",")]
        if absent := [value for value in wanted if not (cells == value).any()]:
            raise UsageError(f"--where '{condition}': {unknown(column, absent[0], cells.unique())}")
        keep &= cells.isin(wanted).to_numpy()
    if not keep.any():
        raise UsageError(f"no row has {' and '.join(conditions)}")
    return keep
