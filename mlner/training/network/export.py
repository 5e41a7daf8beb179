"""The Keras weights as two ONNX graphs, and back.

Keras's own exporter turns a masked LSTM into a slow loop, so the graphs are written here, with
ONNX's fused LSTM. They hold each weight once, in half precision, under its Keras name and layout;
ONNX Runtime folds the casts and transposes away when it loads them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from mlner.model.architecture import Architecture

_OPSET, _IR_VERSION = 17, 8
_END = 2**31 - 1


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int, shape: list[int | str]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def integers(self, *values: int, dtype: type = np.int64) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.array(values, dtype=dtype), name))
        return name

    def weight(self, name: str) -> str:
        self._constants.append(numpy_helper.from_array(self.weights[name].astype(np.float16), name))
        return self.op("Cast", name, to=TensorProto.FLOAT)

    def slice(self, values: str, start: int, end: int, axis: int) -> str:
        return self.op("Slice", values, self.integers(start), self.integers(end), self.integers(axis))

    def dense(self, values: str, layer: str, *, relu: bool = True) -> str:
        kernel = self.weight(f"{layer}.kernel")
        kernel = self.op("Reshape", kernel, self.integers(-1, self.weights[f"{layer}.bias"].size))
        output = self.op("Add", self.op("MatMul", values, kernel), self.weight(f"{layer}.bias"))
        return self.op("Relu", output) if relu else output

    def convolution(self, values: str, layer: str) -> str:
        """Over [time, batch, width]."""
        size = len(self.weights[f"{layer}.kernel"])
        padded = self.op("Pad", values, self.integers(size // 2, 0, 0, size // 2, 0, 0))
        shifted = [self.slice(padded, offset, offset + 1 - size or _END, axis=0) for offset in range(size)]
        return self.dense(self.op("Concat", *shifted, axis=2), layer)

    def lstm(self, values: str, lengths: str, layer: str, directions: int) -> list[str]:
        """[time, batch, width] to each direction's [time, batch, units]."""
        units = len(self.weights[f"{layer}_0.recurrent_kernel"])
        # Keras orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
        gates = self.integers(*(gate * units + unit for gate in (0, 3, 1, 2) for unit in range(units)))

        def stacked(name: str) -> str:
            ways = [self.op("Transpose", self.weight(f"{layer}_{way}.{name}")) for way in range(directions)]
            ways = [self.op("Unsqueeze", self.op("Gather", way, gates), self.integers(0)) for way in ways]
            return self.op("Concat", *ways, axis=0)

        bias = self.op("Pad", stacked("bias"), self.integers(0, 0, 0, 4 * units))
        direction = "bidirectional" if directions == 2 else "forward"
        kernels = stacked("kernel"), stacked("recurrent_kernel")
        outputs = self.op("LSTM", values, *kernels, bias, lengths, hidden_size=units, direction=direction)
        return [
            self.op("Squeeze", self.slice(outputs, way, way + 1, 1), self.integers(1))
            for way in range(directions)
        ]

    def serialize(self, output: str, shape: list[int | str]) -> bytes:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)]
        graph = helper.make_graph(self._nodes, "mlner", self._inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", _OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString()


def export_graphs(
    shape: Architecture, weights: Mapping[str, np.ndarray], sample: Mapping[str, np.ndarray]
) -> tuple[bytes, bytes]:
    """The word encoder and the sentence decoder. `sample` is the featurizer's output for any word."""
    encoder, width = _encoder(shape, _Graph(weights), sample)
    return encoder, _decoder(shape, _Graph(weights), width)


def stored_weights(*graphs: bytes) -> dict[str, np.ndarray]:
    tensors = [tensor for graph in graphs for tensor in onnx.load_from_string(graph).graph.initializer]
    return {
        tensor.name: np.frombuffer(tensor.raw_data, "<f2").reshape(tensor.dims).astype(np.float32)
        for tensor in tensors
        if tensor.data_type == TensorProto.FLOAT16
    }


def _encoder(shape: Architecture, graph: _Graph, sample: Mapping[str, np.ndarray]) -> tuple[bytes, int]:
    parts = [
        graph.op(
            "Gather", graph.weight("word_table.embeddings"), graph.input("words", TensorProto.INT32, ["n"])
        )
    ]
    width = shape.word_width
    if shape.characters != "none":
        parts += _spelling(shape, graph)
        width += shape.character_filters[-1]
    for name in ("hashed", "pretrained"):
        if name in sample:
            parts.append(graph.input(name, TensorProto.FLOAT, ["n", sample[name].shape[1]]))
            width += sample[name].shape[1]
    vectors = graph.op("Concat", *parts, axis=1)
    for depth, units in enumerate(shape.encoder_widths):
        vectors, width = graph.dense(vectors, f"encoder_{depth}"), units
    return graph.serialize(vectors, ["n", width]), width


def _spelling(shape: Architecture, graph: _Graph) -> list[str]:
    ids = graph.op("Transpose", graph.input("characters", TensorProto.INT32, ["n", shape.max_characters]))
    one = graph.integers(1, dtype=np.int32)
    present = graph.op("Min", ids, one)
    real = graph.op("Unsqueeze", graph.op("Cast", present, to=TensorProto.FLOAT), graph.integers(2))
    letters = graph.op("Mul", graph.op("Gather", graph.weight("character_table.embeddings"), ids), real)
    if shape.characters == "cnn":
        for depth in range(len(shape.character_filters)):
            letters = graph.op("Mul", graph.convolution(letters, f"character_cnn_{depth}"), real)
        return [graph.op("ReduceMax", letters, axes=[0], keepdims=0)]
    lengths = graph.op("Max", graph.op("ReduceSum", present, graph.integers(0), keepdims=0), one)
    forward, backward = graph.lstm(letters, lengths, "character_lstm", 2)
    last_first = graph.op(
        "ReverseSequence", forward, graph.op("Cast", lengths, to=TensorProto.INT64), batch_axis=1, time_axis=0
    )
    return [
        graph.op("Squeeze", graph.slice(way, 0, 1, 0), graph.integers(0)) for way in (last_first, backward)
    ]


def _decoder(shape: Architecture, graph: _Graph, width: int) -> bytes:
    local = words = graph.input("vectors", TensorProto.FLOAT, ["time", "batch", width])
    lengths = graph.input("lengths", TensorProto.INT32, ["batch"])
    if shape.word_cnn and shape.residual:
        local = graph.op("Add", words, graph.convolution(words, "word_cnn"))
    elif shape.word_cnn:
        word_vectors = graph.slice(words, 0, shape.word_width, 2)
        local = graph.op("Concat", word_vectors, graph.convolution(words, "word_cnn"), axis=2)
    read = graph.lstm(local, lengths, "lstm", shape.directions) if shape.directions else []
    hidden = graph.op("Concat", *([local, *read] if shape.residual or not read else read), axis=2)
    for depth in range(len(shape.decoder_widths)):
        hidden = graph.dense(hidden, f"decoder_{depth}")
    scores = graph.dense(hidden, "scorer", relu=False)
    return graph.serialize(scores, ["time", "batch", graph.weights["scorer.bias"].size])
