"""Whether a stranger's graph is safe to run."""

import onnx
from google.protobuf.message import DecodeError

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
