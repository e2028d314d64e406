"""A fitted SVM as an ONNX graph, with the outputs that explain its calls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from submito_tools.graphs.building import Graph
from submito_tools.methods.attribution import PATH
from submito_tools.methods.svm.space import SMALLEST_DENOMINATOR, Space
from submito_tools.numeric import Array


@dataclass(frozen=True)
class Machine:
    """Everything that was fitted. Class i beats class j by `kernel @ coefficients[:, i, j] + offsets[i, j]`."""

    space: Space
    points: Array
    gamma: float
    coefficients: Array
    offsets: Array
    # The softmax takes the slope of the winning class.
    slopes: Array
    bias: Array


def export_svm(machine: Machine, members: Sequence[int] | None) -> bytes:
    """A graph from `features` to `probabilities`. Given each point's protein as `members`, it also explains them."""
    if members is None:
        # Only the search for neighbours needs the points that are not support vectors.
        support = machine.coefficients.any(axis=(1, 2))
        machine = replace(machine, points=machine.points[support], coefficients=machine.coefficients[support])
    svm = _SvmGraph(machine)
    outputs = {"probabilities": svm.probabilities}
    if members is not None:
        outputs |= {
            "gradient": svm.integrated_gradient(),
            "typical": svm.graph.constant(machine.space.centre),
            "similarity": svm.cosine_similarity(),
            "members": svm.graph.constant(np.array(members, np.float32)),
        }
    return svm.graph.serialize(outputs)


class _SvmGraph:
    """Builds the probabilities, and keeps the names of the values that explanations reuse."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self.graph = machine, Graph()
        graph, space, classes = self.graph, machine.space, len(machine.offsets)
        self._norms = np.sum(machine.points.astype(float) ** 2, axis=1)
        self._basis, self._points, self._scale = map(graph.constant, (space.basis, machine.points, space.scale))
        standardized = graph.op("Mul", graph.op("Sub", self._input(), space.centre), self._scale)
        self._point = graph.op("MatMul", standardized, self._basis)
        self._products = graph.op("Gemm", self._point, self._points, transB=1)
        self._norm = graph.op("ReduceSumSquare", self._point)

        kernel = self._kernel(self._norm, self._products)
        margins = graph.affine(kernel, machine.coefficients.reshape(len(self._norms), -1), machine.offsets.ravel())
        by_pair = graph.op("Reshape", margins, np.array([classes, classes]))
        scores = graph.op("ReduceMin", by_pair, np.array([1]), keepdims=0)
        loses = graph.op("Less", scores, graph.op("ReduceMax", scores))
        self._slope = graph.op("ReduceMax", graph.op("Where", loses, 0.0, machine.slopes))
        self.probabilities = graph.op("Softmax", graph.op("Add", graph.op("Mul", scores, self._slope), machine.bias))

    def _input(self) -> str:
        graph, space = self.graph, self._machine.space
        values = graph.input("features", [1, len(space.centre)])
        if space.divisor is None:
            return values
        total = graph.op("MatMul", values, space.divisor)
        too_small = graph.op("Less", graph.op("Abs", total), SMALLEST_DENOMINATOR)
        return graph.op("Div", values, graph.op("Where", too_small, SMALLEST_DENOMINATOR, total))

    def _kernel(self, norm: str, products: str) -> str:
        op = self.graph.op
        squared_distances = op("Sub", op("Add", norm, self._norms), op("Mul", products, 2.0))
        return op("Exp", op("Mul", squared_distances, -self._machine.gamma))

    def integrated_gradient(self) -> str:
        """For each class, the gradient of its mean margin over the others, averaged along PATH.

        The gradient of one kernel term is 2 gamma (training point - protein) times that term.
        """
        machine, op = self._machine, self.graph.op
        kernels = self._kernel(op("Mul", self._norm, PATH**2), op("Mul", self._products, PATH))
        rivals = len(machine.offsets) - 1
        factors = self.graph.constant(machine.coefficients.sum(axis=2).T * 2 * machine.gamma / rivals / len(PATH))
        point_weights = op("Mul", op("ReduceSum", kernels, np.array([0])), factors)
        protein_weight = op("Gemm", factors, op("MatMul", PATH.T, kernels), transB=1)
        in_space = op("Sub", op("MatMul", point_weights, self._points), op("Mul", protein_weight, self._point))
        return op("Mul", op("Gemm", op("Mul", in_space, self._slope), self._basis, transB=1), self._scale)

    def cosine_similarity(self) -> str:
        """Between the protein and each training point."""
        op = self.graph.op
        return op("Div", self._products, op("Sqrt", op("Mul", self._norm, self._norms + 1e-12)))
