"""What the commands show: results on standard output, progress and warnings on standard error."""

import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from semo_av.analysis.case_result import CaseResult

_MOST_LINES = 12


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
    """The verdict in a line, and unless ``brief`` the first stretches of one emotion under it."""
    from semo_av.outputs.stretches import stretches_of
    from semo_av.outputs.wording import clock, heading, who_in

    table = result.segments
    lines = [f"{', '.join(filter(None, [result.case.trial.name, *who_in(result)]))}: {heading(result)}"]
    stretches = [] if brief else stretches_of(table)
    for stretch in stretches[:_MOST_LINES]:
        why = table["why"][stretch.segments][stretch.weights.argmax()]
        remark = "; ".join(filter(None, ["" if stretch.certain else "uncertain", why]))
        judged = f"{stretch.emotion:<10}{stretch.confidence:4.0%}  {remark}" if stretch.emotion else "-"
        lines.append(f"  {clock(stretch.start_s)} - {clock(stretch.end_s)}  {judged}".rstrip())
    if stretches[_MOST_LINES:]:
        lines.append(f"  and {len(table['emotion']) - stretches[_MOST_LINES].segments.start} more in segments.csv")
    show("\n".join(lines))


def printable(text: str) -> str:
    """A name may hold escape codes, which a terminal would obey."""
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)
