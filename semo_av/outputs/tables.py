"""Tables as CSV and Parquet files."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from semo_av.analysis.tables import WHOLE_NUMBERS, Table, joined
from semo_av.sheets import guarded
from semo_av.storage import whole_file


def write_csv(path: Path, parts: Sequence[Table]) -> None:
    with whole_file(path) as partial, partial.open("wb") as stream:
        write_rows(stream, parts)


def write_rows(stream: BinaryIO, parts: Sequence[Table], *, header: bool = True) -> None:
    """UTF-8, with missing values empty, and text that a spreadsheet cannot take for a formula."""
    table, safe = joined(parts), cache(lambda text: text and guarded(text))
    columns = {
        guarded(name): _column(name, np.array([*map(safe, values)], object) if values.dtype == object else values)
        for name, values in table.items()
    }
    csv.write_csv(pa.table(columns), stream, csv.WriteOptions(include_header=header))


def write_parquet(path: Path, parts: Sequence[Table]) -> None:
    from pyarrow import parquet

    with whole_file(path) as partial, partial.open("wb") as stream:
        parquet.write_table(pa.table({name: _column(name, values) for name, values in joined(parts).items()}), stream)


def _column(name: str, values: np.ndarray) -> pa.Array:
    column = pa.array(values, pa.string() if values.dtype == object else None, from_pandas=True)
    return column.cast(pa.int64()) if name in WHOLE_NUMBERS and values.dtype != object else column
