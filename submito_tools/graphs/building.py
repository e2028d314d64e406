"""Writing ONNX graphs operator by operator."""

from collections.abc import Mapping

import numpy as np
import onnx

from submito_tools.numeric import Array

RUNTIME_DOMAIN = "com.microsoft"
_TYPES = {
    "float32": onnx.TensorProto.FLOAT,
    "float16": onnx.TensorProto.FLOAT16,
    "int8": onnx.TensorProto.INT8,
    "int64": onnx.TensorProto.INT64,
}
# Seven bits, because with eight the sums overflow on a CPU that has AVX2 but no VNNI.
_LARGEST_ROUNDED_WEIGHT = 63


class Graph:
    """Values are passed around by name; an array among an operator's inputs becomes a constant."""

    def __init__(self) -> None:
        # Fixed versions, so that a newer onnx package cannot write what an older runtime refuses.
        opsets = [{"domain": "", "version": 18}, {"domain": RUNTIME_DOMAIN, "version": 1}]
        self._model = onnx.ModelProto(ir_version=8, opset_import=opsets, graph={"name": "submito"})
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

    def rounded_affine(self, value: str, weights: Array, bias: Array) -> str:
        """The same in small integers, which is less exact, and three times as fast on a CPU with VNNI."""
        steps = np.abs(weights).max(axis=0) / _LARGEST_ROUNDED_WEIGHT
        rounded, zeros = np.round(weights / steps).astype(np.int8), np.zeros(len(steps), np.int8)
        return self.op("DynamicQuantizeMatMul", value, rounded, steps, zeros, bias, domain=RUNTIME_DOMAIN)

    def serialize(self, outputs: Mapping[str, str]) -> bytes:
        for name, value in outputs.items():
            self._body.node.add(op_type="Identity", input=[value], output=[name])
            self._body.output.add(name=name, type={"tensor_type": {"elem_type": _TYPES["float32"]}})
        serialized: bytes = self._model.SerializeToString()
        return serialized
