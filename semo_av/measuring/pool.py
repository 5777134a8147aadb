"""Where tasks run, on this machine or on a Dask cluster, and in which order."""

import itertools
import math
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from semo_av.errors import UsageError
from semo_av.measuring.tasks import Task
from semo_av.measuring.workers import run_task, start_workers

T = TypeVar("T")

_MOST_DEFAULT_JOBS = 16
"""Each worker takes a few hundred megabytes, and a large server is usually shared."""


class Pool:
    """Keeps up to `jobs` tasks running, the most urgent first. No process starts until a task needs it."""

    def __init__(self, jobs: int | None, scheduler: str | None) -> None:
        if jobs is not None and jobs < 1:
            raise UsageError(f"jobs must be 1 or more, not {jobs}")
        self._cluster = None
        if scheduler:
            from semo_av.measuring.cluster import Cluster

            self._cluster = Cluster(scheduler)
        self.jobs = jobs or (self._cluster.slots if self._cluster else min(_cores(), _MOST_DEFAULT_JOBS))
        self._waiting: queue.PriorityQueue[Any] = queue.PriorityQueue()
        self._arrivals = itertools.count()
        self._first_task = threading.Lock()
        # An executor's threads would make Python finish every waiting task before it exits, even after Ctrl-C.
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(self.jobs)]
        for thread in self._threads:
            thread.start()

    def submit(self, rank: int, work: Callable[[], T]) -> Future[T]:
        """Call `work` on one of the pool's threads. A lower rank goes first."""
        future: Future[T] = Future()
        self._waiting.put((rank, next(self._arrivals), work, future))
        return future

    def run(self, task: Task, cancelled: threading.Event) -> bytes:
        if self._cluster:
            return self._cluster.run(task, cancelled)
        if self._first_task.acquire(blocking=False):
            start_workers(min(self.jobs, 2))  # Even a short clip has a voice and a face.
        return run_task(task, cancelled)

    def close(self) -> None:
        for _ in self._threads:
            self._waiting.put((-math.inf, next(self._arrivals), None, None))
        for thread in self._threads:
            if thread is not threading.current_thread() and not sys.is_finalizing():
                thread.join()
        if self._cluster and not sys.is_finalizing():
            self._cluster.close()

    def _serve(self) -> None:
        while True:
            *_, work, future = self._waiting.get()
            if work is None:
                return
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)


def _cores() -> int:
    """Those that this process may use, within a container's quota."""
    from joblib import cpu_count

    return int(cpu_count())
