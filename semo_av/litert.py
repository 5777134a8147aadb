"""Running a LiteRT model."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from semo_av.arrays import FloatArray

_OPENING = threading.Lock()


@contextmanager
def _silenced() -> Iterator[None]:
    """Opening a model logs from C++, with no switch to stop it. Its failures arrive as exceptions all the same."""
    with _OPENING, Path(os.devnull).open("wb") as nowhere:
        terminal = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(terminal, 2)
            os.close(terminal)


class Network:
    """A model on one core. It keeps nothing between calls, so it serves every file and thread of a process."""

    def __init__(self, model: bytes) -> None:
        from ai_edge_litert.interpreter import Interpreter

        with _silenced():
            self._interpreter = Interpreter(model_content=model, num_threads=1)
            self._interpreter.allocate_tensors()
        self._inputs = [tensor["index"] for tensor in self._interpreter.get_input_details()]
        self._outputs = [tensor["index"] for tensor in self._interpreter.get_output_details()]
        self._lock = threading.Lock()

    def __call__(self, *inputs: Any) -> list[FloatArray]:
        with self._lock:
            for tensor, values in zip(self._inputs, inputs, strict=True):
                self._interpreter.set_tensor(tensor, values[None])
            self._interpreter.invoke()
            return [self._interpreter.get_tensor(tensor)[0] for tensor in self._outputs]
