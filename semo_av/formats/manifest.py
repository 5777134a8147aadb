"""A study's list of recordings: who is in each, which part of it counts, and what else is known."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from semo_av.emotions import canonical_emotion
from semo_av.errors import InputError
from semo_av.formats.sheets import Row, parse_seconds, read_sheet
from semo_av.formats.transcripts import names_subtitles
from semo_av.paths import relative_path

_SUFFIXES = (".csv", ".tsv", ".txt")
_COLUMNS = {
    "path": ("file", "filename", "file_name", "filepath", "file_path"),
    "person": (),
    "emotion": (),
    "start": ("start_s", "start_time"),
    "end": ("end_s", "end_time"),
    "neutral": (),
    "transcript": (),
    "face_track": (),
    "audio_channel": (),
    "segments_file": (),
    "segments_tier": (),
}
_NAMING_FILES = ("path", "neutral", "transcript", "segments_file")
NOT_GIVEN = ("NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null")
"""How R, pandas and spreadsheets write an empty cell."""

Neutral: TypeAlias = Literal["first", "none"] | tuple[float, float] | Path
"""The first frame with a face, no given baseline, a time range, or a recording or saved baseline."""


@dataclass(frozen=True)
class Trial:
    """One input, or one row of a manifest."""

    path: Path
    name: str
    """The path as the user gave it."""
    person: str = ""
    label: str = ""
    """The manifest's emotion. It is carried into the results, and never reaches inference."""
    start_s: float = 0.0
    end_s: float = math.inf
    neutral: Neutral | None = None
    transcript: str | Path = ""
    """The words themselves, or a file of subtitles."""
    track: int | None = None
    channel: int | None = None
    segments: Path | None = None
    tier: str | None = None
    """The tier of `segments` to use."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The manifest's other columns."""
    row: int = 1
    """Its position among all the trials of a run."""
    study: int = 0
    """Trials can share a baseline only within one study: one manifest, or one file given by itself."""


def is_manifest(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.is_dir()


def read_manifest(path: Path, root: Path | None = None) -> list[Trial]:
    """Paths in it are absolute, or relative to ``root``, which by default is the manifest's folder."""
    rows = read_sheet(path, _COLUMNS, "path")
    if not rows:
        raise InputError(f"{path}: the manifest has a header and no rows")
    _refuse_near_names(rows)
    return [replace(_trial(row, root or path.parent), row=number) for number, row in enumerate(rows, 1)]


def parse_neutral(text: str, folder: Path = Path()) -> Neutral:
    """``first``, ``none``, ``START-END`` or a file. Raises `ValueError` for a range that runs backward."""
    if text.casefold() in ("first", "none"):
        return "first" if text.casefold() == "first" else "none"
    try:
        start_s, end_s = map(parse_seconds, re.split(r"[-–—]", text))
    except ValueError:
        return _file(text, folder)
    if end_s <= start_s:
        raise ValueError(f"the neutral range '{text}' must end after it starts")
    return start_s, end_s


def path_cell(path: Path, manifest: Path) -> str:
    """Relative where it can be, so that the folder can be moved or shared."""
    return relative_path(path, manifest.parent)


def person_key(name: str) -> str:
    """A person's name without what a typist or a spreadsheet changes: `S1` is `s1`, and `007` is `7`."""
    return name.strip().casefold().lstrip("0") or name


def _file(text: str, folder: Path) -> Path:
    return folder / Path(text.replace("\\", "/"))


def _plain(text: str) -> str:
    """A no-break space, or an accent as macOS spells it, would make a second person or condition that looks alike."""
    return unicodedata.normalize("NFC", text.replace("\xa0", " "))


def _trial(row: Row, folder: Path) -> Trial:
    plain = {name: _plain(text) for name, text in row.cells.items() if name not in _NAMING_FILES}
    row = replace(row, cells=row.cells | plain)
    carried = {name: text for name, text in row.cells.items() if name not in _COLUMNS}
    row = replace(row, cells={name: text for name, text in row.cells.items() if text not in NOT_GIVEN})
    cell = dict.fromkeys(_COLUMNS, "") | row.cells
    if not cell["path"]:
        raise row.error("the path is empty")
    start_s, end_s = row.seconds("start") or 0.0, row.seconds("end")
    if end_s is not None and end_s <= start_s:
        raise row.error(f"end ({cell['end']}) must come after start ({cell['start'] or 0})")
    try:
        neutral = parse_neutral(cell["neutral"], folder) if cell["neutral"] else None
    except ValueError as error:
        raise row.error(str(error)) from error
    return Trial(
        path=_file(cell["path"], folder),
        name=cell["path"],
        person=cell["person"],
        label=canonical_emotion(cell["emotion"]),
        start_s=start_s,
        end_s=math.inf if end_s is None else end_s,
        neutral=neutral,
        transcript=_file(cell["transcript"], folder) if names_subtitles(cell["transcript"]) else cell["transcript"],
        track=_count(row, "face_track"),
        channel=_count(row, "audio_channel"),
        segments=_file(cell["segments_file"], folder) if cell["segments_file"] else None,
        tier=cell["segments_tier"] or None,
        columns=carried,
    )


def _count(row: Row, column: str) -> int | None:
    text = row.cells.get(column, "")
    match = re.fullmatch(r"0*([1-9]\d{0,3})([.,]0+)?", text)
    if text and not match:
        raise row.error(f"{column} '{text}' is not a whole number from 1")
    return int(match[1]) if match else None


def _refuse_near_names(rows: list[Row]) -> None:
    """'p01' and 'P01' may be one person or two. A wrong guess would put one person on both sides of a split."""
    spellings: dict[str, str] = {}
    for row in rows:
        name = _plain(row.cells.get("person", ""))
        earlier = spellings.setdefault(person_key(name), name)
        if earlier != name:
            raise row.error(f"person '{name}' differs from '{earlier}' only in case or zeros; use one spelling")
