"""A thread that works on the newest job only, so that it never falls behind."""

import threading
from collections.abc import Callable


class Lane:
    """Runs jobs on a thread of its own or, if not ``threaded``, at once on the caller's.

    After a job fails, no other is run, and `submit` and `check` raise its error.
    """

    def __init__(self, *, threaded: bool) -> None:
        self._waiting: Callable[[], None] | None = None
        self._changed = threading.Condition()
        self._closed = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, daemon=True) if threaded else None
        if self._thread:
            self._thread.start()

    def submit(self, job: Callable[[], None]) -> bool:
        """Says whether this job took the place of one that was still waiting."""
        self.check()
        if self._thread is None:
            job()
            return False
        with self._changed:
            displaced, self._waiting = self._waiting, job
            self._changed.notify()
        return displaced is not None

    def check(self) -> None:
        if self._error:
            raise self._error

    def close(self) -> None:
        """Finish the waiting job."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        try:
            while job := self._next():
                job()
        except Exception as error:
            self._error = error

    def _next(self) -> Callable[[], None] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            job, self._waiting = self._waiting, None
        return job
