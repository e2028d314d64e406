"""The head that says whether a protein is mitochondrial, from the pooled states of its ends."""

from collections.abc import Sequence

import numpy as np

from submito_tools.graphs.building import Graph
from submito_tools.methods.attribution import PATH
from submito_tools.methods.examples import Example, weights
from submito_tools.methods.heads.network import Layers, Projection, Tensor, draw_batches, train
from submito_tools.methods.keras_backend import keras
from submito_tools.numeric import Array
from submito_tools.recipes.schema import PooledNetwork


class ScreenNetwork:
    """One hidden layer, and a logit each for other and mitochondrial proteins."""

    def __init__(self, spec: PooledNetwork, sample: Array, seed: int) -> None:
        self.layers = Layers(seed)
        self._hidden = Projection(self.layers, sample, spec.hidden_units)
        self._dropout = self.layers.dropout(spec.dropout)
        self._logits = self.layers.dense(spec.hidden_units, 2)

    def __call__(self, values: Tensor, training: bool = False) -> Tensor:
        return self._logits(self._dropout(keras.ops.relu(self._hidden(values)), training=training))

    def export(self) -> bytes:
        """A graph from `features` to `logits`, with the `gradient` and `typical` protein that explain them."""
        graph, centre = Graph(), self._hidden.centre
        kernel, bias = self._hidden.weights()
        output_kernel, output_bias = self._logits.get_weights()
        stored_kernel = graph.constant(kernel)
        hidden = graph.op("Gemm", graph.input("features", [1, len(centre)]), stored_kernel, bias)
        logits = graph.op("Reshape", graph.affine(graph.op("Relu", hidden), output_kernel, output_bias), np.array([2]))

        at_centre = centre @ kernel + bias
        along_path = graph.op("Add", graph.op("Mul", graph.op("Sub", hidden, at_centre), PATH), at_centre)
        active = graph.op("ReduceMean", graph.op("Where", graph.op("Less", along_path, 0.0), 0.0, 1.0), np.array([0]))
        leads = (output_kernel - output_kernel[:, ::-1]).T
        gradient = graph.op("Gemm", graph.op("Mul", active, leads), stored_kernel, transB=1)
        return graph.serialize({"logits": logits, "gradient": gradient, "typical": graph.constant(centre)})


def fit_screen_network(spec: PooledNetwork, examples: Sequence[Example], seed: int) -> bytes:
    """One trained network."""
    sample = np.stack([example.values for example in examples[:: max(1, len(examples) // 2000)]])
    network = ScreenNetwork(spec, sample, seed)

    def loss(values: Tensor, targets: Tensor) -> Tensor:
        logits = network(values, training=True)
        return keras.ops.mean(keras.losses.sparse_categorical_crossentropy(targets, logits, from_logits=True))

    def batch(chosen: Array) -> tuple[Array, ...]:
        return np.stack([examples[i].values for i in chosen]), np.array([examples[i].target for i in chosen])

    batches = draw_batches(spec, weights(examples, spec.weighting), seed)
    train(spec, len(examples), network.layers, loss, map(batch, batches))
    return network.export()
