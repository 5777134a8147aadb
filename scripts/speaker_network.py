"""Resemblyzer's network as a LiteRT model of one time step. With weights of a byte each, it runs four times as fast."""

import hashlib
import io
import zipfile
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from semo_av.voice.voiceprints import BANDS, LANES, LAYERS, SHIPPED, WIDTH

_WHEEL_SHA256 = "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f"
_TYPES = {"float32": schema.TensorType.FLOAT32, "int32": schema.TensorType.INT32, "int8": schema.TensorType.INT8}


class _Graph:
    """Tensors are known by their numbers. Every one that is not a constant has `LANES` rows."""

    def __init__(self) -> None:
        self._graph = schema.SubGraphT(tensors=[], operators=[])
        self._model = schema.ModelT(version=3, operatorCodes=[], subgraphs=[self._graph], buffers=[schema.BufferT()])

    def rows(self, width: int) -> int:
        self._graph.tensors.append(schema.TensorT(shape=[1, LANES, width]))
        return len(self._graph.tensors) - 1

    def constant(self, values: np.ndarray, quantization: Any = None) -> int:
        self._model.buffers.append(schema.BufferT(data=np.frombuffer(values.tobytes(), np.uint8)))
        kind, buffer = _TYPES[values.dtype.name], len(self._model.buffers) - 1
        self._graph.tensors.append(schema.TensorT(list(values.shape), kind, buffer, quantization=quantization))
        return len(self._graph.tensors) - 1

    def apply(self, name: str, inputs: list[int], widths: list[int], options: Any = None) -> list[int]:
        code, outputs = getattr(schema.BuiltinOperator, name), [self.rows(width) for width in widths]
        kind = getattr(schema.BuiltinOptions, type(options).__name__.removesuffix("T"), 0)
        self._graph.operators.append(schema.OperatorT(len(self._model.operatorCodes), inputs, outputs, kind, options))
        self._model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=code, builtinCode=code))
        return outputs

    def each(self, name: str, *inputs: int) -> int:
        """An operation on each value."""
        options = {"ADD": schema.AddOptionsT(), "MUL": schema.MulOptionsT()}.get(name)
        return self.apply(name, list(inputs), [self._width(inputs[0])], options)[0]

    def split(self, tensor: int, count: int) -> list[int]:
        axis, widths = self.constant(np.array([2], np.int32)), [self._width(tensor) // count] * count
        return self.apply("SPLIT", [axis, tensor], widths, schema.SplitOptionsT(count))

    def dense(self, tensor: int, weights: np.ndarray, bias: np.ndarray, *, exact: bool = False) -> int:
        scales = np.abs(weights).max(axis=1).clip(1e-9) / 127
        quantization = schema.QuantizationParametersT(scale=scales, zeroPoint=np.zeros(len(scales), np.int64))
        stored = (weights,) if exact else (np.round(weights / scales[:, None]).astype(np.int8), quantization)
        inputs = [tensor, self.constant(*stored), self.constant(bias)]
        return self.apply("FULLY_CONNECTED", inputs, [len(weights)], schema.FullyConnectedOptionsT(keepNumDims=True))[0]

    def packed(self, inputs: list[int], outputs: list[int]) -> bytes:
        self._graph.inputs, self._graph.outputs, builder = inputs, outputs, flatbuffers.Builder()
        builder.Finish(self._model.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def _width(self, tensor: int) -> int:
        return self._graph.tensors[tensor].shape[-1]


def one_step(state: dict[str, np.ndarray]) -> bytes:
    """From a frame and the layers' outputs and cells, to the voiceprint so far and the new outputs and cells."""
    graph = _Graph()
    inputs = [graph.rows(width) for width in (BANDS, *[WIDTH] * 2 * LAYERS)]
    below, hidden, cells = inputs[0], inputs[1 : LAYERS + 1], inputs[LAYERS + 1 :]
    for n in range(LAYERS):
        # The spectrum is linear in power, and spans too wide a range for bytes.
        fresh = graph.dense(below, state[f"lstm.weight_ih_l{n}"], state[f"lstm.bias_ih_l{n}"], exact=not n)
        past = graph.dense(hidden[n], state[f"lstm.weight_hh_l{n}"], state[f"lstm.bias_hh_l{n}"])
        gates = zip(
            ("LOGISTIC", "LOGISTIC", "TANH", "LOGISTIC"), graph.split(graph.each("ADD", fresh, past), 4), strict=True
        )
        write, keep, new, show = (graph.each(*gate) for gate in gates)
        cells[n] = graph.each("ADD", graph.each("MUL", keep, cells[n]), graph.each("MUL", write, new))
        below = hidden[n] = graph.each("MUL", show, graph.each("TANH", cells[n]))
    vector = graph.each("RELU", graph.dense(below, state["linear.weight"], state["linear.bias"]))
    return graph.packed(inputs, [vector, *hidden, *cells])


def convert(wheel: Path) -> None:
    import torch

    if hashlib.sha256(wheel.read_bytes()).hexdigest() != _WHEEL_SHA256:
        raise SystemExit(f"{wheel} is not Resemblyzer 0.1.4 as its makers released it")
    with zipfile.ZipFile(wheel) as archive:
        (SHIPPED / "LICENSE").write_bytes(archive.read("Resemblyzer-0.1.4.dist-info/LICENSE"))
        checkpoint = torch.load(io.BytesIO(archive.read("resemblyzer/pretrained.pt")), "cpu", weights_only=True)
    state = {name: values.numpy() for name, values in checkpoint["model_state"].items()}
    (SHIPPED / "encoder.tflite").write_bytes(one_step(state))
