"""DeepMito's network: trained in Keras, written as an ONNX graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from submito_tools.errors import SubmitoError
from submito_tools.graphs.building import Graph
from submito_tools.methods.examples import Example, weights
from submito_tools.methods.keras_backend import keras, tf
from submito_tools.numeric import Array
from submito_tools.recipes.schema import Convolution


class Network:
    """One convolution, maximum and average pooling side by side, a linear hidden layer, and a sigmoid per class.

    It learns on centred inputs, where SGD needs far fewer epochs. That is only a change of variables:
    `parameters` gives the same network for raw, zero-padded inputs.
    """

    def __init__(self, spec: Convolution, centre: Array, classes: int, seed: int) -> None:
        self._centre = centre
        self._padding = [_padding(spec.width), [0, 0]]
        first, second, third = (keras.initializers.GlorotUniform(seed + offset) for offset in range(3))
        self._convolution = keras.layers.Conv1D(spec.filters, spec.width, activation="relu", kernel_initializer=first)
        self._hidden = keras.layers.Dense(spec.hidden_units, kernel_initializer=second)
        self._output = keras.layers.Dense(classes, kernel_initializer=third)
        self._convolution.build((1, None, len(centre)))
        self._hidden.build((None, 2 * spec.filters))
        self._output.build((None, spec.hidden_units))
        self.variables = [*self._convolution.weights, *self._hidden.weights, *self._output.weights]

    def logits(self, residues: Any) -> Any:
        """One protein at a time, so no batch padding can reach the pooling."""
        activations = self._convolution((keras.ops.pad(residues, self._padding) - self._centre)[None])
        pools = [keras.ops.max(activations, axis=1), keras.ops.mean(activations, axis=1)]
        return self._output(self._hidden(keras.ops.concatenate(pools, axis=1)))[0]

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


def fit_network(
    spec: Convolution, training: Sequence[Example], validation: Sequence[Example], classes: int, seed: int
) -> bytes:
    """The network as it stands `patience` epochs after its lowest validation loss.

    Going back to that epoch is worse: the loss rises from overconfidence while the rare classes are still being learnt.
    """
    channels = training[0].values.shape[1]
    network = Network(spec, np.concatenate([example.values for example in training]).mean(axis=0), classes, seed)
    accumulate = {"gradient_accumulation_steps": spec.batch_size} if spec.batch_size > 1 else {}
    optimizer = (
        keras.optimizers.SGD(spec.learning_rate, spec.momentum, **accumulate)
        if spec.optimizer == "sgd"
        else keras.optimizers.Adam(spec.learning_rate, **accumulate)
    )
    optimizer.build(network.variables)

    def protein_loss(residues: Any, target: Any, weight: Any) -> Any:
        wanted = tf.one_hot(target, classes)
        return weight * tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(wanted, network.logits(residues)))

    def protein_step(residues: Any, target: Any, weight: Any) -> None:
        with tf.GradientTape() as tape:
            value = protein_loss(residues, target, weight)
        optimizer.apply(tape.gradient(value, network.variables), network.variables)

    def tensors(examples: Sequence[Example]) -> list[tuple[Any, ...]]:
        pairs = zip(examples, weights(examples, spec.weighting), strict=True)
        return [(tf.constant(e.values), tf.constant(e.target), tf.constant(weight, tf.float32)) for e, weight in pairs]

    signature = [tf.TensorSpec((None, channels)), tf.TensorSpec((), tf.int32), tf.TensorSpec(())]
    loss, step = (
        tf.function(f, input_signature=signature).get_concrete_function() for f in (protein_loss, protein_step)
    )
    to_train, to_validate = tensors(training), tensors(validation)
    random = np.random.default_rng(seed)
    best_loss, best_epoch = np.inf, 0
    for epoch in range(spec.max_epochs):
        for index in random.permutation(len(to_train)):
            step(*to_train[index])
        validation_loss = sum(float(loss(*protein)) for protein in to_validate)
        if not np.isfinite(validation_loss):
            raise SubmitoError("the network's training diverged; lower the recipe's learning_rate")
        if validation_loss < best_loss:
            best_loss, best_epoch = validation_loss, epoch
        elif epoch - best_epoch >= spec.patience:
            break
    return export_network(network.parameters())
