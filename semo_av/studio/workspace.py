"""The folder that the studio was given. Every path that a page names passes through here."""

import re
from pathlib import Path

from semo_av.errors import InputError, UsageError
from semo_av.paths import portable_name

_LONGEST_NAME_BYTES = 150


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def path(self, name: str | Path) -> Path:
        """The path with its links followed, provided that it lies inside the folder."""
        # A network or drive path is turned away by its form, because resolving it would already reach out.
        path = self.root / name
        if "\0" in str(path) or path.anchor != self.root.anchor or not self.holds(path):
            raise UsageError(f"{name}: it is outside the studio's folder")
        return path.resolve()

    def holds(self, path: Path) -> bool:
        try:
            return path.resolve().is_relative_to(self.root)
        except RuntimeError as error:
            raise InputError(f"{path}: its links form a loop") from error

    def name(self, path: Path) -> str:
        """How pages name a path inside the folder."""
        return path.relative_to(self.root).as_posix()


def plain_name(name: str) -> str:
    """One file name that is good on every system, from whatever the user gave."""
    plain = portable_name(re.split(r"[/\\]", name)[-1])
    if not plain or len(plain.encode()) > _LONGEST_NAME_BYTES:
        raise UsageError(f"'{name}' cannot name a file; use 1 to {_LONGEST_NAME_BYTES} letters")
    return plain
