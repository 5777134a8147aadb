"""The one place that touches MediaPipe: its model files, run by LiteRT, the runtime that MediaPipe itself embeds.

The build (hatch_build.py) copies the files from MediaPipe's wheel. Its own code is not needed, and its Linux build runs
these models at half the speed, because the inner loop of its matrix product keeps a sum on the stack.
"""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from flatbuffers import flexbuffers
from flatbuffers.table import Table

from semo_av.arrays import IntArray
from semo_av.errors import UsageError

_MODELS = Path(__file__).with_name("mediapipe")

# Where TensorFlow Lite's schema puts each field in its table's directory.
_MODEL_GRAPHS = 8
_GRAPH_INPUTS, _GRAPH_OUTPUTS, _GRAPH_OPERATORS = 6, 8, 10
_OPERATOR_INPUTS, _OPERATOR_OUTPUTS, _OPERATOR_OPTIONS = 6, 8, 14


def read_model(name: str) -> bytes:
    """One of MediaPipe's models, by its path among MediaPipe's modules."""
    path = _MODELS / Path(name).name
    if not path.exists():
        raise UsageError(f"{path} is missing, and installing supplies it. In the semo-av folder, run: pip install -e .")
    return path.read_bytes()


def _vector(table: Table, field: int, dtype: str = "<i4") -> IntArray:
    slot = table.Offset(field)
    return np.frombuffer(table.Bytes, dtype, table.VectorLen(slot), table.Vector(slot))


def _tables(table: Table, field: int) -> list[Table]:
    start = table.Vector(table.Offset(field))
    return [Table(table.Bytes, start + 4 * row + step) for row, step in enumerate(_vector(table, field).tolist())]


def _graph(model: bytes) -> Table:
    return _tables(Table(model, struct.unpack_from("<I", model)[0]), _MODEL_GRAPHS)[0]


def operator_options(model: bytes, numbers: Sequence[int]) -> list[dict[str, Any]]:
    """The settings that a model stores for some of its custom operators."""
    operators = _tables(_graph(model), _GRAPH_OPERATORS)
    return [flexbuffers.Loads(_vector(operators[number], _OPERATOR_OPTIONS, "u1").tobytes()) for number in numbers]


def cut_model(model: bytes, inputs: Sequence[int], outputs: Sequence[int]) -> bytes:
    """The part of a model that leads from some of its tensors to others."""
    graph = _graph(model)
    needed = set(outputs)
    kept: list[int] = []
    for operator in reversed(_tables(graph, _GRAPH_OPERATORS)):
        if needed.intersection(_vector(operator, _OPERATOR_OUTPUTS).tolist()):
            needed.update(tensor for tensor in _vector(operator, _OPERATOR_INPUTS).tolist() if tensor not in inputs)
            kept.insert(0, operator.Pos)
    # A flatbuffer points only forward: the shorter list of operators goes in place, and the other lists at the end.
    part = bytearray(model + bytes(-len(model) % 4))
    start = graph.Vector(graph.Offset(_GRAPH_OPERATORS))
    steps = [position - start - 4 * row for row, position in enumerate(kept)]
    struct.pack_into(f"<{len(kept) + 1}i", part, start - 4, len(kept), *steps)
    for field, tensors in ((_GRAPH_INPUTS, inputs), (_GRAPH_OUTPUTS, outputs)):
        pointer = graph.Pos + graph.Offset(field)
        struct.pack_into("<I", part, pointer, len(part) - pointer)
        part += struct.pack(f"<{len(tensors) + 1}i", len(tensors), *tensors)
    return bytes(part)
