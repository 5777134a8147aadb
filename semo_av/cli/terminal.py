"""What the commands show: results on standard output, progress and warnings on standard error."""

import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from semo_av.analysis.result import CaseResult

_MOST_SEGMENTS = 12


def show(text: str) -> None:
    _write(text, sys.stdout)


def warn(text: str) -> None:
    _write(text, sys.stderr)


def _write(text: str, stream: TextIO) -> None:
    """A reader that goes away, as ``head`` does, must not cost the run its files."""
    try:
        print(printable(text), file=stream, flush=True)
    except OSError:  # Windows calls that an invalid argument, not a broken pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_timeline(result: "CaseResult", *, brief: bool) -> None:
    """The verdict in a line, and unless ``brief`` the first segments under it."""
    from semo_av.outputs.wording import clock

    row = {name: values[0] for name, values in result.summary.items()}
    who = [row["path"], row["person"], f"face {result.case.track}" if result.case.track else None]
    if row["status"] == "ok":
        sides = ", ".join(f"{side} {row[f'{side}_emotion']}" for side in ("voice", "face") if row[f"{side}_emotion"])
        verdict = f"{row['emotion']} {row['confidence']:.0%} ({sides})"
    else:
        verdict = row["status"]
    lines = [f"{', '.join(filter(None, who))}: {verdict}"]
    if not brief:
        table = result.segments
        for index, emotion in enumerate(table["emotion"][:_MOST_SEGMENTS]):
            span = f"{clock(table['start_s'][index])} - {clock(table['end_s'][index])}"
            judged = f"{emotion:<10}{table['confidence'][index]:4.0%}  {table['why'][index] or ''}" if emotion else "-"
            lines.append(f"  {span}  {judged}".rstrip())
        if (more := len(table["emotion"]) - _MOST_SEGMENTS) > 0:
            lines.append(f"  and {more} more in segments.csv")
    show("\n".join(lines))


def printable(text: str) -> str:
    """A name may hold escape codes, which a terminal would obey."""
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)
