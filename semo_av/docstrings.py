"""The parts of a public docstring, so that an option that several functions share is described once."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_ARGUMENTS = re.compile(r"\n*^Args:\n((?: +.*\n?)+)", re.MULTILINE)
_WIDTH = 116


def described(thing: object) -> tuple[str, dict[str, str]]:
    """A docstring without its ``Args:`` section, and that section's text for each name."""
    text = inspect.getdoc(thing) or ""
    section = _ARGUMENTS.search(text)
    entries = re.findall(r"^(\w+): (.*(?:\n .*)*)", textwrap.dedent(section[1]) if section else "", re.MULTILINE)
    return _ARGUMENTS.sub("\n", text).strip(), {name: " ".join(words.split()) for name, words in entries}


def sharing_options_with(*others: Callable[..., Any]) -> Callable[[Function], Function]:
    """Complete a function's ``Args:`` from those of the others, so that `help` shows all of them."""

    def complete(function: Function) -> Function:
        prose, own = described(function)
        known = {name: words for other in reversed(others) for name, words in described(other)[1].items()} | own
        entries = (f"{name}: {known[name]}" for name in inspect.signature(function).parameters if name in known)
        lines = (textwrap.fill(entry, _WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 8) for entry in entries)
        function.__doc__ = "\n".join([prose, "", "Args:", *lines])
        return function

    return complete
