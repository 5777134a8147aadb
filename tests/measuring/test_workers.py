"""Workers that fail, and runs that are stopped or that overlap."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from semo_av.errors import SemoError
from semo_av.measuring import pool, workers
from tests.support.measuring import assert_identical, measure, write_interview
from tests.support.media import write_media

# A worker whose extractor fails in the way that the file's name says.
FAULTY_WORKER = """
import os, pathlib, time
from semo_av.measuring import tasks, worker

perform = tasks.perform

def faulty(task, on_progress):
    path = pathlib.Path(task["path"])
    print("a library's noise")
    if task["kind"] != "plan":
        if path.stem == "once" and not path.with_suffix(".tried").exists():
            path.with_suffix(".tried").touch()
            os._exit(3)
        if path.stem == "crash":
            os._exit(3)
        if path.stem == "hang":
            time.sleep(600)
        if path.stem == "raise":
            raise ValueError("an odd shape")
        for _ in range(10 * (path.stem == "slow")):
            time.sleep(0.5)
            on_progress()
    return perform(task, on_progress)

tasks.perform = faulty
worker.serve()
"""


@pytest.fixture
def faulty_workers(monkeypatch):
    idle = []
    monkeypatch.setattr(workers, "_COMMAND", (sys.executable, "-c", FAULTY_WORKER))
    monkeypatch.setattr(workers, "_idle", lambda _: idle)
    yield
    for worker in idle:
        worker.stop()


def sounds(folder, *names):
    return [write_media(folder / f"{name}.flac", samples=np.zeros(4000 + index)) for index, name in enumerate(names)]


def test_a_crash_or_an_exception_fails_its_own_file_only(faulty_workers, tmp_path, capfd):
    crash, once, raised, good = measure(*sounds(tmp_path, "crash", "once", "raise", "good"), cache=False)
    assert isinstance(crash, SemoError) and "crash.flac: the measuring process crashed twice (status 3" in str(crash)
    assert isinstance(raised, SemoError) and "ValueError: an odd shape" in str(raised)
    assert once.voice is not None and good.voice is not None
    assert capfd.readouterr() == ("", "")


def test_a_hang_is_stopped_and_slow_work_is_not(faulty_workers, tmp_path, monkeypatch):
    measure(*sounds(tmp_path, "warm", "up"), cache=False)
    monkeypatch.setattr(workers, "STALL_S", 4)
    hang, slow = measure(*sounds(tmp_path, "hang", "slow"), cache=False)
    assert isinstance(hang, SemoError) and "hang.flac: measuring made no progress" in str(hang)
    assert slow.voice is not None


def start_run(path):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"  # A background job ignores it.
        "import pathlib, sys; from semo_av.measuring.run import Request, measure_all;"
        "[(_, result)] = measure_all([Request(pathlib.Path(sys.argv[1]), fps=5)], jobs=1);"
        "from semo_av.people.faces import link; print(len(link(result.faces)))"
    )
    return subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM] if os.name == "posix" else [signal.SIGTERM])
def test_a_stopped_run_is_taken_up_where_it_ended(stop, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMO_AV_CACHE", str(tmp_path))
    path = write_interview(tmp_path / "a.mp4", 10)
    with start_run(path) as run:
        while run.poll() is None and not list(tmp_path.rglob("face-*")):
            time.sleep(0.01)
        run.send_signal(stop)
    finished = len(list(tmp_path.rglob("face-*")))
    kinds, run_task = [], pool.run_task
    monkeypatch.setattr(pool, "run_task", lambda task, *rest: kinds.append(task["kind"]) or run_task(task, *rest))

    [resumed] = measure(path)

    assert 0 < finished < 4
    assert kinds.count("face") == 4 - finished
    np.testing.assert_allclose(np.concatenate([chunk.time_s for chunk in resumed.faces]), np.arange(160) / 5)


def test_a_script_that_ends_early_does_not_wait_for_the_work_ahead(tmp_path):
    script = f"""
import pathlib, sys
from semo_av.measuring import run, workers
workers._COMMAND = (sys.executable, "-c", {FAULTY_WORKER!r})
results = run.measure_all([run.Request(pathlib.Path(name)) for name in sys.argv[1:]], jobs=2, cache=False)
next(results)
"""
    command = [sys.executable, "-c", script, *sounds(tmp_path, "good", "hang")]
    run = subprocess.run(command, capture_output=True, timeout=100, check=True)
    assert run.stderr == b""


def test_two_runs_at_once_share_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMO_AV_CACHE", str(tmp_path))
    path = write_interview(tmp_path / "a.mp4", 1)
    runs = [start_run(path), start_run(path)]
    assert [run.communicate()[0].strip() for run in runs] == [b"1", b"1"]
    assert_identical(*measure(path), *measure(path, cache=False))
    assert not list(tmp_path.rglob("*.partial"))
