"""The one place that touches MediaPipe: small graphs of its own calculators and models, run in the calling thread.

Its Python solutions are left aside. Importing them takes a second, and on each frame they copy the whole picture,
pass it between threads and build 478 Python objects. Only the compiled bindings are loaded here.
"""

import importlib.machinery
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from semo_av.arrays import Image

_BINDINGS = "mediapipe.python._framework_bindings"
_STARTING = threading.Lock()

_INPUT = """
    input_stream: "image"
    executor { type: "ApplicationThreadExecutor" }
    node {
        calculator: "TensorConverterCalculator" input_stream: "IMAGE:image" output_stream: "TENSORS:pixels"
        options { [mediapipe.TensorConverterCalculatorOptions.ext] { zero_center: %s } }
    }
    node { calculator: "TfLiteCustomOpResolverCalculator" output_side_packet: "OP_RESOLVER:operations" }
    node {
        calculator: "InferenceCalculator" input_stream: "TENSORS:pixels" output_stream: "TENSORS:tensors"
        input_side_packet: "OP_RESOLVER:operations"
        options { [mediapipe.InferenceCalculatorOptions.ext] {
            model_path: "mediapipe/modules/%s" delegate { xnnpack { num_threads: 1 } }
        } }
    }
"""


@cache
def bindings() -> Any:
    """Load the bindings under their own name, so that a later ``import mediapipe`` shares them."""
    package = importlib.util.find_spec("mediapipe")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("faces need the package mediapipe", name="mediapipe")
    folder = Path(package.origin).parent
    if _BINDINGS not in sys.modules:
        spec = importlib.machinery.PathFinder.find_spec(_BINDINGS, [str(folder / "python")])
        assert spec is not None and spec.loader is not None
        sys.modules[_BINDINGS] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[_BINDINGS])
    sys.modules[_BINDINGS].resource_util.set_resource_dir(str(folder.parent))
    return sys.modules[_BINDINGS]


@contextmanager
def _silenced() -> Iterator[None]:
    """Opening a model logs from C++, with no switch to stop it. Its failures arrive as exceptions all the same."""
    with _STARTING, Path(os.devnull).open("wb") as nowhere:
        terminal = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(terminal, 2)
            os.close(terminal)


class Graph:
    """A model, and the ``nodes`` that turn its stream ``tensors`` into ``outputs``.

    It keeps nothing from one picture to the next, so one graph serves every face, file and thread of a process.
    """

    def __init__(self, model: str, nodes: str, outputs: Sequence[str], *, zero_centred: bool) -> None:
        self._lock = threading.Lock()
        self._packets: dict[str, Any] = {}
        self._clock = 0
        config = _INPUT % (str(zero_centred).lower(), model) + nodes
        with _silenced():
            self._graph = bindings().calculator_graph.CalculatorGraph(graph_config=config)
            for name in outputs:
                self._graph.observe_output_stream(name, partial(dict.__setitem__, self._packets))
            self._graph.start_run()
            self._graph.wait_until_idle()

    def run(self, image: Image) -> dict[str, Any]:
        """The output packets, by stream, for a picture of the model's own size."""
        library = bindings()
        rgb = library.image_frame.ImageFormat.SRGB
        packet = library._packet_creator._create_image_frame_from_pixel_data(rgb, image, True)
        with self._lock:
            self._clock += 1
            self._packets.clear()
            self._graph.add_packet_to_input_stream("image", packet, self._clock)
            self._graph.wait_until_idle()
            return dict(self._packets)
