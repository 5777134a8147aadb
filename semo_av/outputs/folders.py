"""Output folders in which a run replaces only what an earlier run wrote, and only one run works at a time."""

import csv
import hashlib
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from semo_av.errors import InputError, UsageError
from semo_av.formats.storage import file_digest, read_document, write_document
from semo_av.paths import portable_name

LEDGER = ".semo-av.json"
FORMAT_VERSION = 1
_UNFINISHED = ""
_NEW, _OLD = ".semo-av-new.", ".semo-av-old."
_PARTIAL = re.compile(r"\.[0-9a-f]{32}\.partial")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system releases the lock of a run that is killed."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: the output must be a folder, and this is a file")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".semo-av.lock", thread_local=False).acquire(timeout=0)
    except Timeout as error:
        raise UsageError(f"{folder}: another run is writing here; wait for it, or choose another folder") from error
    with lock:
        yield


def is_foreign(path: Path) -> bool:
    return path.exists() and path.name not in _ledger(path.parent)["files"]


def refuse_foreign(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        if is_foreign(folder / name):
            raise UsageError(f"{folder / name}: semo-av did not write this file; move it, or choose another folder")


def refuse_held(folder: Path) -> None:
    """Find out before a long run, and not after it, that Windows will not let go of an earlier result."""
    for path in _earlier(folder):
        _move(path, path.with_name(_OLD + path.name))
        path.with_name(_OLD + path.name).rename(path)


class Replacement:
    """A folder's new files, which wait under other names until all of them are whole."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names: list[str] = []
        self.notes: list[str] = []
        """One for each earlier file that was kept under another name."""

    def __truediv__(self, name: str) -> Path:
        """Where to write the file that is to have this name."""
        refuse_foreign(self.folder, [name])
        self.names.append(name)
        return self.folder / (_NEW + name)


@contextmanager
def replacing(folder: Path, about: str = "", *, rows: str | None = None) -> Iterator[Replacement]:
    """Let the block write new files, and then put them in the place of all our earlier ones, or change nothing.

    A file that the user has edited since is renamed rather than removed. So are all of them where the table ``rows``
    was ``about`` other inputs, or has somebody whom the new one lacks.
    """
    _sweep(folder)
    new = Replacement(folder)
    try:
        yield new
        _commit(new, about, rows)
    except OSError as error:
        if isinstance(error.filename, str) and Path(error.filename).name.startswith(_NEW):
            meant = folder / Path(error.filename).name.removeprefix(_NEW)
            raise OSError(error.errno, error.strerror, str(meant)) from error
        raise
    finally:
        for name in new.names:
            (folder / (_NEW + name)).unlink(missing_ok=True)


def claim(folder: Path, names: Collection[str], about: str) -> None:
    """Make way for files that grow in place. A later run replaces them without a spare copy, also after a crash."""
    refuse_foreign(folder, names)
    _commit(Replacement(folder), about, None)
    _record(folder, about, dict.fromkeys(names, _UNFINISHED))


def _commit(new: Replacement, about: str, rows: str | None) -> None:
    folder, earlier = new.folder, _earlier(new.folder)
    written = {name: path for name in new.names if (path := folder / (_NEW + name)).is_file()}
    lost = _loss(folder, about, rows) if rows and earlier.get(folder / rows) else None
    aside = {}
    with ExitStack() as undo:
        for path, digest in earlier.items():
            cause = "was edited" if digest not in (_UNFINISHED, file_digest(path)) else lost
            spares = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in itertools.count(1))
            spare = next(spare for spare in spares if not spare.exists()) if cause else path.with_name(_OLD + path.name)
            _move(path, spare)
            undo.callback(spare.replace, path)
            aside[path] = spare, cause
        digests = {name: file_digest(path) for name, path in written.items()}
        for name, path in written.items():
            with suppress(KeyError, OSError):  # A file that its owner has made private stays so.
                path.chmod(aside[folder / name][0].stat().st_mode & 0o777 | 0o200)
        # The ledger comes first, so that after a crash no file of ours looks like somebody else's.
        if earlier:
            undo.callback(_record, folder, **{key: _ledger(folder)[key] for key in ("about", "files")})
        _record(folder, about, digests)
        for name, path in written.items():
            _move(path, folder / name)
            undo.callback((folder / name).replace, path)
        undo.pop_all()
    kept: dict[str, dict[str, str]] = {}
    for path, (spare, cause) in aside.items():
        if cause:
            kept.setdefault(cause, {})[path.name] = spare.name
        else:
            spare.unlink()
    for cause, spares_by_name in kept.items():
        (first, first_spare), *others = spares_by_name.items()
        likewise = f" So {'are' if others[1:] else 'is'} {', '.join(name for _, name in others)}." if others else ""
        new.notes.append(f"{folder / first} {cause}; it is kept as {first_spare}.{likewise}")


def _move(path: Path, target: Path) -> None:
    try:
        path.replace(target)
    except PermissionError as error:
        name = path.name.removeprefix(_NEW)
        cause = f"{error.strerror}. If it is open in another program, close it and run again; it is as it was"
        raise OSError(error.errno, cause, str(path.with_name(name))) from error


def _earlier(folder: Path) -> dict[Path, str]:
    """Our files that are still there, with their digests as we wrote them."""
    files = {folder / Path(name).name: digest for name, digest in _ledger(folder)["files"].items()}
    return {path: digest for path, digest in files.items() if path.is_file()}


def _sweep(folder: Path) -> None:
    """Clear up after a run that was killed. An earlier result that it had moved aside goes back, unless replaced."""
    for path in list(folder.iterdir()) if folder.is_dir() else ():
        if path.name.startswith(_OLD) and not (former := path.with_name(path.name.removeprefix(_OLD))).exists():
            path.rename(former)
        elif _is_temporary(path):
            path.unlink()


def _loss(folder: Path, about: str, table: str) -> str | None:
    """Why the earlier files hold something that the new ones do not, if they do."""
    if _ledger(folder)["about"] != about:
        return "was about other inputs"
    before, after = _people(folder / table), _people(folder / (_NEW + table))
    for person, rows in before.items():
        others = after.get(person, set())
        faces, other_faces = ({track for _, track, _ in some if track} for some in (rows, others))
        if len(others) < len(rows) or (other_faces and faces - other_faces):
            return "had people or trials that this run lacks"
    return None


def _people(table: Path) -> dict[tuple[str, str], set[tuple[str, str, str]]]:
    """For each recording and named person, a table's trials, faces and voices."""
    people: dict[tuple[str, str], set[tuple[str, str, str]]] = {}
    # A table that cannot be read was edited, and is kept for that.
    with suppress(OSError, csv.Error), table.open(encoding="utf-8", errors="replace", newline="") as stream:
        for row in csv.DictReader(stream):
            if row.get("status") != "error":
                who = people.setdefault((row.get("results", ""), row.get("person", "")), set())
                who.add((row.get("row", ""), row.get("track", ""), row.get("speaker", "")))
    return people


def recording_folders(output: Path, recordings: Iterable[Path]) -> dict[Path, Path]:
    """A folder for each resolved path: its stem, with a mark of the whole path where another has that name."""
    stems = {path.resolve(): _stem(path) for path in recordings}
    counts = Counter(stem.casefold() for stem in stems.values())
    folders = {}
    for path, stem in stems.items():
        plain = output / stem
        free = _is_unused(plain) or _ledger(plain)["about"] == source_mark(path)
        folders[path] = plain if free and counts[stem.casefold()] == 1 else output / f"{stem}-{source_mark(path)[:8]}"
    return folders


def source_mark(*paths: Path) -> str:
    """Stands for the inputs in a ledger, without giving away where they are."""
    return hashlib.sha256(b"\0".join(sorted({bytes(path.resolve()) for path in paths}))).hexdigest()


def _is_unused(folder: Path) -> bool:
    """A run that stopped before its first files were whole leaves a folder with nothing else."""
    return not folder.exists() or (folder.is_dir() and all(map(_is_temporary, folder.iterdir())))


def _is_temporary(path: Path) -> bool:
    return path.name.startswith((_NEW, _OLD)) or bool(_PARTIAL.fullmatch(path.name))


def _stem(path: Path) -> str:
    """A folder's name that is good on every system, since results are passed around."""
    stem = unicodedata.normalize("NFC", path.resolve().name if path.is_dir() else path.stem)
    # A dot could make the folder's name that of a table beside it.
    return portable_name(stem.replace(".", "_")[:60]) or "recording"


def _ledger(folder: Path) -> dict[str, Any]:
    path = folder / LEDGER
    ledger = read_document(path, "output ledger", FORMAT_VERSION) if path.is_file() else {"about": None, "files": {}}
    if "about" not in ledger or not isinstance(ledger.get("files"), dict):
        raise InputError(f"{path}: the list of this folder's results is damaged; choose another folder")
    return ledger


def _record(folder: Path, about: str, files: dict[str, str]) -> None:
    write_document(folder / LEDGER, "output ledger", FORMAT_VERSION, {"about": about, "files": files})
