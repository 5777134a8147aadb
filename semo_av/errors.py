"""Errors that a user can act on. The command line prints these without a traceback."""

import difflib
from collections.abc import Iterable


class SemoError(Exception):
    """Something that the user can mend. The message names the file, where there is one, and the cause."""


class InputError(SemoError):
    """A recording, manifest, model or baseline that cannot be used."""


class RuleError(SemoError):
    """Mistakes in a rule set, each on a line of its own as ``file:line: cause``."""


class UsageError(SemoError):
    """An option or argument that makes no sense."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Say that a name is unknown, and give the nearest valid one.

    >>> unknown("cue", "brow_hieght", ["brow_height", "eye_opening"])
    "unknown cue 'brow_hieght'; did you mean 'brow_height'?"
    """
    nearest = difflib.get_close_matches(name, list(valid), n=1, cutoff=0)
    return f"unknown {kind} '{name}'" + (f"; did you mean '{nearest[0]}'?" if nearest else "")


def missing_extra(use: str, extra: str) -> UsageError:
    """The command installs from the project's folder: on PyPI its name may be someone else's."""
    return UsageError(f'{use} needs the {extra} extra. In the semo-av folder, run: pip install ".[{extra}]"')
