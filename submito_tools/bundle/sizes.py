"""The most memory that an ONNX graph can ask for, worked out without running it.

ONNX's own shape inference gives up at a slice whose ends are computed, so each operator has a rule here that bounds
its output's dimensions from above. An operator without a rule cannot be used in a model.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import onnx

Shape = tuple[int, ...]
_BYTES_PER_NUMBER = 4


@dataclass
class _Step:
    """One use of an operator, with the largest shape of each of its inputs."""

    node: onnx.NodeProto
    shapes: list[Shape]
    constants: dict[str, onnx.TensorProto]

    def setting(self, name: str, position: int | None = None) -> list[int]:
        """The whole numbers in an attribute, or in the constant input at that position; empty if there is neither."""
        if position is not None and len(self.node.input) > position and self.node.input[position]:
            return [int(value) for value in onnx.numpy_helper.to_array(self.constants[self.node.input[position]]).flat]
        given = (item for item in self.node.attribute if item.name == name)
        return next(([item.i] if item.type == item.INT else list(item.ints) for item in given), [])


def _broadcast(*shapes: Shape) -> Shape:
    return tuple(map(max, itertools.zip_longest(*(shape[::-1] for shape in shapes), fillvalue=1)))[::-1]


def _elementwise(step: _Step) -> Shape:
    return _broadcast(*step.shapes)


def _reduced(step: _Step) -> Shape:
    shape = step.shapes[0]
    axes = {axis % len(shape) for axis in step.setting("axes", 1)}
    if not axes and not any(step.setting("noop_with_empty_axes")):
        axes = set(range(len(shape)))
    if step.setting("keepdims") == [0]:
        return tuple(size for axis, size in enumerate(shape) if axis not in axes)
    return tuple(1 if axis in axes else size for axis, size in enumerate(shape))


def _transposed(step: _Step) -> Shape:
    return tuple(step.shapes[0][axis] for axis in step.setting("perm")) or step.shapes[0][::-1]


def _unsqueezed(step: _Step) -> Shape:
    axes, sizes = step.setting("axes", 1), iter(step.shapes[0])
    rank = len(step.shapes[0]) + len(axes)
    added = {axis % rank for axis in axes}
    return tuple(1 if axis in added else next(sizes, 1) for axis in range(rank))


def _reshaped(step: _Step) -> Shape:
    shape, wanted = step.shapes[0], step.setting("shape", 1)
    rest = math.prod(shape) // math.prod(size for size in wanted if size > 0)
    # 0 keeps a dimension, and -1 takes the rest.
    return tuple(size if size > 0 else rest if size else shape[axis] for axis, size in enumerate(wanted))


def _joined(step: _Step) -> Shape:
    shape, axis = list(_broadcast(*step.shapes)), step.setting("axis")[0]
    shape[axis] = sum(part[axis] for part in step.shapes)
    return tuple(shape)


def _matrix_product(step: _Step) -> Shape:
    left, right = step.shapes
    return (*_broadcast(left[:-2], right[:-2]), *left[-2:-1], *(right[-1:] if len(right) > 1 else ()))


def _general_product(step: _Step) -> Shape:
    left, right = step.shapes[:2]
    return left[1 if any(step.setting("transA")) else 0], right[0 if any(step.setting("transB")) else 1]


def _convolved(step: _Step) -> Shape:
    # Along one dimension only: in four or more, the runtime makes a large copy of its input.
    (batch, _, length), (filters, _, _) = step.shapes[:2]
    return batch, filters, length + sum(map(abs, step.setting("pads")))


_ELEMENTWISE = "Abs Add Cast Div Erf Exp Identity LayerNormalization Less Mul Relu Sigmoid Softmax Sqrt Sub Where"
# What our own models use. None of them loops, nests a graph or touches a file.
OPERATORS: dict[str, Callable[[_Step], Shape]] = {
    **dict.fromkeys(_ELEMENTWISE.split(), _elementwise),
    **dict.fromkeys(("ReduceMax", "ReduceMean", "ReduceMin", "ReduceSum", "ReduceSumSquare"), _reduced),
    "Concat": _joined,
    "Conv": _convolved,
    "Gemm": _general_product,
    "MatMul": _matrix_product,
    "Reshape": _reshaped,
    "Shape": lambda step: (len(step.shapes[0]),),
    "Slice": lambda step: step.shapes[0],
    "Transpose": _transposed,
    "Unsqueeze": _unsqueezed,
}


def most_bytes(graph: onnx.GraphProto, residues: int) -> int:
    """The size of all the graph's values together, in single precision, for a protein of at most this length.

    ValueError if it cannot be known, as when a shape is computed or the operators are out of order.
    """
    constants = {tensor.name: tensor for tensor in graph.initializer}
    shapes: dict[str, Shape] = {}

    def define(name: str, shape: Shape) -> None:
        if name in shapes or min(shape, default=0) < 0 or len(shape) > 8 or math.prod(shape) >= 2**63:
            raise ValueError
        shapes[name] = shape

    try:
        for tensor in graph.initializer:
            define(tensor.name, tuple(tensor.dims))
        for given in graph.input:
            # An input that declares no dimensions would accept any.
            if not (dimensions := given.type.tensor_type.shape.dim):
                raise ValueError
            define(given.name, tuple(size.dim_value or residues for size in dimensions))
        for node in graph.node:
            shape = OPERATORS[node.op_type](_Step(node, [shapes[name] for name in node.input if name], constants))
            for name in filter(None, node.output):
                define(name, shape)
    except (LookupError, ValueError, TypeError, ArithmeticError):
        raise ValueError("a graph has values whose size cannot be known in advance") from None
    return _BYTES_PER_NUMBER * sum(map(math.prod, shapes.values()))
