"""Names and paths as they go into results, which are moved between systems and shared."""

import itertools
import os
import re
from pathlib import Path, PureWindowsPath

_HOME = "~/"


def relative_path(path: Path, folder: Path) -> str:
    """From ``folder``, with forward slashes. On another drive it has to stay absolute."""
    return Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()


def link_to(path: Path, folder: Path) -> str:
    """How a file in ``folder`` names another. The way into the home folder spells the user's name, so it is ``~``."""
    home = Path(os.path.expanduser(_HOME)).resolve()  # noqa: PTH111  # Unlike Path's, it never raises.
    path, folder = path.resolve(), folder.resolve()
    if path.is_relative_to(home) and not folder.is_relative_to(home):
        return _HOME + path.relative_to(home).as_posix()
    return relative_path(path, folder)


def follow_link(link: str, folder: Path) -> Path:
    """Where `link_to`'s text, or an absolute path, leads."""
    return Path(link).expanduser() if link.startswith(_HOME) else Path(os.path.normpath(folder / link))


def short_name(name: str | os.PathLike[str]) -> str:
    """A name as it was given, but of an absolute path only the last part."""
    return Path(name).name if Path(name).is_absolute() else os.fspath(name)


def portable_name(name: str) -> str:
    """A file's name that every system allows.

    >>> portable_name("take: 2?"), portable_name("con.wav")
    ('take_ 2_', 'con_.wav')
    """
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', "_", name).strip(". ")
    stem, dot, suffixes = name.partition(".")
    return f"{stem}_{dot}{suffixes}" if PureWindowsPath(name).is_reserved() else name


def unused(path: Path) -> Path:
    """The path or, where that is taken, the first of NAME-2, NAME-3 and so on that is free."""
    spares = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(free for free in itertools.chain([path], spares) if not free.exists())
