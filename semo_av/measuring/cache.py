"""Measurements on disk, private to the user and bounded in size.

    measurements-1/
        content/HASH/ENTRY.npz   all that was measured in one recording, whatever the settings and versions
        paths/HASH.json          which contents a path has held, so that a large file is hashed only once
        written                  a byte for each 64 kB written since the size was last checked

Every file appears whole or not at all, and any may vanish at any moment, so runs share the cache without locks.
"""

import contextlib
import hashlib
import json
import math
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from semo_av.errors import InputError, UsageError
from semo_av.formats.storage import file_digest, whole_file
from semo_av.media.discovery import check_readable, sequence_pictures

FORMAT_VERSION = 1
DEFAULT_LIMIT_GB = 5.0

_TALLY_UNIT = 64_000
_SETTLED_NS = 3_000_000_000
"""Some file systems keep times to two seconds, so a file this fresh could change again with no sign of it."""


class Hashed(NamedTuple):
    """A recording as it was when it was hashed."""

    path: Path
    content_hash: str
    stamp: str

    def check_unchanged(self) -> None:
        if _stamp(_files(self.path))[0] != self.stamp:
            raise InputError(f"{self.path}: it changed while it was being measured; is it still being written?")


class Usage(NamedTuple):
    recordings: int
    size_bytes: int


class Cache:
    def __init__(self, *, enabled: bool = True) -> None:
        """A cache that is not enabled holds nothing and writes nothing."""
        base = os.environ.get("SEMO_AV_CACHE") or platformdirs.user_cache_dir("semo-av", appauthor=False)
        # The variable may name a folder that holds other things; we write and remove only within our own.
        self.folder = Path(base).expanduser().absolute() / f"measurements-{FORMAT_VERSION}"
        self.limit_bytes = _limit_bytes()
        self.enabled = enabled
        self.failure: str | None = None
        """Why something could not be stored. Measuring goes on without it. It goes into results, so it has no path."""

    def identify(self, path: Path) -> Hashed:
        """Hash a recording, unless its size, times and inode are as they were when it was last hashed."""
        check_readable(path)
        files, record = _files(path), self._record(path)
        stamp, is_settled = _stamp(files)
        if record["stamp"] == stamp:
            return Hashed(path, record["hashes"][-1], stamp)
        content_hash = _hash(files)
        hashes = [*(earlier for earlier in record["hashes"] if earlier != content_hash), content_hash]
        folders = [_path_key(folder) for folder in path.absolute().parents]
        if (new := {"stamp": stamp if is_settled else None, "hashes": hashes, "folders": folders}) != record:
            self._write(self._record_path(path), json.dumps(new).encode())
        return Hashed(path, content_hash, stamp)

    def has_seen(self, path: Path) -> bool:
        return self.enabled and os.path.exists(self._record_path(path))  # noqa: PTH110 (this never raises)

    def holds(self, source: Hashed, entry: str) -> bool:
        return self.enabled and os.path.exists(self._entry_path(source, entry))  # noqa: PTH110 (this never raises)

    def load(self, source: Hashed, entry: str) -> bytes | None:
        path = self._entry_path(source, entry)
        packed = self._read(path)
        if packed is not None:
            with contextlib.suppress(OSError):
                os.utime(path.parent)
        return packed

    def store(self, source: Hashed, entry: str, packed: bytes) -> None:
        self._write(self._entry_path(source, entry), packed)

    def usage(self) -> Usage:
        sizes = [size for _, size, _ in self._contents()]
        return Usage(len(sizes), sum(sizes))

    def forget(self, path: Path) -> int:
        """Remove all that was measured at a path, though the file has since changed or gone. Count the recordings."""
        files = _files(path) if path.is_file() or path.is_dir() else []
        return self._forget(self._record_path(path), *([_hash(files)] if files else []))

    def forget_below(self, folder: Path) -> int:
        """Remove all that was measured inside a folder, even in files that are no longer there."""
        key, records = _path_key(folder), list(self.folder.glob("paths/*.json"))
        return sum(self._forget(file) for file in records if key in _parse_record(self._read(file)).get("folders", ()))

    def clear(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def trim(self) -> None:
        """Remove the recordings used least recently. The folder is scanned only after a good deal was written."""
        tally = self.folder / "written"
        with contextlib.suppress(OSError):  # Another run may be trimming too.
            if not self.enabled or tally.stat().st_size * _TALLY_UNIT < self.limit_bytes / 20:
                return
            tally.unlink()
            room = self.limit_bytes * 19 / 20
            for _, size, folder in sorted(self._contents(), reverse=True):
                room -= size
                if room < 0:
                    shutil.rmtree(folder, ignore_errors=True)
            held = {folder.name for folder in self.folder.glob("content/*")}
            for file in self.folder.glob("paths/*.json"):
                if held.isdisjoint(_parse_record(self._read(file))["hashes"]):
                    file.unlink()

    def _forget(self, record_path: Path, *more_hashes: str) -> int:
        hashes = {*_parse_record(self._read(record_path))["hashes"], *more_hashes}
        folders = [folder for name in hashes if (folder := self.folder / "content" / name).exists()]
        for folder in folders:
            shutil.rmtree(folder)
        record_path.unlink(missing_ok=True)
        return len(folders)

    def _contents(self) -> Iterator[tuple[float, int, Path]]:
        for folder in self.folder.glob("content/*"):
            with contextlib.suppress(OSError):
                yield folder.stat().st_mtime, sum(file.stat().st_size for file in folder.iterdir()), folder

    def _entry_path(self, source: Hashed, entry: str) -> Path:
        return self.folder / "content" / source.content_hash / entry

    def _record_path(self, path: Path) -> Path:
        return self.folder / "paths" / f"{_path_key(path)}.json"

    def _record(self, path: Path) -> dict[str, Any]:
        return _parse_record(self._read(self._record_path(path)))

    def _read(self, path: Path) -> bytes | None:
        """What `_write` wrote, or `None` if it is absent or damaged."""
        try:
            stored = path.read_bytes() if self.enabled else b""
        except OSError:
            return None
        content, digest = stored[:-32], stored[-32:]
        return content if hashlib.sha256(content).digest() == digest else None

    def _write(self, path: Path, content: bytes) -> None:
        if not self.enabled:
            return
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with whole_file(path) as partial:
                partial.touch(mode=0o600)
                partial.write_bytes(content + hashlib.sha256(content).digest())
            with (self.folder / "written").open("ab") as tally:
                tally.write(b"." * math.ceil(len(content) / _TALLY_UNIT))
        except FileNotFoundError:  # Another run has just trimmed or cleared this folder.
            pass
        except OSError as error:
            self.failure = f"measurements were not cached: {error.strerror}; 'semo-av cache info' names the folder"


def _limit_bytes() -> float:
    text = os.environ.get("SEMO_AV_CACHE_GB") or DEFAULT_LIMIT_GB
    with contextlib.suppress(ValueError):
        if float(text) > 0:
            return float(text) * 1e9
    raise UsageError(f"SEMO_AV_CACHE_GB must be a positive number of gigabytes, such as 2.5, not '{text}'")


def _path_key(path: Path) -> str:
    """Paths often name participants, so only their digests are stored."""
    return hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()[:32]


def _parse_record(content: bytes | None) -> dict[str, Any]:
    return json.loads(content) if content else {"stamp": None, "hashes": []}


def _files(path: Path) -> list[Path]:
    return sequence_pictures(path) if path.is_dir() else [path]


def _stamp(files: list[Path]) -> tuple[str, bool]:
    """A digest of what changes whenever the files do, and whether they are old enough for it to be trusted."""
    states = [file.stat() for file in files]
    facts = [(state.st_size, state.st_mtime_ns, state.st_ctime_ns, state.st_ino) for state in states]
    now_ns = time.time_ns()
    is_settled = all(abs(now_ns - changed_ns) > _SETTLED_NS for fact in facts for changed_ns in fact[1:3])
    return hashlib.sha256(repr(facts).encode()).hexdigest(), is_settled


def _hash(files: list[Path]) -> str:
    """The SHA-256 of a file; for a sequence, that of its pictures' digests in order."""
    digests = [file_digest(file) for file in files]
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()
