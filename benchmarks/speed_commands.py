"""The time of every other command, on a small input and on ten times as much."""

import sys
import tempfile
from pathlib import Path

from benchmarks.speed_rows import Rows
from benchmarks.stopwatch import ROOT, SEMO_AV, run

_DEMO = ROOT / "examples" / "demo.mp4"
_FIXED = (
    "--help",
    "rules check default",
    "rules show default",
    "rules diff thesis default",
    "rules export default -o copy",
)
_ON_A_MANIFEST = (
    "analyze --no-report", "evaluate", "evaluate --train", "train", "rules fit", "features", "select", "suggest",
)  # fmt: skip
_TABLE_OUTPUTS = ("features", "suggest")
_PYTHON = "import sys, semo_av; semo_av.analyze(sys.argv[1:]).frames"


def _manifest(data: Path, folder: Path, count: int) -> Path:
    """EmoDB clips of every person, and beside them a pool for `suggest` in which half have no label."""
    header, *rows = (ROOT / "data_manifests" / "emodb.csv").read_text(encoding="utf-8").splitlines()
    chosen = [f"{data / 'emodb'}/{rows[index * len(rows) // count]}" for index in range(count)]
    (folder / "manifest.csv").write_text("\n".join([header, *chosen]), encoding="utf-8")
    pool = [",".join(row.split(",")[: 3 - index % 2] + [""] * (index % 2)) for index, row in enumerate(chosen)]
    (folder / "pool.csv").write_text("\n".join(["path,person,emotion", *pool]), encoding="utf-8")
    return folder / "manifest.csv"


def _on_a_manifest(data: Path, count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        manifest = _manifest(data, folder, count)
        times_s = {"`analyze`, empty cache": run([*SEMO_AV, "analyze", manifest, "-o", "first"], folder).cpu_s}
        for number, command in enumerate(_ON_A_MANIFEST):
            source = folder / "pool.csv" if command == "suggest" else manifest
            output = f"out-{number}" + ".csv" * (command in _TABLE_OUTPUTS)
            times_s[f"`{command}`"] = run([*SEMO_AV, *command.split(), source, "-o", output], folder).cpu_s
        times_s["`semo_av.analyze()`"] = run([sys.executable, "-c", _PYTHON, manifest], folder).cpu_s
    return times_s


def commands(data: Path, peers: Path) -> Rows:
    for command in _FIXED:
        yield [f"`{command}`", f"{run([*SEMO_AV, *command.split()]).cpu_s:.2f} s", ""]
    on_the_demo = {
        "`calibrate`, 12 s of video": ("calibrate", _DEMO, "-o", "neutral.json"),
        "`analyze` with every export, 12 s of video": (
            "analyze",
            _DEMO,
            "-o",
            "out",
            "--export",
            "elan,textgrid,vtt,parquet,overlay,rttm,openface,landmarks",
        ),
        "`manifest emodb`": ("manifest", "emodb", data / "emodb", "-o", "emodb.csv"),
    }
    for name, arguments in on_the_demo.items():
        yield [name, f"{run([*SEMO_AV, *arguments]).cpu_s:.1f} s", ""]
    small, large = _on_a_manifest(data, 30), _on_a_manifest(data, 300)
    for name in small:
        yield [f"{name}, 30 or 300 clips", f"{small[name]:.1f} s", f"{large[name]:.1f} s"]
