"""Timing whole processes, each with an empty cache and output folder of its own. It needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

ROOT = Path(__file__).parent.parent
FOOTAGE = platformdirs.user_cache_path("semo-av-benchmarks")
SEMO_AV = (sys.executable, "-m", "semo_av")
_RSS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


@dataclass(frozen=True)
class Run:
    wall_s: float
    cpu_s: float
    peak_mb: float
    """Of the largest process."""
    out: str


def run(command: Sequence[object], folder: Path | None = None) -> Run:
    """Run a command in a new folder, or in ``folder``, where the cache and files of earlier runs remain."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as log:
        folder = folder or Path(scratch)
        environment = {**os.environ, "SEMO_AV_CACHE": str(folder / "cache"), "PYTHONPATH": str(ROOT)}
        started_s = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], cwd=folder, env=environment, stdout=out, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - started_s
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(log.seek(0))
        if process.returncode:
            raise SystemExit(f"{' '.join(map(str, command[:6]))} failed:\n{log.read().decode()[-2000:]}")
        return Run(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _RSS_PER_MB, out.read().decode())


def median_runs(commands: Sequence[Sequence[object]], repeats: int) -> list[Run]:
    """Each command's run of median time. They take turns, so that a slow spell of the machine hits all alike."""
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    return [sorted(runs, key=lambda one: one.wall_s)[repeats // 2] for runs in zip(*rounds, strict=True)]


def footage(data: Path, name: str) -> Path:
    """Made once, in a process of its own, because a child's peak memory starts from its parent's."""
    if not (FOOTAGE / name).exists():
        run([sys.executable, "-m", "benchmarks.footage", data, FOOTAGE / name])
    return FOOTAGE / name
