"""Tables as CSV and Parquet files."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import groupby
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
_ROWS_AT_ONCE = 500
_BARE = csv.WriteOptions(include_header=False, batch_size=65_536)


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
    table = joined(parts)
    if header:
        stream.write(b",".join(map(_quoted, table)) + b"\n")
    for first in range(0, len(next(iter(table.values()), ())), _ROWS_AT_ONCE):
        stream.write(_lines({name: values[first : first + _ROWS_AT_ONCE] for name, values in table.items()}))


def _lines(table: Table) -> bytes:
    cells: list[list[bytes]] = []
    for (kind, _), names in groupby(table, lambda name: (table[name].dtype, name in WHOLE_NUMBERS)):
        if kind.kind == "O":
            cells += ([*map(_quoted, table[name])] for name in names)
        else:
            cells.append(_numbers({name: table[name] for name in names}))
    return b"".join(b",".join(row) + b"\n" for row in zip(*cells, strict=True))


@lru_cache(4096)
def _quoted(text: str | None) -> bytes:
    if text is None:
        return b""
    return b'"' + guarded(text).encode(errors="backslashreplace").replace(b'"', b'""') + b'"'


def _numbers(columns: Table) -> list[bytes]:
    """The rows of columns of one type. Arrow prints numbers fast but is slow to start a column, so it gets one."""
    values, lines = np.array(list(columns.values())).T.ravel(), io.BytesIO()
    csv.write_csv(pa.table({"": _column(next(iter(columns)), values)}), lines, _BARE)
    letters = np.frombuffer(lines.getbuffer(), np.uint8)
    letters[np.flatnonzero(letters == ord("\n")).reshape(-1, len(columns))[:, :-1]] = ord(",")
    return letters.tobytes().splitlines()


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
