"""Running tasks in worker processes, one at a time in each.

They are plain subprocesses. A `multiprocessing` pool would import the user's script again, fail every task
when one worker crashes, and offer no way to stop a single one that hangs.
"""

import atexit
import contextlib
import functools
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from typing import Any

from semo_av.errors import InputError, SemoError

STALL_S = 300
"""A worker that reads no frame and no sound for this long is stopped."""

_COMMAND = (sys.executable, "-P", "-m", "semo_av.measuring.worker")
_TICK_S = 0.1
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_ENVIRONMENT = {
    **dict.fromkeys([*_THREAD_LIMITS, "OPENCV_FOR_THREADS_NUM"], "1"),
    # glibc otherwise hands each large temporary array back to the system, and faults its pages in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


class _Crash(Exception):
    pass


class _Worker:
    def __init__(self) -> None:
        self.parent = os.getpid()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        self._answers: queue.SimpleQueue[tuple[dict[str, Any], bytes] | None] = queue.SimpleQueue()
        search_path = os.pathsep.join(str(entry) for entry in sys.path if entry)
        self.process: Any = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, **_ENVIRONMENT, "PYTHONPATH": search_path},
        )
        threading.Thread(target=self._listen, daemon=True).start()
        atexit.register(self.stop)

    def ask(self, task: dict[str, Any], cancelled: threading.Event) -> tuple[dict[str, Any], bytes]:
        self._log.truncate(self._log.seek(0))
        with contextlib.suppress(OSError):  # A dead worker shows as the end of its answers.
            self.process.stdin.write(json.dumps(task).encode() + b"\n")
            self.process.stdin.flush()
        silent_s = 0.0  # Counting ticks, not reading the clock, leaves out time that the machine spends asleep.
        while silent_s < STALL_S:
            if cancelled.is_set():
                raise SemoError(f"{task['path']}: measuring was cancelled")
            try:
                answer = self._answers.get(timeout=_TICK_S)
            except queue.Empty:
                silent_s += _TICK_S
                continue
            if answer is None:
                raise _Crash(self._last_words())
            if answer[0]:
                return answer
            silent_s = 0.0
        raise SemoError(f"{task['path']}: measuring made no progress for {STALL_S} s, and was stopped")

    def stop(self) -> None:
        atexit.unregister(self.stop)
        if self.parent == os.getpid():
            self.process.kill()
            self.process.wait()
            self._log.close()
            with contextlib.suppress(OSError):
                self.process.stdin.close()

    def _listen(self) -> None:
        with self.process.stdout as stream, contextlib.suppress(ValueError):
            for line in stream:
                header = json.loads(line)
                body = stream.read(header.get("size", 0))
                if len(body) == header.get("size", 0):
                    self._answers.put((header, body))
        self._answers.put(None)

    def _last_words(self) -> str:
        self.process.kill()
        status = self.process.wait()
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        cause = f"signal {-status}" if status < 0 else f"status {status}"
        return f"{cause}; its last message was: {lines[-1]}" if lines else cause


@functools.cache
def _idle(_process_id: int) -> list[_Worker]:
    """Warm workers, kept between files and between calls. A fork of this process gets its own."""
    return []


def start_workers(count: int) -> None:
    """Have workers load their libraries side by side, before there is a task for each."""
    idle = _idle(os.getpid())
    idle.extend([_Worker() for _ in range(count - len(idle))])


def run_task(task: dict[str, Any], cancelled: threading.Event | None = None) -> bytes:
    """Run a task on an idle or a new worker. After a crash it gets a second try, as the cause may lie elsewhere."""
    cancelled = cancelled or threading.Event()
    with contextlib.suppress(_Crash):
        try:
            worker = _idle(os.getpid()).pop()
        except IndexError:
            worker = _Worker()
        return _attempt(worker, task, cancelled)
    try:
        return _attempt(_Worker(), task, cancelled)
    except _Crash as crash:
        raise SemoError(f"{task['path']}: the measuring process crashed twice ({crash})") from None


def _attempt(worker: _Worker, task: dict[str, Any], cancelled: threading.Event) -> bytes:
    try:
        header, body = worker.ask(task, cancelled)
    except BaseException:
        worker.stop()
        raise
    _idle(os.getpid()).append(worker)
    if "error" in header:
        raise (InputError if header.get("is_input") else SemoError)(header["error"])
    return body
