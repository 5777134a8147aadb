"""Output folders in which a run replaces only what an earlier run wrote, and only one run works at a time."""

import hashlib
import itertools
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from semo_av.errors import InputError, UsageError
from semo_av.formats.storage import file_digest, read_document, write_document
from semo_av.paths import portable_name

LEDGER = ".semo-av.json"
FORMAT_VERSION = 1
_UNFINISHED = ""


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


def refuse_foreign(folder: Path, names: Iterable[str]) -> None:
    ours = _ledger(folder)["files"]
    for name in names:
        if name not in ours and (folder / name).exists():
            raise UsageError(f"{folder / name}: semo-av did not write this file; move it, or choose another folder")


@contextmanager
def rewriting(folder: Path, names: Collection[str], about: str = "", *, keep: bool = False) -> Iterator[list[str]]:
    """Clear the folder of our earlier files, let the block write ``names``, and record them.

    A file that the user has edited since is renamed rather than removed; with ``keep``, so is every file that was
    ``about`` something else. The block gets a note for each. A folder with some new files thus never holds stale ones.
    """
    refuse_foreign(folder, names)
    ledger, notes = _ledger(folder), []
    for name, digest in ledger["files"].items():
        if not (path := folder / Path(name).name).is_file():
            continue
        edited = digest not in (_UNFINISHED, file_digest(path))
        if edited or (keep and ledger["about"] != about):
            spares = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in itertools.count(1))
            spare = path.rename(next(spare for spare in spares if not spare.exists()))
            notes.append(f"{path} {'was edited' if edited else 'was about other inputs'}; it is kept as {spare.name}.")
        else:
            path.unlink()
    for abandoned in folder.glob(f".{'[0-9a-f]' * 32}.partial"):
        abandoned.unlink()
    _record(folder, about, dict.fromkeys(names, _UNFINISHED))
    yield notes
    _record(folder, about, {name: file_digest(folder / name) for name in names if (folder / name).is_file()})


def recording_folders(output: Path, recordings: Iterable[Path]) -> dict[Path, Path]:
    """A folder for each resolved path: its stem, with a mark of the whole path where another has that name."""
    stems = {path.resolve(): _stem(path) for path in recordings}
    counts = Counter(stem.casefold() for stem in stems.values())
    folders = {}
    for path, stem in stems.items():
        plain = output / stem
        free = not plain.exists() or _ledger(plain)["about"] == source_mark(path)
        folders[path] = plain if free and counts[stem.casefold()] == 1 else output / f"{stem}-{source_mark(path)[:8]}"
    return folders


def source_mark(*paths: Path) -> str:
    """Stands for the inputs in a ledger, without giving away where they are."""
    return hashlib.sha256(b"\0".join(sorted({bytes(path.resolve()) for path in paths}))).hexdigest()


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
