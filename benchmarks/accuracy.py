"""Rebuild the tables of docs/accuracy.md: python -m benchmarks.accuracy DATA [SECTION...]

It needs the `opensmile` extra. Each table is written as soon as it is known.
"""

import argparse
import re
from pathlib import Path

from benchmarks.accuracy_formats import formats
from benchmarks.accuracy_sections import faces, mixtures, trained, transfer, unseen, video
from benchmarks.accuracy_unbalanced import unbalanced
from scripts.corpus_listings import ROOT
from semo_av.storage import write_text

PAGE = ROOT / "docs" / "accuracy.md"
SECTIONS = {one.__name__: one for one in (trained, unseen, transfer, video, faces, unbalanced, formats, mixtures)}


def fill(name: str, table: str) -> None:
    block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    write_text(PAGE, block.sub(lambda found: f"{found[1]}{table}\n{found[2]}", PAGE.read_text(encoding="utf-8")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("sections", nargs="*", help=f"by default all: {', '.join(SECTIONS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    for name in arguments.sections or SECTIONS:
        fill(name, table := SECTIONS[name](arguments.data))
        print(f"{name}\n\n{table}\n", flush=True)
