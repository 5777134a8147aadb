"""A real Dask scheduler and two worker processes, on the loopback interface."""

import socket
import subprocess
import sys

import pytest

from semo_av.errors import InputError, SemoError, UsageError
from semo_av.measuring import cluster as cluster_module
from tests.support.measuring import assert_identical, measure, write_interview

distributed = pytest.importorskip("distributed")


@pytest.fixture
def client(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        distributed.LocalCluster(n_workers=0, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def workers(client, tmp_path):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", client.scheduler.address, "--nthreads", "1"]
    command += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command += ["--local-directory", tmp_path]
    processes = [subprocess.Popen([*command, "--name", name], stderr=subprocess.DEVNULL) for name in ("doomed", "kept")]
    try:
        client.wait_for_workers(2, timeout=120)
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_worker_killed_midway_loses_nothing(client, workers, tmp_path):
    paths = [write_interview(tmp_path / "a.mp4", 7), write_interview(tmp_path / "b.mp4", 1), tmp_path / "text.mp4"]
    paths[2].write_text("not a video")

    def kill_while_busy(done_s, total_s):
        if done_s < total_s and workers[0].poll() is None and any(client.processing(["doomed"]).values()):
            workers[0].kill()

    *remote, bad = measure(*paths, jobs=None, cache=False, scheduler=client.scheduler.address, progress=kill_while_busy)

    assert len(client.nthreads()) == 1
    for theirs, ours in zip(remote, measure(*paths[:2]), strict=True):
        assert_identical(theirs, ours)
    assert isinstance(bad, InputError) and "text.mp4: not a video" in str(bad)


def test_a_cluster_with_no_workers_does_not_hang(client, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "NO_WORKERS_S", 0.5)
    [outcome] = measure(write_interview(tmp_path / "a.mp4", 1), cache=False, scheduler=client.scheduler.address)
    assert isinstance(outcome, SemoError) and "no worker" in str(outcome)


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_S", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(UsageError, match=f"cannot reach a Dask scheduler at {address}"):
            measure(tmp_path / "a.mp4", scheduler=address)
