"""What the Keras heads share: their first layers, and the loop that trains them."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from submito_tools.graphs.building import Graph
from submito_tools.methods.keras_backend import keras, rising_then_falling, tf
from submito_tools.numeric import Array
from submito_tools.recipes.schema import ResidueNetwork, Schedule

Tensor = Any


class Layers:
    """Makes the layers of one network from a seed, and keeps their weights together."""

    def __init__(self, seed: int) -> None:
        self._seeds = itertools.count(1000 * seed % 2**30)
        self.variables: list[Any] = []

    def _built(self, layer: Any, shape: tuple[int | None, ...]) -> Any:
        layer.build(shape)
        self.variables += layer.trainable_weights
        return layer

    def _initializer(self) -> Any:
        return keras.initializers.GlorotUniform(next(self._seeds))

    def dense(self, inputs: int, outputs: int) -> Any:
        """A linear layer."""
        return self._built(keras.layers.Dense(outputs, kernel_initializer=self._initializer()), (None, inputs))

    def convolution(self, channels: int, width: int) -> Any:
        """A linear layer over a window of residues."""
        layer = keras.layers.Conv1D(channels, width, padding="same", kernel_initializer=self._initializer())
        return self._built(layer, (None, None, channels))

    def dropout(self, rate: float) -> Any:
        """Noise against overfitting; it acts only when called with `training`."""
        return keras.layers.Dropout(rate, seed=next(self._seeds))


class Projection:
    """A linear layer on inputs that are standardized by the training set's mean and spread."""

    def __init__(self, layers: Layers, sample: Array, outputs: int) -> None:
        sample = sample.astype(np.float32)
        spread = sample.std(axis=0)
        self.centre = sample.mean(axis=0)
        self._scale = (1 / np.where(spread > 1e-4, spread, np.inf))[:, None].astype(np.float32)
        self._dense = layers.dense(len(self.centre), outputs)

    def _raw_weights(self) -> tuple[Tensor, Tensor]:
        # Scaling the kernel costs far less than scaling every input.
        kernel = self._dense.kernel * self._scale
        return kernel, self._dense.bias - keras.ops.matmul(self.centre[None], kernel)[0]

    def __call__(self, values: Tensor) -> Tensor:
        kernel, bias = self._raw_weights()
        return keras.ops.matmul(keras.ops.cast(values, "float32"), kernel) + bias

    def weights(self) -> tuple[Array, Array]:
        """The kernel and bias for inputs that are not standardized."""
        kernel, bias = self._raw_weights()
        return kernel.numpy(), bias.numpy()


class Trunk:
    """From the encoder's states to a few features for each residue, by a projection and residual convolutions."""

    def __init__(self, spec: ResidueNetwork, layers: Layers, sample: Array) -> None:
        self._projection = Projection(layers, sample, spec.channels)
        self._convolutions = [layers.convolution(spec.channels, width) for width in spec.widths]
        self._dropout = layers.dropout(spec.dropout)

    def __call__(self, states: Tensor, present: Tensor, training: bool) -> Tensor:
        """`present` is 0 for the padding of a batch, which then looks like the end of the protein."""
        mask = present[..., None]
        features = self._dropout(keras.ops.relu(self._projection(states)), training=training) * mask
        for convolution in self._convolutions:
            features += keras.ops.relu(convolution(features)) * mask
        return features

    def export(self, graph: Graph) -> str:
        """The same for one protein, from the graph's input `features`."""
        states = graph.input("features", ["residues", len(self._projection.centre)])
        projected = graph.op("Relu", graph.affine(states, *self._projection.weights()))
        features = graph.op("Unsqueeze", graph.op("Transpose", projected), np.array([0]))
        for convolution in self._convolutions:
            kernel, bias = convolution.get_weights()
            filters, half = np.ascontiguousarray(kernel.transpose(2, 1, 0)), len(kernel) // 2
            convolved = graph.op("Conv", features, filters, bias, pads=[half, half])
            features = graph.op("Add", features, graph.op("Relu", convolved))
        return graph.op("Transpose", graph.op("Reshape", features, np.array([len(bias), -1])))


def padded(rows: Sequence[Array], length: int) -> tuple[Array, Array]:
    """Arrays of at most this length as one batch, and 1 where it is not padding."""
    batch = np.zeros((len(rows), length, *rows[0].shape[1:]), rows[0].dtype)
    for target, row in zip(batch, rows, strict=True):
        target[: len(row)] = row
    return batch, np.less.outer(np.arange(length), [len(row) for row in rows]).T.astype(np.float32)


def draw_batches(schedule: Schedule, weights: Array, seed: int) -> Iterator[Array]:
    """The examples of each step, drawn in proportion to their weights."""
    steps = schedule.steps(len(weights))
    yield from np.random.default_rng(seed).choice(len(weights), (steps, schedule.batch_size), p=weights / weights.sum())


def train(
    schedule: Schedule, examples: int, layers: Layers, loss: Callable[..., Tensor], batches: Iterator[tuple[Array, ...]]
) -> None:
    """Lower `loss(*batch)` by AdamW, with a learning rate that rises quickly and then falls to zero."""
    steps = schedule.steps(examples)
    rate = rising_then_falling(schedule.learning_rate, steps, max(1, steps // 10))
    optimizer = keras.optimizers.AdamW(rate, weight_decay=schedule.weight_decay)
    optimizer.build(layers.variables)

    def step(*batch: Tensor) -> None:
        with tf.GradientTape() as tape:
            value = loss(*batch)
        optimizer.apply(tape.gradient(value, layers.variables), layers.variables)

    compiled = tf.function(step, autograph=False)
    for batch in batches:
        compiled(*batch)
