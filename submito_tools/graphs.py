"""Writing ONNX graphs operator by operator, and running them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
import onnxruntime
from google.protobuf.message import DecodeError
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]
RUNTIME_DOMAIN = "com.microsoft"


class Graph:
    """Values are passed around by name; an array among an operator's inputs becomes a constant."""

    def __init__(self) -> None:
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._nodes: list[onnx.NodeProto] = []

    def input(self, name: str, shape: list[int | str], dtype: int = onnx.TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, dtype, shape))
        return name

    def constant(self, value: Array | float) -> str:
        """Doubles become floats. Half precision is stored as such, to halve the file, and widened on loading."""
        array = np.asarray(value)
        name = f"constant{len(self._constants)}"
        narrowed = array.astype(np.float32) if array.dtype == np.float64 else array
        self._constants.append(numpy_helper.from_array(narrowed, name))
        return self.op("Cast", name, to=onnx.TensorProto.FLOAT) if array.dtype == np.float16 else name

    def op(self, kind: str, *inputs: str | Array | float, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def affine(self, value: str, weights: Array, bias: Array) -> str:
        return self.op("Add", self.op("MatMul", value, weights), bias)

    def serialize(self, outputs: Mapping[str, str]) -> bytes:
        renames = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        declared = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes + renames, "submito", self._inputs, declared, self._constants)
        # Fixed versions, so that a newer onnx package cannot write what an older runtime refuses.
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        serialized: bytes = helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
        return serialized


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """A session that computes on the calling thread.

    Callers run it from several threads at once. That scales better than splitting each operator,
    and keeps results independent of the number of threads.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Patterns are kept for each input shape, and every protein length is a new shape.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


# What our own models use. None of them loops, nests a graph or touches a file.
_MODEL_OPERATORS = frozenset(
    """Abs Add Cast Concat Conv Div Exp Gemm Identity Less MatMul Mul ReduceMax ReduceMean ReduceMin ReduceSum
    ReduceSumSquare Relu Reshape Sigmoid Softmax Sqrt Sub Transpose Unsqueeze Where""".split()  # noqa: SIM905
)


def check_graph(graph: bytes) -> None:
    """ValueError unless the graph is plain arithmetic on its own numbers. ONNX could otherwise read any file."""
    try:
        model = onnx.ModelProto.FromString(graph)
    except DecodeError:
        raise ValueError("a graph is not ONNX") from None
    body = model.graph
    plain = (onnx.AttributeProto.INT, onnx.AttributeProto.INTS, onnx.AttributeProto.FLOAT)
    if any(tensor.data_location or tensor.external_data for tensor in body.initializer):
        raise ValueError("a graph refers to an external file")
    unusual = (
        node.op_type not in _MODEL_OPERATORS or node.domain or any(item.type not in plain for item in node.attribute)
        for node in body.node
    )
    # A runtime also takes its own flat format, which it knows by this mark and which we have not checked.
    if model.functions or body.sparse_initializer or not body.node or any(unusual) or graph[4:8] == b"ORTM":
        raise ValueError("a graph uses operators that mito-train does not write")
