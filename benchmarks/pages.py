"""Filling the marked tables of a manual page from the command line."""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from semo_av.formats.storage import write_text


def markdown(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [head, ["---"] * len(head), *rows])


def fill(page: Path, name: str, table: str) -> None:
    """Put the table between ``<!-- name -->`` and the next ``<!-- end -->``."""
    block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    write_text(page, block.sub(lambda found: f"{found[1]}{table}\n{found[2]}", page.read_text(encoding="utf-8")))


def rebuild(page: Path, sections: Sequence[Callable[[Path], str]], description: str | None) -> None:
    """Each section takes the folder of corpora, and its table is written as soon as it is known."""
    named = {section.__name__: section for section in sections}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("sections", nargs="*", help=f"by default all: {', '.join(named)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(named):
        parser.error(f"no such section: {', '.join(unknown)}")
    for name in arguments.sections or named:
        fill(page, name, table := named[name](arguments.data))
        print(f"{name}\n\n{table}\n", flush=True)
