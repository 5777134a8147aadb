"""Rebuild the tables of docs/methods/performance.md: python -m benchmarks.speed DATA --peers PYTHON [ROW...]

Each row is saved as soon as it is known, so rows can be rerun one by one. Leave the machine otherwise idle.
"""

import argparse
import compileall
import json
import sys
from pathlib import Path

from benchmarks.pages import fill, markdown
from benchmarks.speed_commands import commands
from benchmarks.speed_rows import clips, cold, gallery, hour, minute, mixture, other, sampling, sound, stills
from benchmarks.stopwatch import ROOT
from semo_av.formats.storage import write_text

PAGE = ROOT / "docs" / "methods" / "performance.md"
RESULTS = ROOT / "benchmarks" / "speed_results.json"
TABLES = {
    "comparisons": (
        "Work | semo-av | Beside it | Ratio",
        (minute, other, clips, stills, sound, cold, hour, gallery, mixture),
    ),
    "sampling": ("Sampling | Voice | Face | Fused", (sampling,)),
    "commands": ("Command | Small | Ten times as large", (commands,)),
}
ROWS = {row.__name__: row for _, rows in TABLES.values() for row in rows}


def write_page(results: dict[str, list[list[str]]]) -> None:
    for name, (head, rows) in TABLES.items():
        fill(
            PAGE, name, markdown(head.split(" | "), (cells for row in rows for cells in results.get(row.__name__, ())))
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("rows", nargs="*", help=f"by default all: {', '.join(ROWS)}")
    parser.add_argument("--peers", type=Path, default=Path(sys.executable), help="a Python with fer and opensmile")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    compileall.compile_dir(ROOT / "semo_av", quiet=1)  # As installing it does, and as it did for the peers.
    for name in arguments.rows or ROWS:
        rows = list(ROWS[name](arguments.data.resolve(), arguments.peers.absolute()))
        results = (json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}) | {name: rows}
        write_text(RESULTS, json.dumps(results, indent=1, ensure_ascii=False) + "\n")
        write_page(results)
        print(*(" | ".join(cells) for cells in rows), sep="\n", flush=True)


if __name__ == "__main__":
    main()
