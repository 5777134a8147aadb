"""A study's list of recordings: who is in each, which part of it counts, and what else is known."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from semo_av.emotions import canonical_emotion
from semo_av.errors import InputError
from semo_av.formats.face_at import FacePlace, parse_places
from semo_av.formats.sheets import TIME_COLUMNS, Row, Sheet, open_sheet, parse_seconds
from semo_av.formats.transcripts import names_subtitles
from semo_av.paths import relative_path

_SUFFIXES = (".csv", ".tsv", ".txt")
_COLUMNS = {
    "path": ("file", "filename", "file_name", "filepath", "file_path"),
    "person": ("participant", "subject", "speaker", "person_id", "participant_id", "subject_id", "speaker_id"),
    "emotion": (),
    **TIME_COLUMNS,
    "neutral": (),
    "transcript": (),
    "face_track": (),
    "face_at": (),
    "voice_track": (),
    "speakers": (),
    "audio_track": (),
    "audio_channel": (),
    "segments_file": (),
    "segments_tier": (),
}
_ALSO_CARRIED = ("person", *TIME_COLUMNS, "voice_track", "speakers", "audio_track")
"""Under a heading that the results do not have, these stay in them too, where the user's scripts look for them."""
_IN_THE_RESULTS = re.compile(r"person|(start|end)[\W_]*(s|time)?\W*", re.IGNORECASE)
_TURNS_SUFFIXES = (".rttm", ".vtt")
_COUNT = re.compile(r"0*([1-9]\d{0,3})([.,]0+)?")
_NAMING_FILES = ("path", "neutral", "transcript", "segments_file", "speakers")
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
    joined: tuple[int, ...] = ()
    """Other face tracks that are the same person as `track`."""
    face_at: tuple[FacePlace, ...] = ()
    """Where and when the person's face is seen, which finds it whatever its number."""
    speaker: int | None = None
    """Which voice is the person's, from 1."""
    joined_speakers: tuple[int, ...] = ()
    """Other voices that are the same person as `speaker`."""
    speakers: int | Path | None = None
    """How many voices there are, or a file that says who speaks when."""
    audio_track: int | None = None
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What the user should know of how its manifest or folder was read. All the trials from there have the same."""


def is_manifest(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.is_dir()


def read_manifest(path: Path, root: Path | None = None) -> list[Trial]:
    """Paths in it are absolute, or relative to ``root``, which by default is the manifest's folder."""
    sheet = open_sheet(path, _COLUMNS, "path", sole=_COLUMNS)
    if not sheet.rows:
        raise InputError(f"{path}: the manifest has a header and no rows")
    _refuse_near_names(sheet.rows)
    unread = _users_own(sheet)
    notes = tuple(f"{path}: {note}" for note in _notes(sheet, unread))
    carried = {name: name for row in sheet.rows for name in row.cells if name not in _COLUMNS}
    for name, heading in sheet.headings.items():
        if name in _ALSO_CARRIED and not _IN_THE_RESULTS.fullmatch(heading):
            carried[name] = heading
    trials = []
    for number, row in enumerate(sheet.rows, 1):
        cells = {name: text if name in _NAMING_FILES else _plain(text) for name, text in row.cells.items()}
        given = {name: text for name, text in cells.items() if text not in NOT_GIVEN and name not in unread}
        columns = {heading: cells[name] for name, heading in carried.items() if name in cells}
        trial = trial_of(replace(row, cells=given), root or path.parent)
        trials.append(replace(trial, columns=columns, row=number, notes=notes))
    return trials


def parse_speakers(text: str, folder: Path = Path()) -> int | Path:
    """A count, or an RTTM or WebVTT file. Raises `ValueError` for anything else."""
    if text.casefold().endswith(_TURNS_SUFFIXES):
        return _file(text, folder)
    if match := _COUNT.fullmatch(text.strip()):
        return int(match[1])
    raise ValueError(f"speakers '{text}' is neither a whole number from 1 nor an .rttm or .vtt file")


def parse_tracks(text: str, column: str = "face_track") -> tuple[int, ...]:
    """Faces, or voices, that are one person. Raises `ValueError` for anything else.

    >>> parse_tracks("1 + 3")
    (1, 3)
    """
    matches = [_COUNT.fullmatch(part.strip()) for part in text.split("+")]
    if not all(matches):
        raise ValueError(f"{column} '{text}' is not a whole number from 1, nor several joined as in 1+3")
    return tuple(dict.fromkeys(int(match[1]) for match in matches if match))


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


def _users_own(sheet: Sheet) -> dict[str, str]:
    """The columns that have one of our names and plainly mean something else, with a note where that may surprise."""
    own, headings = {}, sheet.headings
    if "start" not in headings:
        own["duration"] = ""  # The recording's length.
        if headings.get("end", "").casefold().startswith("offset"):
            if "duration" in headings:
                cause = f"without an onset, '{headings['end']}' could be the start or the end; rename it to one of them"
                raise InputError(f"{sheet.rows[0].file}: {cause}")
            own["end"] = f"there is no onset, so the column '{headings['end']}' is not read as 'end'."
    elif all(row.cells.get("end", "") not in ("", *NOT_GIVEN) for row in sheet.rows):
        own["duration"] = ""
    for name in ("voice_track", "speakers", "audio_track"):
        for row in sheet.rows:
            text = row.cells.get(name, "")
            is_file = name == "speakers" and text.casefold().endswith(_TURNS_SUFFIXES)
            numbers = text.split("+") if name == "voice_track" else [text]
            if text not in ("", *NOT_GIVEN) and not is_file and not all(_COUNT.fullmatch(n.strip()) for n in numbers):
                kind = "a count or an .rttm or .vtt file" if name == "speakers" else "a whole number from 1"
                cause = f"'{text}' on line {row.line} is not {kind}"
                own.setdefault(name, f"the column '{headings[name]}' is only carried into the results: {cause}.")
    return own


def _notes(sheet: Sheet, unread: Mapping[str, str]) -> Iterator[str]:
    for name, heading in sheet.headings.items():
        if name in unread:
            yield from filter(None, [unread[name]])
        elif name == "duration":
            yield f"the column '{heading}' gives the length of each trial that has no end."
        elif name in sheet.aliases:
            yield f"the column '{heading}' is read as '{name}'."
    yield from sheet.notes


def trial_of(row: Row, folder: Path) -> Trial:
    """From cells under our own column names."""
    cell = dict.fromkeys(_COLUMNS, "") | row.cells
    if not cell["path"]:
        raise row.error("the path is empty")
    start_s, end_s = replace(row, cells=cell | {"start": cell["start"] or "0"}).span()
    if end_s is not None and end_s <= (start_s or 0):
        raise row.error(f"end ({cell['end'] or end_s}) must come after start ({cell['start'] or 0})")
    try:
        neutral = parse_neutral(cell["neutral"], folder) if cell["neutral"] else None
        tracks = parse_tracks(cell["face_track"]) if cell["face_track"] else ()
        voices = parse_tracks(cell["voice_track"], "voice_track") if cell["voice_track"] else ()
        face_at = parse_places(cell["face_at"])
    except ValueError as error:
        raise row.error(str(error)) from error
    return Trial(
        path=_file(cell["path"], folder),
        name=cell["path"],
        person=cell["person"],
        label=canonical_emotion(cell["emotion"]),
        start_s=start_s or 0.0,
        end_s=math.inf if end_s is None else end_s,
        neutral=neutral,
        transcript=_file(cell["transcript"], folder) if names_subtitles(cell["transcript"]) else cell["transcript"],
        track=tracks[0] if tracks else None,
        joined=tracks[1:],
        face_at=face_at,
        speaker=voices[0] if voices else None,
        joined_speakers=voices[1:],
        speakers=parse_speakers(cell["speakers"], folder) if cell["speakers"] else None,
        audio_track=_count(row, "audio_track"),
        channel=_count(row, "audio_channel"),
        segments=_file(cell["segments_file"], folder) if cell["segments_file"] else None,
        tier=cell["segments_tier"] or None,
    )


def _count(row: Row, column: str) -> int | None:
    text = row.cells.get(column, "")
    match = _COUNT.fullmatch(text)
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
