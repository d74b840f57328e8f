"""Our networks as ONNX graphs, so that ONNX Runtime does the same sums with the same weights.

It gets fused operators where it has them, and our savings too: a past that is read only once,
and a last block that answers only for the positions that are wanted.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from gibbon.arrays import Array
from gibbon.nn.attention import EVERY, Attention, CausalAttention, turns
from gibbon.nn.clamped import BetweenReLU6s
from gibbon.nn.convolution import Convolution, Depthwise, GlobalAveragePool
from gibbon.nn.gates import GELU, SwiGLU
from gibbon.nn.layers import Dense, Layer, Normalise, ReLU, ReLU6, Reshape, Residual, Sequential
from gibbon.nn.normalisation import LayerNorm, RMSNorm
from gibbon.nn.pooling import MaxPool
from gibbon.nn.quantised import Quantised
from gibbon.nn.transformer import Pick, Positions

MICROSOFT = "com.microsoft"
OPSETS = [helper.make_opsetid("", 20), helper.make_opsetid(MICROSOFT, 1)]


def exported(model: Layer, example: Array, *, int8: bool = False) -> bytes:
    """A graph from "x" to "y". With `int8`, quantised layers stay so and round their inputs too."""
    graph = Graph(int8=int8)
    graph.nodes.append(helper.make_node("Identity", [graph.add(model, "x", example)], ["y"]))
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, example.shape)
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, None)
    whole = helper.make_graph(graph.nodes, "network", [x], [y], graph.constants)
    file: bytes = helper.make_model(whole, opset_imports=OPSETS, ir_version=9).SerializeToString()
    return file


class Graph:
    """Pictures pass through its convolutions with their channels first, as ONNX has them."""

    def __init__(self, *, int8: bool) -> None:
        self.int8, self.channels_first = int8, False
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **options: Any) -> str:
        return self.ops(1, kind, *inputs, **options)[0]

    def ops(self, outputs: int, kind: str, *inputs: Any, **options: Any) -> list[str]:
        names = [f"value_{len(self.nodes)}_{index}" for index in range(outputs)]
        self.nodes.append(helper.make_node(kind, list(map(self.name, inputs)), names, **options))
        return names

    def name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def add(self, layer: Layer, x: str, example: Array) -> str:
        """Apply a layer to the value named `x`, which in our own layers would be `example`."""
        match layer:
            case Sequential():
                for each in layer.layers:
                    x, example = self.add(each, x, example), each(example.copy())
                return x
            case BetweenReLU6s():
                return self.add(layer.definition(), x, example)
            case Residual():
                roads = [self.add(road, x, example) for road in (layer.branch, layer.shortcut)]
                return self.op("Add", *roads)
            case Convolution(weights, bias, stride, padding):
                return self.convolution(x, weights, bias, stride, padding)
            case Depthwise(weights, bias, stride):
                return self.convolution(x, weights[:, :, None], bias, stride, 1, group=len(bias))
            case Dense(weights, bias) if example.ndim == 4:
                return self.convolution(x, weights[None, None], bias, 1, 0)
            case Dense(weights, bias):
                return self.op("Add", self.op("MatMul", x, weights), bias)
            case Quantised(whole, scales) if self.int8:
                return self.op("DynamicQuantizeMatMul", x, whole.T, scales, domain=MICROSOFT)
            case Quantised(whole, scales):
                return self.op("MatMul", x, whole.T * scales)
            case Normalise(mean, std):
                return self.op("Mul", self.op("Sub", x, mean), 1 / std)
            case ReLU():
                return self.op("Relu", x)
            case ReLU6():
                return self.op("Clip", x, np.float32(0), np.float32(6))
            case GELU():
                return self.op("Gelu", x, domain=MICROSOFT)
            case SwiGLU():
                gate, signal = self.ops(2, "Split", x, axis=-1, num_outputs=2)
                opened = self.op("QuickGelu", gate, alpha=1.0, domain=MICROSOFT)
                return self.op("Mul", opened, signal)
            case LayerNorm(gain, bias, epsilon):
                return self.op("LayerNormalization", x, gain, bias, epsilon=epsilon)
            case RMSNorm(gain, epsilon):
                return self.op("SimplifiedLayerNormalization", x, gain, epsilon=epsilon)
            case MaxPool(stride):
                return self.op(
                    "MaxPool", x, kernel_shape=[3, 3], strides=[stride] * 2, pads=[1] * 4
                )
            case GlobalAveragePool():
                return self.op("Flatten", self.op("GlobalAveragePool", x))
            case Reshape(shape):
                return self.op("Transpose", self.op("Reshape", x, (0, *shape)), perm=layer.order())
            case Positions(marks, first):
                return self.op("Add", self.op("Concat", first[None, None], x, axis=1), marks)
            case Pick(wanted):
                return self.picked(x, wanted, example.shape[1])
            case CausalAttention():
                return self.causal_attention(layer, x, *example.shape[:2])
            case Attention(heads, _, wanted):
                queries, *rest = self.ops(3, "Split", x, axis=-1, num_outputs=3)
                parts = self.picked(queries, wanted, example.shape[1]), *rest
                return self.op("MultiHeadAttention", *parts, num_heads=heads, domain=MICROSOFT)
        raise TypeError(f"no ONNX form for {type(layer).__name__}")

    def picked(self, x: str, wanted: slice | int, length: int, axis: int = 1) -> str:
        return x if wanted == EVERY else self.op("Gather", x, np.arange(length)[wanted], axis=axis)

    def convolution(
        self, x: str, weights: Array, bias: Array, stride: int, padding: int, group: int = 1
    ) -> str:
        if not self.channels_first:
            x, self.channels_first = self.op("Transpose", x, perm=[0, 3, 1, 2]), True
        options = {"strides": [stride] * 2, "pads": [padding] * 4, "group": group}
        return self.op("Conv", x, weights.transpose(3, 2, 0, 1), bias, **options)

    def causal_attention(self, layer: CausalAttention, x: str, count: int, length: int) -> str:
        assert layer.past
        _, key_heads, start, size = layer.past.keys.shape
        cosines, sines = turns(0, start + length, size // 2, layer.base, 1)
        angles = [start], cosines[:, size // 2 :], sines[:, size // 2 :]

        def rotated(part: str) -> str:
            return self.op("RotaryEmbedding", part, *angles, domain=MICROSOFT)

        def joined(past: Array, own: str) -> str:
            return self.op("Concat", self.op("Expand", past, (count, 1, 1, 1)), own, axis=2)

        by_head = self.op("Transpose", self.op("Reshape", x, (0, 0, -1, size)), perm=[0, 2, 1, 3])
        sizes = layer.heads, key_heads, key_heads
        queries, keys, values = self.ops(3, "Split", by_head, sizes, axis=1)
        queries = self.picked(rotated(queries), layer.wanted, length, axis=2)
        queries = self.op("Reshape", queries, (0, key_heads, -1, size))
        keys, values = joined(layer.past.keys, rotated(keys)), joined(layer.past.values, values)
        options = {"transB": 1, "alpha": size**-0.5, "domain": MICROSOFT}
        matches = self.op("FusedMatMul", queries, keys, **options)
        weights = self.op("Softmax", self.op("Add", matches, layer.mask(length, start + length)))
        answers = self.op("Reshape", self.op("MatMul", weights, values), (0, layer.heads, -1, size))
        return self.op("Reshape", self.op("Transpose", answers, perm=[0, 2, 1, 3]), (0, 0, -1))
