"""The head for N-terminal signals: which kind a protein has, and where each kind would be cut."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from submito_tools.graphs.building import Graph
from submito_tools.methods.heads.network import Layers, Tensor, Trunk, draw_batches, padded, train
from submito_tools.methods.keras_backend import keras
from submito_tools.numeric import Array
from submito_tools.recipes.schema import ResidueNetwork
from submito_tools.records import Signal

# The first attention pools are the cleavage sites, one for each kind but `none`; the others look where they like.
_SITES = len(Signal) - 1
_POOLS = _SITES + 3
_HIDDEN_UNITS = 64
_OUT_OF_REACH = -1e4
# Rare kinds are drawn more often than they occur, so the logits are shifted back to the shares of a typical proteome.
_PROTEOME_SHARES = (0.73, 0.05, 0.02, 0.2)
# Bayes's rule would give 1, but a network that nearly separates its examples has absorbed less of their shares.
_SHARE_CORRECTION = 0.6


class SignalExample(NamedTuple):
    """The N terminus of a training protein. `kind` counts through Signal."""

    states: Array
    kind: int
    weight: float
    # The index of the signal's last residue, and how far to trust it: 0 if it is unknown.
    site: int = 0
    site_weight: float = 0


class SignalNetwork:
    """The trunk, attention pools over it, and one hidden layer to the kinds."""

    def __init__(self, spec: ResidueNetwork, sample: Array, seed: int) -> None:
        self.layers = layers = Layers(seed)
        self._trunk = Trunk(spec, layers, sample)
        self._attention = layers.dense(spec.channels, _POOLS)
        self._dropout = layers.dropout(spec.dropout)
        self._hidden = layers.dense(_POOLS * spec.channels, _HIDDEN_UNITS)
        self._kinds = layers.dense(_HIDDEN_UNITS, len(Signal))

    def __call__(self, states: Tensor, present: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        """Logits of the kinds, and log-probabilities of the sites as (protein, residue, kind)."""
        ops = keras.ops
        features = self._trunk(states, present, training)
        attention = ops.log_softmax(self._attention(features) + _OUT_OF_REACH * (1 - present[..., None]), axis=1)
        pooled = ops.reshape(ops.matmul(ops.swapaxes(ops.exp(attention), 1, 2), features), (states.shape[0], -1))
        hidden = ops.relu(self._hidden(self._dropout(pooled, training=training)))
        return self._kinds(hidden), attention[..., :_SITES]

    def export(self, offsets: Array) -> bytes:
        """A graph from one N terminus to `kinds` (logits) and `attention` (probabilities as pool, residue)."""
        graph = Graph()
        features = self._trunk.export(graph)
        attention = graph.op("Softmax", graph.op("Transpose", graph.affine(features, *self._attention.get_weights())))
        pooled = graph.op("Reshape", graph.op("MatMul", attention, features), np.array([-1]))
        hidden = graph.op("Relu", graph.affine(pooled, *self._hidden.get_weights()))
        kernel, bias = self._kinds.get_weights()
        kinds = graph.affine(hidden, kernel, bias + offsets)
        return graph.serialize({"kinds": kinds, "attention": attention})


def fit_signal_network(spec: ResidueNetwork, examples: Sequence[SignalExample], length: int, seed: int) -> bytes:
    """One trained network, for N termini of at most `length` residues."""
    sample = np.concatenate([example.states for example in examples[:: max(1, len(examples) // 200)]])
    network, ops = SignalNetwork(spec, sample, seed), keras.ops

    def loss(states: Tensor, present: Tensor, kinds: Tensor, sites: Tensor) -> Tensor:
        kind_logits, log_sites = network(states, present, training=True)
        kind_loss = keras.losses.sparse_categorical_crossentropy(kinds, kind_logits, from_logits=True)
        return ops.mean(kind_loss - ops.sum(sites * log_sites, axis=(1, 2)))

    def batch(chosen: Array) -> tuple[Array, ...]:
        drawn = [examples[index] for index in chosen]
        sites = np.zeros((len(drawn), length, _SITES), np.float32)
        for row, example in zip(sites, drawn, strict=True):
            row[example.site, example.kind - 1] = example.site_weight
        return *padded([example.states for example in drawn], length), np.array([e.kind for e in drawn]), sites

    weights = np.array([example.weight for example in examples])
    batches = draw_batches(spec, weights, seed)
    train(spec, len(examples), network.layers, loss, map(batch, batches))
    drawn_shares = np.bincount([example.kind for example in examples], weights, len(Signal)) / weights.sum()
    ratios = np.divide(_PROTEOME_SHARES, drawn_shares, out=np.ones(len(Signal)), where=drawn_shares > 0)
    return network.export(_SHARE_CORRECTION * np.log(ratios))
