"""Tables as CSV and Parquet files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO, TypeAlias

import numpy as np
import pyarrow as pa
from pyarrow import csv

from semo_av.analysis.tables import WHOLE_NUMBERS, Table, joined
from semo_av.formats.sheets import guarded
from semo_av.formats.storage import whole_file

AddRows: TypeAlias = Callable[[Sequence[Table]], None]
"""Writes more rows, with the same columns each time, so that a long table is never held whole."""


def write_csv(path: Path, parts: Iterable[Table]) -> None:
    with csv_writer(path) as add:
        add(list(parts))


def write_parquet(path: Path, parts: Iterable[Table]) -> None:
    with parquet_writer(path) as add:
        add(list(parts))


@contextmanager
def csv_writer(path: Path) -> Iterator[AddRows]:
    with whole_file(path) as partial, partial.open("wb") as stream:
        yield lambda parts: write_rows(stream, parts, header=not stream.tell())


@contextmanager
def parquet_writer(path: Path) -> Iterator[AddRows]:
    from pyarrow import parquet

    with whole_file(path) as partial, partial.open("wb") as stream, ExitStack() as files:
        file = None

        def add(parts: Sequence[Table]) -> None:
            nonlocal file
            table = pa.table({name: _column(name, values) for name, values in joined(parts).items()})
            file = file or files.enter_context(parquet.ParquetWriter(stream, table.schema))
            file.write_table(table)

        yield add


def write_rows(stream: BinaryIO, parts: Sequence[Table], *, header: bool = True) -> None:
    """UTF-8, with missing values empty, and text that a spreadsheet cannot take for a formula."""
    table, safe = joined(parts), cache(lambda text: text and guarded(text))
    columns = {
        guarded(name): _column(name, np.array([*map(safe, values)], object) if values.dtype == object else values)
        for name, values in table.items()
    }
    csv.write_csv(pa.table(columns), stream, csv.WriteOptions(include_header=header))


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
