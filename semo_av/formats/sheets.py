"""Tables as people save them from a spreadsheet or type them in an editor."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from semo_av.errors import InputError, unknown

_MOST_BYTES = 50_000_000
_NOT_TEXT = "not UTF-8 text; save it as UTF-8 (in Excel, 'CSV UTF-8')"
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_CLOCK = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,7}(?:\.\d*)?|\.\d+)(e[+-]?\d\d?)?\s*s?", re.IGNORECASE)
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
    """The rows under the header, which is the first line that names the ``required`` column.

    ``columns`` maps each known column to its other spellings. Letter case, the separator, padding, empty rows,
    a title above the header and a repeated header make no difference. Every cell stays text.
    """
    text = read_text(path)
    separator, header_line, header = _find_header(path, text, (required, *columns[required]))
    names = _column_names(path, header_line, header, columns)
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
        rows.append(row)
    return rows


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
            if any(_plain_name(cell) in spellings for cell in cells):
                found.append((separator, line, cells))
                break
    if not found:
        cause = unknown("column", spellings[0], seen).replace("unknown column", "no header names the column")
        raise InputError(f"{path}: {cause}")
    return max(found, key=lambda header: len(header[2]))


def _plain_name(cell: str) -> str:
    return re.sub(r"\W+", "_", cell.casefold()).strip("_")


def _column_names(path: Path, line: int, header: list[str], columns: Mapping[str, tuple[str, ...]]) -> list[str]:
    names = list(header)
    plain = [_plain_name(cell) for cell in header]
    for name, others in columns.items():
        # Our own spelling wins, so that a column such as 'file' beside 'path' stays the user's.
        spelling = next((spelling for spelling in (name, *others) if spelling in plain), None)
        names = [name if cell == spelling else known for known, cell in zip(names, plain, strict=True)]
    for name in names:
        if name and names.count(name) > 1:
            raise InputError(f"{path}:{line}: the column '{name}' is given twice")
    return names
