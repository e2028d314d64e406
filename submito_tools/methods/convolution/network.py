"""DeepMito's network: defined in Keras, written as an ONNX graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from submito_tools.graphs.building import Graph
from submito_tools.methods.keras_backend import keras, tf
from submito_tools.numeric import Array
from submito_tools.recipes.schema import Convolution


class Network:
    """One convolution, maximum and average pooling side by side, a linear hidden layer, and a sigmoid per class.

    It learns on centred inputs, which takes far fewer epochs. That is only a change of variables:
    `parameters` gives the same network for raw, zero-padded inputs.
    """

    def __init__(self, spec: Convolution, centre: Array, classes: int, seed: int) -> None:
        self._centre, self._padding = centre, _padding(spec.width)
        first = keras.initializers.VarianceScaling(spec.initial_scale**2, "fan_avg", "uniform", seed)
        second, third = (keras.initializers.GlorotUniform(seed + offset) for offset in (1, 2))
        self._dropout = keras.layers.Dropout(spec.dropout, seed=seed)
        self._convolution = keras.layers.Conv1D(spec.filters, spec.width, activation="relu", kernel_initializer=first)
        self._hidden = keras.layers.Dense(spec.hidden_units, kernel_initializer=second)
        self._output = keras.layers.Dense(classes, kernel_initializer=third)
        self._convolution.build((1, None, len(centre)))
        self._hidden.build((None, 2 * spec.filters))
        self._output.build((None, spec.hidden_units))
        self.variables = [*self._convolution.weights, *self._hidden.weights, *self._output.weights]

    def pack(self, proteins: Sequence[Array]) -> tuple[Array, Array]:
        """The proteins end to end, each with its own padding, and whose each output row is: -1 for the padding's."""
        residues = np.concatenate([np.pad(protein, [self._padding, [0, 0]]) for protein in proteins])
        between = np.full(sum(self._padding), -1)
        owners = np.concatenate([np.r_[np.full(len(protein), i), between] for i, protein in enumerate(proteins)])
        return residues, owners[: len(owners) - len(between)].astype(np.int32)

    def logits(self, residues: Any, owners: Any, training: bool = False) -> Any:
        """A row for each protein that was packed. Padding does not reach the pooling."""
        activations = self._convolution((residues - self._centre)[None])[0]
        pools = (
            pool(activations, owners, owners[-1] + 1)
            for pool in (tf.math.unsorted_segment_max, tf.math.unsorted_segment_mean)
        )
        return self._output(self._hidden(self._dropout(tf.concat(list(pools), axis=1), training=training)))

    def parameters(self) -> list[Array]:
        """Kernels and biases, in the order of the layers."""
        kernel, bias, *dense = (variable.numpy() for variable in self.variables)
        return [kernel, bias - self._centre @ kernel.sum(axis=0), *dense]


def _padding(width: int) -> list[int]:
    return [(width - 1) // 2, width // 2]


def export_network(parameters: Sequence[Array]) -> bytes:
    """The same network from its kernels and biases, in Keras's order and layout."""
    kernel, bias, hidden_kernel, hidden_bias, output_kernel, output_bias = parameters
    width, channels, _ = kernel.shape
    graph = Graph()
    residues = graph.input("features", ["residues", channels])
    signal = graph.op("Unsqueeze", graph.op("Transpose", residues), np.array([0]))
    filters = np.ascontiguousarray(kernel.transpose(2, 1, 0))
    activations = graph.op("Relu", graph.op("Conv", signal, filters, bias, pads=_padding(width)))
    pools = (graph.op(kind, activations, np.array([0, 2]), keepdims=0) for kind in ("ReduceMax", "ReduceMean"))
    hidden = graph.affine(graph.op("Concat", *pools, axis=0), hidden_kernel, hidden_bias)
    return graph.serialize({"probabilities": graph.op("Sigmoid", graph.affine(hidden, output_kernel, output_bias))})
