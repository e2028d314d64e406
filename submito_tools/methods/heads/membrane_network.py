"""The head for membrane segments: for each residue, whether it is in a helix or a strand that crosses a membrane."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from submito_tools.graphs.building import Graph
from submito_tools.methods.heads.network import Layers, Tensor, Trunk, draw_batches, padded, train
from submito_tools.methods.heads.segments import RESIDUE_CLASSES, UNKNOWN
from submito_tools.methods.keras_backend import keras
from submito_tools.numeric import Array
from submito_tools.recipes.schema import ResidueNetwork

# Training sees a random stretch of this many residues at a time.
_CROP = 192


class MembraneExample(NamedTuple):
    """A whole training protein, with the class of each residue."""

    states: Array
    classes: Array
    weight: float


class MembraneNetwork:
    """The trunk, and a linear layer to the classes."""

    def __init__(self, spec: ResidueNetwork, sample: Array, seed: int) -> None:
        self.layers = Layers(seed)
        self._trunk = Trunk(spec, self.layers, sample)
        self._classes = self.layers.dense(spec.channels, RESIDUE_CLASSES)

    def __call__(self, states: Tensor, present: Tensor, training: bool = False) -> Tensor:
        """Logits as (protein, residue, class)."""
        return self._classes(self._trunk(states, present, training))

    def export(self) -> bytes:
        """A graph from one protein's states to `probabilities` as (residue, class)."""
        graph = Graph()
        features = self._trunk.export(graph)
        logits = graph.affine(features, *self._classes.get_weights())
        return graph.serialize({"probabilities": graph.op("Softmax", logits)})


def fit_membrane_network(spec: ResidueNetwork, examples: Sequence[MembraneExample], seed: int) -> bytes:
    """One trained network."""
    sample = np.concatenate([example.states[:_CROP] for example in examples[:: max(1, len(examples) // 200)]])
    network, ops, random = MembraneNetwork(spec, sample, seed), keras.ops, np.random.default_rng(seed)

    def loss(states: Tensor, present: Tensor, classes: Tensor) -> Tensor:
        logits = network(states, present, training=True)
        losses = keras.losses.sparse_categorical_crossentropy(classes, logits, from_logits=True, ignore_class=UNKNOWN)
        return ops.mean(losses * present)

    def crop(example: MembraneExample) -> tuple[Array, Array]:
        # Centred on any residue, so that the termini are seen as often as the middle.
        spare = max(0, len(example.classes) - _CROP)
        start = np.clip(random.integers(len(example.classes)) - _CROP // 2, 0, spare)
        return example.states[start : start + _CROP], example.classes[start : start + _CROP]

    def batch(chosen: Array) -> tuple[Array, ...]:
        states, classes = zip(*(crop(examples[index]) for index in chosen), strict=True)
        return *padded(states, _CROP), padded(classes, _CROP)[0]

    batches = draw_batches(spec, np.array([example.weight for example in examples]), seed)
    train(spec, len(examples), network.layers, loss, map(batch, batches))
    return network.export()
