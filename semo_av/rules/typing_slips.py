"""Naming the slip behind a YAML error. The parser reports where it gave up, which is often lines later."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import yaml

MISSING_DASH = "each rule or unit begins with a dash and a space: write '- id:'"

_MOST_TRIALS = 20
_ODD_SPACE = "\t\u00a0\u2000-\u200b\u202f\u3000\ufeff"
_QUOTED_OR_COMMENT = re.compile(r"""(?<!\w)"[^"]*"|(?<!\w)'[^']*'|(?<!\S)#.*""")
_MISPLACED_SPACE = re.compile(rf"(?:^[ -]*|:)([{_ODD_SPACE}])")
_TIGHT_COLON = re.compile(r"(?:^[ -]*|[{,] *)([^\W\d][\w -]*):(?=[^\s/\\,}])")
_BARE_ID = re.compile(r"( *)-?(id *:.*)", re.IGNORECASE)
_NO_COLON = re.compile(r"( *(?:- +)?)\w[^:{]*(?:{.*)?")
_UNLISTED = re.compile(r"( +)-?\w[\w ]*: +{.*}")
_KEY_AND_VALUE = re.compile(r"([ -]*([\w -]+): +)(\S.*)")
_BRACKETS = {"{": "}", "[": "]"}


class Repair(NamedTuple):
    cause: str
    line: str
    """The line as it was probably meant."""


def spacing_slip(line: str) -> Repair | None:
    """A wrong or missing space. It may leave valid YAML that means something else."""
    bare = _QUOTED_OR_COMMENT.sub(lambda match: "." * len(match[0]), line)
    if found := _MISPLACED_SPACE.search(bare):
        name = "tab" if found[1] == "\t" else unicodedata.name(found[1]).lower()
        cause = f"this line has a {name} at column {found.start(1) + 1}; type ordinary spaces in its place"
        return Repair(cause, re.sub(f"[{_ODD_SPACE}]", " ", line.expandtabs(2)))
    if found := _TIGHT_COLON.search(bare):
        return Repair(f"a space is missing after '{found[1]}:'", f"{line[: found.end()]} {line[found.end() :]}")
    return None


def syntax_slip(lines: Sequence[str], error: yaml.MarkedYAMLError) -> tuple[int, str]:
    """The line, from 1, and the cause: the nearest slip whose repair takes the parser past its error."""
    stopped = min(_line(error), len(lines) - 1)
    slips = ((at, repair) for at in range(stopped, -1, -1) for repair in _repairs(lines[at]))
    for at, repair in islice(slips, _MOST_TRIALS):
        left = _first_error([*lines[:at], repair.line, *lines[at + 1 :]])
        # Mending one of several bad spaces may only bring out the next.
        if left is None or _line(left) > stopped or (repair == spacing_slip(lines[at]) and _differ(left, error, at)):
            return at + 1, repair.cause
    return stopped + 1, f"{error.problem}; check that this line and the one above it are indented as their neighbours"


def _repairs(line: str) -> Iterator[Repair]:
    if spacing := spacing_slip(line):
        yield spacing
    if found := _BARE_ID.fullmatch(line):
        yield from (Repair(MISSING_DASH, f"{indent}- {found[2]}") for indent in (found[1], found[1][2:]))
    bare = _QUOTED_OR_COMMENT.sub("", line)
    if found := _NO_COLON.fullmatch(bare.rstrip()):
        cause = "a colon is missing after the name on this line"
        yield from (Repair(cause, f"{found[1]}name:{value}") for value in ("", " value"))
    if found := _UNLISTED.match(bare):
        cause = "this line is in a list, so it begins with a dash and a space"
        yield from (Repair(cause, f"{indent}- name: value") for indent in (found[1], found[1][2:]))
    if quote := re.search(r"""(?:^|[\s\[{,])(["'])""", bare):
        text = line.rstrip("]} ")
        yield Repair(f"the quote {quote[1]} on this line is never closed", text + quote[1] + line[len(text) :])
    for opening, closing in _BRACKETS.items():
        if (unclosed := bare.count(opening) - bare.count(closing)) > 0:
            yield Repair(f"the '{opening}' on this line is never closed", bare + closing * unclosed)
        elif unclosed:
            yield Repair(f"the '{closing}' on this line closes nothing", bare.replace(closing, "", 1))
    if (found := _KEY_AND_VALUE.fullmatch(line)) and (": " in found[3] or found[3][0] in "*@%`"):
        grouping = found[2].casefold() in ("when", "all", "any", "and", "or", "not")
        advice = "put each condition on a line of its own, indented" if grouping else "put the text in quotes"
        yield Repair(f"after '{found[2]}:', {advice}", f"{found[1]}text")


def _first_error(lines: Sequence[str]) -> yaml.MarkedYAMLError | None:
    try:
        for _ in yaml.parse("\n".join(lines), yaml.CBaseLoader):
            pass
    except yaml.MarkedYAMLError as error:
        return error
    except yaml.YAMLError:
        return None
    return None


def _line(error: yaml.MarkedYAMLError) -> int:
    return error.problem_mark.line if error.problem_mark else 0


def _differ(left: yaml.MarkedYAMLError, error: yaml.MarkedYAMLError, at: int) -> bool:
    return at == _line(error) or (_line(left), left.problem) != (_line(error), error.problem)
