"""Whether a stranger's graphs are safe to run."""

from collections.abc import Iterable

import onnx
from google.protobuf.message import DecodeError

from submito_tools.bundle.sizes import OPERATORS, most_bytes
from submito_tools.io.fasta import MAX_RESIDUES

# For any one graph, on the longest protein that is read.
MAX_GRAPH_BYTES = 8 * 2**30
# For all of a model's graphs together, each of which keeps its memory, on an ordinary protein.
MAX_MODEL_BYTES = 2 * 2**30
ORDINARY_RESIDUES = 1000
# Numbers and truth values; text has no fixed size.
_TYPES = (onnx.TensorProto.FLOAT, onnx.TensorProto.FLOAT16, onnx.TensorProto.INT64, onnx.TensorProto.BOOL)


def check_graphs(graphs: Iterable[bytes]) -> None:
    """ValueError unless a model's graphs are plain arithmetic on their own numbers, within the limits on memory."""
    total = 0
    for graph in graphs:
        body = _plain_graph(graph)
        total += most_bytes(body, ORDINARY_RESIDUES)
        if total > MAX_MODEL_BYTES:
            raise ValueError(f"its graphs ask for more memory than the limit of {MAX_MODEL_BYTES >> 30} GiB")
        if most_bytes(body, MAX_RESIDUES) > MAX_GRAPH_BYTES:
            raise ValueError(f"a graph can ask for more memory than the limit of {MAX_GRAPH_BYTES >> 30} GiB")


def _plain_graph(graph: bytes) -> onnx.GraphProto:
    try:
        model = onnx.ModelProto.FromString(graph)
    except DecodeError:
        raise ValueError("a graph is not ONNX") from None
    body = model.graph
    # ONNX could otherwise read any file.
    if any(tensor.data_location or tensor.external_data for tensor in body.initializer):
        raise ValueError("a graph refers to an external file")
    plain = all(map(_is_plain, body.node)) and all(tensor.data_type in _TYPES for tensor in body.initializer)
    # A runtime also takes its own flat format, which it knows by this mark and which we have not checked.
    if model.functions or body.sparse_initializer or not body.node or not plain or graph[4:8] == b"ORTM":
        raise ValueError("a graph uses operators that mito-train does not write")
    return body


def _is_plain(node: onnx.NodeProto) -> bool:
    settings = node.attribute
    return (
        node.op_type in OPERATORS
        and not node.domain
        and len({item.name for item in settings}) == len(settings)
        and all(item.type in (item.INT, item.INTS, item.FLOAT) for item in settings)
        and all(item.i in _TYPES for item in settings if item.name == "to")
    )
