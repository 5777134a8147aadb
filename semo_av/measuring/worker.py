"""A worker process: it reads tasks as lines of JSON, and answers each with a line and then the result's bytes."""

import contextlib
import importlib
import json
import os
import queue
import signal
import threading
import time
from typing import Any

from semo_av.errors import InputError, SemoError

_IDLE_S = 300
_HEARTBEAT_S = 1.0
_PRELOADED = ("semo_av.media.probe", "semo_av.media.audio", "semo_av.face.tracker", "semo_av.voice.extract")
"""Loaded while there is no task yet."""


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not mix with the answers.
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    last_s = time.monotonic()

    def answer(header: dict[str, Any], body: bytes = b"") -> None:
        answers.write(json.dumps(header).encode() + b"\n" + body)
        answers.flush()

    def heartbeat() -> None:
        nonlocal last_s
        if time.monotonic() - last_s > _HEARTBEAT_S:
            last_s = time.monotonic()
            answer({})

    # On Windows, a library that loads while another thread reads standard input can deadlock, so read a copy.
    threading.Thread(target=_listen, args=(os.dup(0), lines), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    from semo_av.measuring.tasks import perform

    for module in _PRELOADED:
        if lines.empty():
            with contextlib.suppress(ImportError):  # The task that needs it says what is missing.
                importlib.import_module(module)
    while True:
        try:
            task = json.loads(lines.get(timeout=_IDLE_S))
        except queue.Empty:
            os._exit(0)
        try:
            result = perform(task, heartbeat)
        except SemoError as error:
            answer({"error": str(error), "is_input": isinstance(error, InputError)})
        except ImportError as error:
            answer({"error": f"{task['path']}: it cannot be measured: {error}"})
        except Exception as error:
            answer({"error": f"{task['path']}: measuring failed ({task['kind']}): {type(error).__name__}: {error}"})
        else:
            answer({"size": len(result)}, result)


def _listen(descriptor: int, lines: queue.SimpleQueue[bytes]) -> None:
    for line in os.fdopen(descriptor, "rb"):
        lines.put(line)
    os._exit(0)  # The parent is gone, perhaps killed.


if __name__ == "__main__":
    serve()
