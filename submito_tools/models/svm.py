"""RBF support-vector machines, trained in scikit-learn and written as ONNX graphs.

LIBSVM decides between each pair of classes. A class's score here is its worst margin against any other,
so the best score goes to the class that wins all its duels, as in LIBSVM's vote, but varies smoothly.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.svm import SVC
from sklearn.utils.extmath import randomized_svd

from submito_tools.confusion import confusion_matrix, gcc
from submito_tools.errors import SubmitoError
from submito_tools.features.pspcp import AAINDEX_ENTRIES
from submito_tools.graphs.building import Graph
from submito_tools.models.examples import Example, family_folds, weights
from submito_tools.numeric import Array
from submito_tools.recipes import ProjectedSvm, PspcpSvm
from submito_tools.records import AMINO_ACIDS

Svm = ProjectedSvm | PspcpSvm
# The kernel matrix takes eight bytes for each pair of proteins.
MAX_EXAMPLES = 30_000
# A margin that no real duel reaches: a class against itself, or against one that has no examples.
_WALKOVER = 100.0
_SMALLEST_DENOMINATOR = 1e-3
_PATH_STEPS = 8


@dataclass(frozen=True)
class _Space:
    """The map into the kernel's space: `(divided values - centre) * scale @ basis`."""

    centre: Array
    scale: Array
    basis: Array
    # PSPCP divides each vector by a weighted sum of its own terms.
    divisor: Array | None = None

    def project(self, values: Array) -> Array:
        projected: Array = ((_divide(values, self.divisor) - self.centre) * self.scale) @ self.basis.astype(np.float32)
        return projected


def _divide(values: Array, divisor: Array | None) -> Array:
    if divisor is None:
        return values
    totals = values @ divisor
    divided: Array = values / np.where(np.abs(totals) < _SMALLEST_DENOMINATOR, _SMALLEST_DENOMINATOR, totals)
    return divided


def _projected_space(spec: ProjectedSvm, values: Array, seed: int) -> _Space:
    centre, spread = values.mean(axis=0), values.std(axis=0)
    scale = np.repeat(spec.pool_weights, values.shape[1] // len(spec.pool_weights)) / np.where(
        spread > 1e-6, spread, np.inf
    )
    standard = (values - centre) * scale.astype(np.float32)
    _, strengths, axes = randomized_svd(standard, min(spec.components, *values.shape), n_iter=3, random_state=seed)
    # Two random proteins then lie at a mean squared distance of one.
    scale /= np.sqrt(2 * np.sum(strengths**2) / len(values)) or 1
    return _Space(centre, scale.astype(np.float32), axes.T.astype(np.float16))


def _pspcp_space(spec: PspcpSvm, values: Array) -> _Space:
    used = len(AMINO_ACIDS) + len(AAINDEX_ENTRIES) * spec.lags
    divisor = np.zeros((values.shape[1], 1), np.float32)
    divisor[: len(AMINO_ACIDS)], divisor[len(AMINO_ACIDS) : used] = 1, spec.weight
    divided = _divide(values, divisor)
    low, high = divided.min(axis=0), divided.max(axis=0)
    # Each term is scaled to -1..1, as LIBSVM's tools do. That cancels the weight in the numerator.
    scale = 2 / np.where(high > low, high - low, np.inf)
    return _Space((low + high) / 2, scale, np.eye(values.shape[1], used, dtype=np.float16), divisor)


@dataclass(frozen=True)
class _Duels:
    """The margin of class i against class j is `kernel @ coefficients[:, i, j] + offsets[i, j]`."""

    coefficients: Array
    offsets: Array

    def scores(self, kernel: Array) -> Array:
        worst: Array = (np.tensordot(kernel, self.coefficients, 1) + self.offsets).min(axis=2)
        return worst


def _fit_duels(kernel: Array, targets: Array, sample_weights: Array, classes: int, cost: float) -> _Duels:
    present = np.unique(targets)
    coefficients = np.zeros((len(targets), classes, classes))
    offsets = np.where(np.isin(np.arange(classes), present), _WALKOVER, -_WALKOVER)[:, None].repeat(classes, axis=1)
    for first, second in itertools.combinations(present, 2):
        rows = np.flatnonzero((targets == first) | (targets == second))
        part = kernel if len(rows) == len(kernel) else kernel[np.ix_(rows, rows)]
        svm = SVC(C=cost, kernel="precomputed").fit(part, targets[rows] == first, sample_weights[rows])
        coefficients[rows[svm.support_], first, second] = svm.dual_coef_[0]
        coefficients[:, second, first] = -coefficients[:, first, second]
        offsets[first, second], offsets[second, first] = svm.intercept_[0], -svm.intercept_[0]
    return _Duels(coefficients, offsets)


class _Problem:
    """A training set in the kernel's space."""

    def __init__(self, spec: Svm, examples: Sequence[Example], classes: int, seed: int) -> None:
        if len(examples) > MAX_EXAMPLES:
            raise SubmitoError(f"an SVM trains on at most {MAX_EXAMPLES:,} proteins; thin the set with mito-dataset")
        self._spec, self._examples, self._classes, self._seed = spec, examples, classes, seed
        self.targets = np.array([example.target for example in examples])
        self._weights = weights(examples, spec.weighting)
        values = np.stack([example.values for example in examples])
        self.space = (
            _projected_space(spec, values, seed) if isinstance(spec, ProjectedSvm) else _pspcp_space(spec, values)
        )
        # Rounded as they will be stored, so that the saved model is the one that was fitted.
        self.points = self.space.project(values).astype(np.float16)
        exact = self.points.astype(float)
        self.norms = np.sum(exact**2, axis=1)
        self._kernel = exact @ (2 * spec.gamma * exact.T)
        self._kernel -= spec.gamma * self.norms
        self._kernel -= spec.gamma * self.norms[:, None]
        np.exp(self._kernel, out=self._kernel)

    def fit(self) -> _Duels:
        return _fit_duels(self._kernel, self.targets, self._weights, self._classes, self._spec.cost)

    def held_out_scores(self, fold_count: int) -> Array:
        """Each example's scores from a machine that saw none of its family."""
        folds = family_folds(self._examples, fold_count, self._seed)
        scores = np.zeros((len(folds), self._classes))
        for fold in np.unique(folds):
            held, kept = folds == fold, folds != fold
            kernel = self._kernel[np.ix_(kept, kept)]
            duels = _fit_duels(kernel, self.targets[kept], self._weights[kept], self._classes, self._spec.cost)
            scores[held] = duels.scores(self._kernel[np.ix_(held, kept)])
        return scores


def validation_gcc(spec: Svm, examples: Sequence[Example], classes: int, seed: int) -> float:
    problem = _Problem(spec, examples, classes, seed)
    calls = problem.held_out_scores(spec.inner_folds or 5).argmax(axis=1)
    return float(gcc(confusion_matrix(problem.targets, calls, classes)))


def _calibrate(scores: Array, targets: Array, sample_weights: Array, priors: Array | None) -> tuple[Array, Array]:
    """The slope of a softmax for each call, since some classes are harder to be sure of than others, and its bias.

    With priors there is one slope. Without them there is no bias, so calls stay as the SVM made them.
    """
    classes = scores.shape[1]
    # A fold that lacked a class says nothing about how sure to be.
    usable = np.abs(scores).max(axis=1) < _WALKOVER
    if len(np.unique(targets[usable])) < classes:
        return np.ones(classes), np.zeros(classes)
    scores, targets, sample_weights = scores[usable], targets[usable], sample_weights[usable]
    if priors is not None:
        sample_weights = sample_weights * (priors / np.bincount(targets, sample_weights))[targets]
    calls = scores.argmax(axis=1)

    def unpack(parameters: Array) -> tuple[Array, Array]:
        shared, own = parameters[0], parameters[1:]
        return (np.exp(shared + own), 0 * own) if priors is None else (np.exp(shared + 0 * own), own)

    def loss(parameters: Array) -> float:
        slopes, bias = unpack(parameters)
        logits = slopes[calls, None] * scores + bias
        fit = -np.average(log_softmax(logits, axis=1)[np.arange(len(targets)), targets], weights=sample_weights)
        # Keeps a small, perfectly separated set from claiming certainty.
        return float(fit + np.sum(parameters**2) / len(targets))

    return unpack(minimize(loss, np.zeros(1 + classes)).x)


def fit_svm(
    spec: Svm, examples: Sequence[Example], classes: int, seed: int, priors: Array | None = None, explains: bool = True
) -> bytes:
    problem = _Problem(spec, examples, classes, seed)
    slopes, bias = np.ones(classes), np.zeros(classes)
    if spec.inner_folds:
        # Probabilities are for proteins as they come, not as they are weighted to steer the boundary.
        natural = weights(examples, spec.weighting.model_copy(update={"class_balance": 0, "mitochondrial_columns": {}}))
        slopes, bias = _calibrate(problem.held_out_scores(spec.inner_folds), problem.targets, natural, priors)
    duels, space = problem.fit(), problem.space
    explains = explains and space.divisor is None
    # Only the search for neighbours needs the proteins that are not support vectors.
    kept = duels.coefficients.any(axis=(1, 2)) | explains
    norms = problem.norms[kept]

    graph = Graph()
    values = graph.input("features", [1, len(space.centre)])
    if space.divisor is not None:
        total = graph.op("MatMul", values, space.divisor)
        too_small = graph.op("Less", graph.op("Abs", total), _SMALLEST_DENOMINATOR)
        values = graph.op("Div", values, graph.op("Where", too_small, _SMALLEST_DENOMINATOR, total))
    basis, points, scale = (graph.constant(array) for array in (space.basis, problem.points[kept], space.scale))
    point = graph.op("MatMul", graph.op("Mul", graph.op("Sub", values, space.centre), scale), basis)
    products = graph.op("Gemm", point, points, transB=1)
    norm = graph.op("ReduceSumSquare", point)

    def kernel_at(norm: str, products: str) -> str:
        distances = graph.op("Sub", graph.op("Add", norm, norms), graph.op("Mul", products, 2.0))
        return graph.op("Exp", graph.op("Mul", distances, -spec.gamma))

    kernel = kernel_at(norm, products)
    margins = graph.affine(kernel, duels.coefficients[kept].reshape(len(norms), -1), duels.offsets.ravel())
    by_pair = graph.op("Reshape", margins, np.array([classes, classes]))
    scores = graph.op("ReduceMin", by_pair, np.array([1]), keepdims=0)
    slope = graph.op(
        "ReduceMax", graph.op("Where", graph.op("Less", scores, graph.op("ReduceMax", scores)), 0.0, slopes)
    )
    outputs = {"probabilities": graph.op("Softmax", graph.op("Add", graph.op("Mul", scores, slope), bias))}
    if explains:
        # For explanations: the gradient of each class's mean margin over the others, and the training proteins.
        # It is averaged along the line from the typical protein to this one (integrated gradients). At the protein
        # alone, it can point back towards the class's centre, and so speak against the very signals that led there.
        steps = (np.arange(_PATH_STEPS)[:, None] + 0.5) / _PATH_STEPS
        along = kernel_at(graph.op("Mul", norm, steps**2), graph.op("Mul", products, steps))
        margin = graph.constant(duels.coefficients.sum(axis=2).T * 2 * spec.gamma / (classes - 1) / _PATH_STEPS)
        pull = graph.op("Mul", graph.op("ReduceSum", along, np.array([0])), margin)
        own = graph.op("Gemm", margin, graph.op("MatMul", steps.T, along), transB=1)
        towards = graph.op("Mul", graph.op("Sub", graph.op("MatMul", pull, points), graph.op("Mul", own, point)), slope)
        lengths = graph.op("Sqrt", graph.op("Mul", norm, norms + 1e-12))
        outputs |= {
            "gradient": graph.op("Mul", graph.op("Gemm", towards, basis, transB=1), scale),
            "typical": graph.constant(space.centre),
            "similarity": graph.op("Div", products, lengths),
            "members": graph.constant(np.array([example.protein for example in examples], np.float32)),
        }
    return graph.serialize(outputs)
