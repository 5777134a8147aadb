"""Errors that a user can act on. The command line prints these without a traceback."""

import difflib
from collections.abc import Iterable

_NEAR = 0.72
_MOST_LISTED = 12


class SemoError(Exception):
    """Something that the user can mend. The message names the file, where there is one, and the cause."""


class InputError(SemoError):
    """A recording, manifest, model or baseline that cannot be used."""


class RuleError(SemoError):
    """Mistakes in a rule set, each on a line of its own as ``file:line: cause``."""


class UsageError(SemoError):
    """An option or argument that makes no sense."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Say that a name is unknown, and give a valid one that is near it, or else all of them if they are few.

    >>> unknown("cue", "brow_hieght", ["brow_height", "eye_opening"])
    "unknown cue 'brow_hieght'; did you mean 'brow_height'?"
    >>> unknown("export", "excel", ["elan", "vtt"])
    "unknown export 'excel' (known: elan, vtt)."
    """
    names, typed = {str(one).casefold(): str(one) for one in valid}, name.casefold()
    near = difflib.get_close_matches(typed, names, n=1, cutoff=_NEAR)
    near += [one for one in names if len(typed) > 3 and one.startswith(typed)]
    if near:
        return f"unknown {kind} '{name}'; did you mean '{names[near[0]]}'?"
    listed = f" (known: {', '.join(sorted(names.values()))})" if 0 < len(names) <= _MOST_LISTED else ""
    return f"unknown {kind} '{name}'{listed}."


def missing_extra(use: str, extra: str) -> UsageError:
    """The command installs from the project's folder: on PyPI its name may be someone else's."""
    return UsageError(f'{use} needs the {extra} extra. In the semo-av folder, run: pip install ".[{extra}]"')
