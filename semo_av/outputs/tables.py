"""Tables as CSV and Parquet files."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from semo_av.analysis.tables import WHOLE_NUMBERS, Table, joined
from semo_av.formats.sheets import guarded
from semo_av.formats.storage import whole_file


def write_csv(path: Path, parts: Iterable[Table], *, piecewise: bool = False) -> None:
    """With ``piecewise``, the parts have the same columns and come in order, so only one is held at a time."""
    with whole_file(path) as partial, partial.open("wb") as stream:
        for index, batch in enumerate(_batches(parts, piecewise)):
            write_rows(stream, batch, header=not index)


def write_rows(stream: BinaryIO, parts: Sequence[Table], *, header: bool = True) -> None:
    """UTF-8, with missing values empty, and text that a spreadsheet cannot take for a formula."""
    table, safe = joined(parts), cache(lambda text: text and guarded(text))
    columns = {
        guarded(name): _column(name, np.array([*map(safe, values)], object) if values.dtype == object else values)
        for name, values in table.items()
    }
    csv.write_csv(pa.table(columns), stream, csv.WriteOptions(include_header=header))


def write_parquet(path: Path, parts: Iterable[Table], *, piecewise: bool = False) -> None:
    from pyarrow import parquet

    tables = (
        pa.table({name: _column(name, values) for name, values in joined(batch).items()})
        for batch in _batches(parts, piecewise)
    )
    first = next(tables)
    with whole_file(path) as partial, partial.open("wb") as stream, parquet.ParquetWriter(stream, first.schema) as file:
        for table in chain([first], tables):
            file.write_table(table)


def _batches(parts: Iterable[Table], piecewise: bool) -> Iterable[list[Table]]:
    return ([part] for part in parts) if piecewise else [list(parts)]


def _column(name: str, values: np.ndarray) -> pa.Array:
    """Built from buffers, because `pa.array` imports pandas, which takes a fifth of a short clip's whole run."""
    if values.dtype == object:
        texts = [(text or "").encode(errors="backslashreplace") for text in values]
        present = np.not_equal(values, np.array(None))
        kind, buffers = pa.string(), [np.cumsum([0, *map(len, texts)], dtype=np.int32), b"".join(texts)]
    else:
        present = ~np.isnan(values)
        numbers = np.where(present, values, 0).astype(np.int64) if name in WHOLE_NUMBERS else values
        kind = pa.from_numpy_dtype(numbers.dtype)
        buffers = [np.packbits(numbers, bitorder="little") if numbers.dtype == bool else np.ascontiguousarray(numbers)]
    validity = np.packbits(present, bitorder="little")
    return pa.Array.from_buffers(kind, len(values), [pa.py_buffer(buffer) for buffer in (validity, *buffers)])
