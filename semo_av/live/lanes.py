"""Threads that each work through one kind of input."""

import threading
from collections import deque
from collections.abc import Callable


class Lane:
    """Runs jobs in order on a thread of its own or, if not ``threaded``, at once on the caller's.

    At most ``room`` jobs wait. After a job fails, `check` raises its error and no other job is run.
    """

    def __init__(self, room: int, *, threaded: bool) -> None:
        self._room = room
        self._waiting: deque[Callable[[], None]] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, daemon=True) if threaded else None
        if self._thread:
            self._thread.start()

    def submit(self, job: Callable[[], None], *, displace: bool = False) -> bool:
        """Wait for room or, with ``displace``, drop the oldest waiting job. Says whether one was dropped."""
        self.check()
        if self._thread is None:
            job()
            return False
        with self._changed:
            dropped = displace and len(self._waiting) >= self._room
            if dropped:
                self._waiting.popleft()
            self._changed.wait_for(lambda: len(self._waiting) < self._room)
            self._waiting.append(job)
            self._changed.notify_all()
        return dropped

    def check(self) -> None:
        if self._error:
            raise self._error

    def close(self) -> None:
        """Finish the waiting jobs."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        while job := self._next():
            try:
                if self._error is None:
                    job()
            except Exception as error:
                self._error = error

    def _next(self) -> Callable[[], None] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            self._changed.notify_all()
            return self._waiting.popleft() if self._waiting else None
