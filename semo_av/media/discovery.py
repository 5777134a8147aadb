"""Which files and folders are recordings. Names alone decide: nothing is decoded here."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from semo_av.errors import InputError

PHONE_PICTURE_SUFFIXES = frozenset({".avif", ".heic", ".heif", ".hif"})
PICTURE_SUFFIXES = PHONE_PICTURE_SUFFIXES.union(
    {".bmp", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)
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

_OTHER_MEDIA = frozenset(
    {".arw", ".cr2", ".cr3", ".dng", ".gif", ".jp2", ".jxl", ".nef", ".orf", ".pbm", ".psd", ".raf", ".rw2", ".tga"}
    | {".3g2", ".asf", ".divx", ".f4v", ".h264", ".h265", ".hevc", ".m2t", ".m2v", ".mjpeg", ".mod", ".qt", ".rm"}
    | {".rmvb", ".y4m", ".3ga", ".aifc", ".ape", ".ds2", ".dss", ".m4b", ".mp2", ".pcm", ".spx", ".weba", ".wv"}
)
"""What looks like a recording, and is not taken from a folder."""
_MOST_NAMED = 3
_NUMBERED = re.compile(r"(.*?)(\d+)(\D*)", re.DOTALL)
_FRAMES_PER_STRAY = 3
_SYSTEM_NAMES = (".", "__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir", "#recycle")
"""How the names of hidden files, wastebaskets and a file server's thumbnails begin."""


def find_recordings(path: Path, note: Callable[[str], None] = lambda text: None) -> list[Path]:
    """A file or a sequence gives itself; another folder gives the recordings in and below it, in natural order.

    ``note`` is told of the files that look like recordings and are left out.
    """
    if not path.is_dir():
        return [path]
    skipped: list[Path] = []
    found = list(_search(path, set(), skipped))
    names = ", ".join(file.relative_to(path).as_posix() for file in skipped[:_MOST_NAMED]) + "…" * bool(
        skipped[_MOST_NAMED:]
    )
    count = (
        "1 file that looks like media was" if len(skipped) == 1 else f"{len(skipped)} files that look like media were"
    )
    left_out = f"{count} skipped ({names}); give such a file by its name, or convert it."
    if not found:
        raise InputError(f"{path}: the folder holds no video, sound or picture file" + f". {left_out}" * bool(skipped))
    if skipped:
        note(f"{path}: {left_out}")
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


def _search(folder: Path, visited: set[Path], skipped: list[Path]) -> Iterator[Path]:
    if folder.resolve() in visited:  # Links may form a loop.
        return
    visited.add(folder.resolve())
    if is_session(folder):
        yield folder
        return
    frames = set(sequence_pictures(folder))
    if frames:
        yield folder
    for entry in _entries(folder):
        if entry.is_dir():
            try:
                yield from _search(entry, visited, skipped)
            except InputError:  # A folder that cannot be listed fails by itself, when it is measured.
                yield entry
        elif entry.suffix.lower() in _OTHER_MEDIA or (frames and is_picture(entry) and entry not in frames):
            skipped.append(entry)
        elif entry.suffix.lower() in MEDIA_SUFFIXES and entry not in frames and not _is_ours(entry):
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
