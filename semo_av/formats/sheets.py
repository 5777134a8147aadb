"""Tables as people save them from a spreadsheet or type them in an editor."""

import csv
import difflib
import io
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from semo_av.errors import InputError, unknown

TIME_COLUMNS = {
    "start": ("start_s", "start_time", "start_time_s", "begin", "begin_time", "begin_time_ss_msec", "onset", "tmin"),
    "end": ("end_s", "end_time", "end_time_s", "end_time_ss_msec", "stop", "offset", "tmax"),
    "duration": ("duration_s",),
}
"""The words for a span of time, in any table."""

_TIME_WORDS = {word for name, others in TIME_COLUMNS.items() for word in (name, *others)}
_MOST_BYTES = 50_000_000
_NOT_TEXT = "not UTF-8 text; save it as UTF-8 (in Excel, 'CSV UTF-8')"
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS, _MOST_COLUMNS = 30, 20_000
_CLOCK = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,7}(?:\.\d*)?|\.\d+)(e[+-]?\d\d?)?\s*s?", re.IGNORECASE)
_TOTAL = re.compile(r"((grand|sub)[ -]?)?(totals?|sum|mean|average)([ :=]+[\d(].*|:)?", re.IGNORECASE)
_SECONDS = re.compile(r"(_in)?_(s|secs?|seconds)$")
_OTHER_UNITS = re.compile(r"(_in)?_(ms|msec|milliseconds|min|mins|minutes|frames?|samples?)$")
_NEAR = 0.85
_FORMULA = re.compile(r"[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+(e[+-]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    file: Path
    line: int
    cells: dict[str, str]
    """Known columns under our names, and the others under their own."""
    separator: str = ","

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {cause}")

    def seconds(self, column: str) -> float | None:
        text = self.cells.get(column, "")
        if self.separator == "," and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise self.error(f"{column} '{text}' could be thousands or a decimal; write it with a point, or no comma")
        try:
            return parse_seconds(text) if text else None
        except ValueError as error:
            raise self.error(f"{column} {error}") from error

    def span(self) -> tuple[float | None, float | None]:
        """The start and the end, which a duration may stand for."""
        start_s, end_s = self.seconds("start"), self.seconds("end")
        if start_s is not None and end_s is None and (duration_s := self.seconds("duration")) is not None:
            end_s = round(start_s + duration_s, 6)
        return start_s, end_s


class Sheet(NamedTuple):
    rows: list[Row]
    headings: dict[str, str]
    """Each known column's heading, as it was typed."""
    aliases: list[str]
    """The known columns that were found under another name."""
    notes: list[str]
    """What was passed over, for the user to check."""


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(content) > _MOST_BYTES:
        raise InputError(f"{path}: the file is larger than the limit of {_MOST_BYTES // 10**6} MB")
    return content


def read_text(path: Path) -> str:
    """A UTF-8 file's text, with or without a byte-order mark."""
    content = read_bytes(path)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: {_NOT_TEXT}") from error
    if "\0" in text:
        raise InputError(f"{path}: {_NOT_TEXT}")
    return text


def read_sheet(path: Path, columns: Mapping[str, tuple[str, ...]], required: str) -> list[Row]:
    """The rows of `open_sheet`, for a table whose columns need no remark."""
    return open_sheet(path, columns, required).rows


def open_sheet(path: Path, columns: Mapping[str, tuple[str, ...]], required: str, sole: Collection[str] = ()) -> Sheet:
    """The rows under the header, which is the first line that names the ``required`` column.

    ``columns`` maps each known column to its other names. Our own name wins, and then the first of the others; but two
    others for a column in ``sole`` are refused. Letter case, the separator, padding, empty rows, a title above the
    header, a repeated header and a row of totals make no difference. Every cell stays text.
    """
    text = read_text(path)
    separator, header_line, header = _find_header(path, text, (required, *columns[required]))
    names = _column_names(f"{path}:{header_line}", header, columns, sole)
    headings = {name: heading for name, heading in zip(names, header, strict=True) if name in columns}
    aliases = [name for name, heading in headings.items() if _without_seconds(heading) != name]
    notes = [*_near_misses([name for name in names if name not in columns], columns.keys() - headings.keys(), columns)]
    rows = []
    for line, cells, lines in _records(path, text, separator):
        if line >= header_line and len(lines) > 1:
            _check_quotes(path, line, lines, separator)
        if line <= header_line or not any(cells) or cells == header:
            continue
        row = Row(path, line, dict.fromkeys(filter(None, names), ""), separator)
        for position, cell in enumerate(cells):
            if position < len(names) and names[position]:
                row.cells[names[position]] = _unguarded(cell)
            elif cell and position >= len(names):
                raise row.error(f"'{cell}' has no column; put quotes around text or numbers that hold '{separator}'")
            elif cell:
                row.cells[f"column_{position + 1}"] = cell
        label = row.cells[required] or next(filter(None, cells))
        if _TOTAL.fullmatch(label) and not os.path.exists(path.parent / label):  # noqa: PTH110 (this never raises)
            notes.append(f"line {line} ('{label}') sums up the others, so it is left out.")
        else:
            rows.append(row)
    return Sheet(rows, headings, aliases, notes)


def parse_seconds(text: str) -> float:
    """Seconds, ``mm:ss`` or ``hh:mm:ss``, with a decimal point or comma.

    >>> parse_seconds("1:02,5")
    62.5
    """
    match = _CLOCK.fullmatch(text.strip().replace(",", "."))
    if not match:
        raise ValueError(f"'{text}' is not a time; write seconds (62.5), mm:ss or hh:mm:ss")
    hours, minutes, seconds, exponent = match.groups(default="")
    return 3600 * int(hours or 0) + 60 * int(minutes or 0) + float(seconds + exponent)


def guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. `read_sheet` takes it off again."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text == guarded(text[1:]) != text[1:] else text


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each record's first line number, its cells, and the lines that hold it."""
    # With a spare line, a quotation mark that is left open in the last row runs over lines like any other.
    lines = [*io.StringIO(text, newline=""), "\n"]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells], lines[line - 1 : reader.line_num]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: {error}") from error


def _check_quotes(path: Path, line: int, lines: list[str], separator: str) -> None:
    """A cell may run over lines, but one stray quotation mark must not swallow the rows up to the next."""
    unpadded = (re.sub('" +', '"', text) for text in lines)
    try:
        next(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(f"{path}:{line}: a quotation mark is opened and never closed") from error


def _find_header(path: Path, text: str, spellings: tuple[str, ...]) -> tuple[str, int, list[str]]:
    found, seen = [], []
    for separator in _SEPARATORS:
        for line, cells, _ in _records(path, text, separator):
            if line > _HEADER_WITHIN_ROWS:
                break
            seen += cells
            if any(_spells(cell, spelling) for cell in cells[:_MOST_COLUMNS] for spelling in spellings):
                found.append((separator, line, cells))
                break
    if not found:
        cause = unknown("column", spellings[0], seen).replace("unknown column", "no header names the column")
        raise InputError(f"{path}: {cause}")
    return max(found, key=lambda header: len(header[2]))


@lru_cache(_MOST_COLUMNS)
def _plain_name(cell: str) -> str:
    return re.sub(r"\W+", "_", cell.casefold()).strip("_")


def _without_seconds(cell: str) -> str:
    return _SECONDS.sub("", _plain_name(cell))


def _spells(cell: str, spelling: str) -> bool:
    """A time's heading may add its unit, as in 'Onset (s)'."""
    return spelling == _plain_name(cell) or (spelling in _TIME_WORDS and spelling == _without_seconds(cell))


def _column_names(
    place: str, header: list[str], columns: Mapping[str, tuple[str, ...]], sole: Collection[str]
) -> list[str]:
    if len(header) > _MOST_COLUMNS:
        raise InputError(f"{place}: the table has {len(header)} columns; the limit is {_MOST_COLUMNS}")
    names = list(header)
    for name, others in columns.items():
        # Our own spelling wins, so that a column such as 'file' beside 'path' stays the user's.
        found = [cell for cell in header if _plain_name(cell) == name]
        if not found:
            rivals = list(dict.fromkeys(cell for other in (name, *others) for cell in header if _spells(cell, other)))
            if name in sole and rivals[1:]:
                raise InputError(
                    f"{place}: both '{rivals[0]}' and '{rivals[1]}' could be the column '{name}'; "
                    f"rename the one that you mean to '{name}'"
                )
            found = rivals[:1]
        names = [name if cell in found else known for known, cell in zip(names, header, strict=True)]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(f"{place}: the column '{name}' is given twice")
    return names


def _near_misses(own: list[str], absent: Collection[str], columns: Mapping[str, tuple[str, ...]]) -> Iterator[str]:
    """A note for each of the user's own columns that looks like a slip for one of ours that the table lacks."""
    meant = {spelling: name for name in columns if name in absent for spelling in (name, *columns[name])}
    outranked = {spelling for name in columns if name not in absent for spelling in columns[name]}
    for heading in (heading for heading in own if _plain_name(heading) not in outranked):
        plain = _without_seconds(heading)
        swapped = (spelling for spelling in meant if sorted(spelling) == sorted(plain))
        if (word := _OTHER_UNITS.sub("", plain)) in meant and word in _TIME_WORDS:
            yield f"the column '{heading}' is not read as '{meant[word]}', because times must be in seconds."
        elif near := [*swapped, *difflib.get_close_matches(plain, meant, 1, _NEAR)]:
            yield f"the column '{heading}' is only carried into the results; did you mean '{meant[near[0]]}'?"
