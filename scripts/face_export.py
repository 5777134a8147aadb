"""Writing the trained halves as one ONNX file, with batch norms folded in and weights in half precision."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval, fuse_linear_bn_eval

from scripts.face_training import HalfNetwork, TwoHalves
from semo_av.face.embedding_extractor import HALF_COLUMNS, HALVES
from semo_av.face.halves import HALF_SHAPE

_OPSET = 13


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [output := f"v{len(self.nodes)}"], **attributes))
        return output

    def weight(self, values: Tensor) -> str:
        name = f"w{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(values.detach().numpy().astype(np.float16), name))
        return self.node("Cast", name, to=TensorProto.FLOAT)

    def convolution(self, maps: str, layers: nn.Sequential) -> str:
        layer = fuse_conv_bn_eval(*layers)
        shape = {"kernel_shape": layer.kernel_size, "strides": layer.stride, "pads": 2 * layer.padding}
        return self.node("Conv", maps, self.weight(layer.weight), self.weight(layer.bias), **shape)

    def half(self, picture: str, network: HalfNetwork) -> str:
        maps = self.node("Relu", self.convolution(picture, network.stem))
        for stage in network.stages:
            maps = self.node("Relu", self.convolution(maps, stage.shrink))
            inner = self.node("Relu", self.convolution(maps, stage.first))
            maps = self.node("Relu", self.node("Add", self.convolution(inner, stage.second), maps))
        embed = fuse_linear_bn_eval(*network.embed)
        return self.node(
            "Gemm", self.node("Flatten", maps), self.weight(embed.weight), self.weight(embed.bias), transB=1
        )


def to_onnx(trained: TwoHalves) -> bytes:
    """It takes a picture of each half, and gives their embeddings joined. The head is stored apart."""
    graph = _Graph()
    halves = [graph.half(name, network) for name, network in zip(HALVES, trained.cpu().eval().halves, strict=True)]
    inputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, (1, 1, *HALF_SHAPE)) for name in HALVES]
    output = helper.make_tensor_value_info(
        graph.node("Concat", *halves, axis=1), TensorProto.FLOAT, (1, 2 * HALF_COLUMNS)
    )
    body = helper.make_graph(graph.nodes, "face network", inputs, [output], graph.weights)
    return helper.make_model(body, opset_imports=[helper.make_opsetid("", _OPSET)], ir_version=7).SerializeToString()
