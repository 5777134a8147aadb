"""Running tasks on a Dask cluster whose workers see the recordings at the same paths."""

import contextlib
import json
import math
import threading
import time

from semo_av.errors import SemoError, UsageError, missing_extra
from semo_av.measuring.tasks import Task
from semo_av.measuring.workers import run_task

CONNECT_S = 10
NO_WORKERS_S = 300
"""How long a task waits on a cluster that has no worker, as when a batch queue has not yet started any."""

_TICK_S = 0.5
_RECOUNT_S = 10


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise missing_extra("a scheduler", "cluster") from error
        try:
            self._client = Client(address, timeout=CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        self._address = address
        self._deserted = False
        self._workers_seen_s = -math.inf
        # Twice the threads, so that a worker has its next task at hand, and more for workers that join later.
        self.slots = max(2 * sum(self._client.nthreads().values()), 16)

    def run(self, task: Task, cancelled: threading.Event) -> bytes:
        """If a worker dies, Dask gives its task to another."""
        try:
            future = self._client.submit(_run_remotely, json.dumps(task), pure=False)
            try:
                alone_s = 0.0
                while not cancelled.is_set():
                    with contextlib.suppress(TimeoutError):
                        return future.result(timeout=_TICK_S)
                    alone_s = 0.0 if self._has_workers() else alone_s + _TICK_S
                    if alone_s >= (_TICK_S if self._deserted else NO_WORKERS_S):
                        self._deserted = True  # The remaining files need not each wait as long again.
                        raise TimeoutError(f"it has had no worker for {NO_WORKERS_S} s")
            finally:
                future.release()
        except SemoError:
            raise
        except Exception as error:
            raise SemoError(f"{task['path']}: the cluster at {self._address} failed: {error}") from error
        raise SemoError(f"{task['path']}: measuring was cancelled")

    def close(self) -> None:
        self._client.close()

    def _has_workers(self) -> bool:
        """Hundreds of waiting tasks share one answer, so as not to flood the scheduler."""
        if time.monotonic() - self._workers_seen_s > _RECOUNT_S:
            if not self._client.nthreads():
                return False
            self._workers_seen_s = time.monotonic()
        return True


def _run_remotely(task: str) -> bytes:
    """A Dask worker hands the task to a process of its own, so a crash or a hang harms no other task."""
    return run_task(json.loads(task))
