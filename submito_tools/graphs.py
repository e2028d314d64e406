"""Writing ONNX graphs operator by operator, and running them."""

import importlib.machinery
import importlib.util
import io
import re
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any, Literal

import numpy as np
import onnxruntime
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from submito_tools.errors import SubmitoError

Array = NDArray[Any]
Device = Literal["cpu", "cuda"]
RUNTIME_DOMAIN = "com.microsoft"
_CUDA = "CUDAExecutionProvider"


def _load_schema() -> Any:
    """ONNX's message classes alone: importing the whole package takes as long as the rest of a prediction."""
    package = importlib.util.find_spec("onnx")
    spec = package and importlib.machinery.PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    if not (spec and spec.loader):
        raise ModuleNotFoundError("No module named 'onnx'", name="onnx")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


_onnx = _load_schema()
_TYPES = {"float32": _onnx.TensorProto.FLOAT, "float16": _onnx.TensorProto.FLOAT16, "int64": _onnx.TensorProto.INT64}


class Graph:
    """Values are passed around by name; an array among an operator's inputs becomes a constant."""

    def __init__(self) -> None:
        # Fixed versions, so that a newer onnx package cannot write what an older runtime refuses.
        opsets = [{"domain": "", "version": 18}, {"domain": RUNTIME_DOMAIN, "version": 1}]
        self._model = _onnx.ModelProto(ir_version=8, opset_import=opsets, graph={"name": "submito"})
        self._body = self._model.graph

    def input(self, name: str, shape: list[int | str], dtype: str = "float32") -> str:
        sizes = [{"dim_value" if isinstance(size, int) else "dim_param": size} for size in shape]
        self._body.input.add(name=name, type={"tensor_type": {"elem_type": _TYPES[dtype], "shape": {"dim": sizes}}})
        return name

    def constant(self, value: Array | float) -> str:
        """Doubles become floats. Half precision is stored as such, to halve the file, and widened on loading."""
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        name = f"constant{len(self._body.initializer)}"
        content = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
        self._body.initializer.add(name=name, dims=array.shape, data_type=_TYPES[array.dtype.name], raw_data=content)
        return self.op("Cast", name, to=_TYPES["float32"]) if array.dtype == np.float16 else name

    def op(self, kind: str, *inputs: str | Array | float, domain: str = "", **attributes: float | list[int]) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"value{len(self._body.node)}"
        node = self._body.node.add(op_type=kind, domain=domain, input=names, output=[output])
        for name, value in attributes.items():
            field, type_name = {int: ("i", "INT"), float: ("f", "FLOAT"), list: ("ints", "INTS")}[type(value)]
            node.attribute.add(name=name, type=type_name, **{field: value})
        return output

    def affine(self, value: str, weights: Array, bias: Array) -> str:
        return self.op("Add", self.op("MatMul", value, weights), bias)

    def serialize(self, outputs: Mapping[str, str]) -> bytes:
        for name, value in outputs.items():
            self._body.node.add(op_type="Identity", input=[value], output=[name])
            self._body.output.add(name=name, type={"tensor_type": {"elem_type": _TYPES["float32"]}})
        serialized: bytes = self._model.SerializeToString()
        return serialized


def open_session(graph: bytes, device: Device = "cpu") -> onnxruntime.InferenceSession:
    """A session that, on a CPU, computes on the calling thread.

    Callers run it from several threads at once. That scales better than splitting each operator,
    and keeps results independent of the number of threads.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Patterns are kept for each input shape, and every protein length is a new shape.
    options.enable_mem_pattern = False
    if device == "cuda":
        return _open_on_gpu(graph, options)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _open_on_gpu(graph: bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    if _CUDA not in onnxruntime.get_available_providers():
        raise SubmitoError("the device cuda needs onnxruntime-gpu in place of onnxruntime; see the extra [cuda]")
    onnxruntime.set_default_logger_severity(4)
    problem = "no usable NVIDIA GPU, driver or CUDA libraries"
    try:
        # The runtime prints its complaints to standard output, where the predictions go.
        with redirect_stdout(io.StringIO()):
            onnxruntime.preload_dlls()
            # TF32 keeps only three digits, and the results must be the CPU's.
            session = onnxruntime.InferenceSession(graph, options, [(_CUDA, {"use_tf32": 0})], enable_fallback=False)
        # Without its libraries, the runtime silently computes on the CPU.
        if _CUDA in session.get_providers():
            return session
    # The runtime's errors share no base class.
    except Exception as error:
        found = re.search(r"CUDA failure \d+: [^;\n]+", str(error))
        problem = found[0].strip() if found else problem
    raise SubmitoError(f"cannot compute on the device cuda: {problem}")


# What our own models use. None of them loops, nests a graph or touches a file.
_MODEL_OPERATORS = frozenset(
    """Abs Add Cast Concat Conv Div Exp Gemm Identity Less MatMul Mul ReduceMax ReduceMean ReduceMin ReduceSum
    ReduceSumSquare Relu Reshape Sigmoid Softmax Sqrt Sub Transpose Unsqueeze Where""".split()  # noqa: SIM905
)


def check_graph(graph: bytes) -> None:
    """ValueError unless the graph is plain arithmetic on its own numbers. ONNX could otherwise read any file."""
    try:
        model = _onnx.ModelProto.FromString(graph)
    except DecodeError:
        raise ValueError("a graph is not ONNX") from None
    body = model.graph
    plain = (_onnx.AttributeProto.INT, _onnx.AttributeProto.INTS, _onnx.AttributeProto.FLOAT)
    if any(tensor.data_location or tensor.external_data for tensor in body.initializer):
        raise ValueError("a graph refers to an external file")
    unusual = (
        node.op_type not in _MODEL_OPERATORS or node.domain or any(item.type not in plain for item in node.attribute)
        for node in body.node
    )
    # A runtime also takes its own flat format, which it knows by this mark and which we have not checked.
    if model.functions or body.sparse_initializer or not body.node or any(unusual) or graph[4:8] == b"ORTM":
        raise ValueError("a graph uses operators that mito-train does not write")
