"""Which files and folders are recordings. Names alone decide: nothing is decoded here."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from semo_av.errors import InputError

PICTURE_SUFFIXES = frozenset({".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"})
VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".dv", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv"}
    | {".ts", ".vob", ".webm", ".wmv"}
)
AUDIO_SUFFIXES = frozenset(
    {".aac", ".ac3", ".aif", ".aiff", ".amr", ".au", ".caf", ".flac", ".m4a", ".mka", ".mp3", ".oga", ".ogg", ".opus"}
    | {".sph", ".w64", ".wav", ".wma"}
)
MEDIA_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES | AUDIO_SUFFIXES
SESSION_MEASUREMENTS = "measurements.semo"

_NUMBERED = re.compile(r"(.*?)(\d+)(\D*)", re.DOTALL)
_FRAMES_PER_STRAY = 3
_SYSTEM_NAMES = (".", "__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir", "#recycle")
"""How the names of hidden files, wastebaskets and a file server's thumbnails begin."""


def find_recordings(path: Path) -> list[Path]:
    """A file or a sequence gives itself; another folder gives the recordings in and below it, in natural order."""
    if not path.is_dir():
        return [path]
    found = list(_search(path, set()))
    if not found:
        raise InputError(f"{path}: the folder holds no video, sound or picture file")
    return found


def sequence_pictures(folder: Path) -> list[Path]:
    """The folder's numbered frames of one name, in order; empty where it is not a sequence.

    A cover or thumbnail among many frames is a stray. Pictures of several names are stills.
    """
    pictures = [entry for entry in _entries(folder) if is_picture(entry)]
    numbered = {picture: match for picture in pictures if (match := _NUMBERED.fullmatch(picture.stem.casefold()))}
    names = {match.group(1, 3) for match in numbered.values()}
    strays = len(pictures) - len(numbered)
    return list(numbered) if len(names) == 1 and len(numbered) >= max(2, _FRAMES_PER_STRAY * strays) else []


def check_readable(path: Path) -> None:
    """Refuse what is plainly no recording. A pipe or a device would block for ever."""
    try:
        status = path.stat()
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from error
    if stat.S_ISDIR(status.st_mode):
        if not sequence_pictures(path):
            raise InputError(f"{path}: the folder is not one sequence of numbered pictures")
    elif not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path}: not a regular file")
    elif not status.st_size:
        raise InputError(f"{path}: the file is empty")


def is_session(path: Path) -> bool:
    """Whether this is a live session's folder, whose kept measurements stand for a recording."""
    return os.path.isfile(path / SESSION_MEASUREMENTS)  # noqa: PTH113  # Unlike Path's, it never raises.


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and not path.is_dir()


def _search(folder: Path, visited: set[Path]) -> Iterator[Path]:
    if folder.resolve() in visited:  # Links may form a loop.
        return
    visited.add(folder.resolve())
    if is_session(folder):
        yield folder
        return
    is_sequence = bool(sequence_pictures(folder))
    if is_sequence:
        yield folder
    for entry in _entries(folder):
        if entry.is_dir():
            try:
                yield from _search(entry, visited)
            except InputError:  # A folder that cannot be listed fails by itself, when it is measured.
                yield entry
        elif entry.suffix.lower() in MEDIA_SUFFIXES and not (is_sequence and is_picture(entry)) and not _is_ours(entry):
            yield entry


def _is_ours(file: Path) -> bool:
    return file.name.startswith("overlay.") and file.with_name("analysis.json").exists()


def _entries(folder: Path) -> list[Path]:
    try:
        entries = [entry for entry in folder.iterdir() if not entry.name.lower().startswith(_SYSTEM_NAMES)]
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    return sorted(entries, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
