"""The first layers of ESM-2 as an ONNX graph.

It is written with ONNX Runtime's fused attention, rotary and GELU operators, which an export from a
training framework does not produce. Proteins are read one at a time, which on a CPU is as fast as in batches.
"""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from submito_tools.features.esm_weights import load_weights
from submito_tools.graphs.building import RUNTIME_DOMAIN, Graph
from submito_tools.graphs.running import Device, open_session
from submito_tools.numeric import Array

WIDTH = 320
_OVERLAP = 64
_HEADS = 20
_MAX_TOKENS = 1024
_START, _END, _FIRST_RESIDUE_TOKEN = 0, 2, 4
_RESIDUE_TOKENS = "LAGVSERTIDPKQNFYMHWCXBUZO"
# Training masked 12% of tokens and zeroed their embeddings; inference scales down to match.
_EMBEDDING_SCALE = 1 - 0.15 * 0.8

_TOKEN_OF_BYTE = np.full(256, _FIRST_RESIDUE_TOKEN + _RESIDUE_TOKENS.index("X"), np.int64)
_TOKEN_OF_BYTE[list(_RESIDUE_TOKENS.encode())] = _FIRST_RESIDUE_TOKEN + np.arange(len(_RESIDUE_TOKENS))


class Encoder:
    """Gives the states of the chosen layers side by side, as a row for each residue."""

    def __init__(self, layers: Sequence[int], device: Device = "cpu", *, rounded: bool = False) -> None:
        """`rounded` trades precision for speed: a head's log-odds then move by a tenth or two."""
        self._session = open_session(_build_graph(load_weights(), layers, rounded), device)

    def encode(self, sequence: str) -> Array:
        """The states of a sequence of at most 1,022 residues."""
        tokens = np.r_[_START, _TOKEN_OF_BYTE[np.frombuffer(sequence.encode(), np.uint8)], _END]
        states: Array = self._session.run(None, {"tokens": tokens[None]})[0]
        return states[0, 1:-1]

    def encode_ends(self, sequence: str, first: int, last: int) -> tuple[Array, Array]:
        """The states of the two ends, joined, and the index in the protein of each."""
        length = len(sequence)
        positions = np.r_[: min(first, length), max(first, length - last) : length]
        return self.encode(sequence[:first] + sequence[first:][-last:]), positions

    def encode_whole(self, sequence: str, window: int) -> Array:
        """The states of every residue, each from the overlapping window in which it lies further from the edge."""
        length = len(sequence)
        if length <= window:
            return self.encode(sequence)
        count = math.ceil((length - _OVERLAP) / (window - _OVERLAP))
        size = math.ceil((length - _OVERLAP) / count) + _OVERLAP
        starts = np.linspace(0, length - size, count).round().astype(int)
        cuts = [0, *(starts[1:] + _OVERLAP // 2), length]
        return np.concatenate(
            [
                self.encode(sequence[start : start + size])[low - start : high - start]
                for start, (low, high) in zip(starts, itertools.pairwise(cuts), strict=True)
            ]
        )


def _build_graph(weights: Mapping[str, Array], layers: Sequence[int], rounded: bool) -> bytes:
    graph = Graph()

    def normalize(value: str, name: str) -> str:
        return graph.op("LayerNormalization", value, weights[f"{name}.weight"], weights[f"{name}.bias"], epsilon=1e-5)

    def dense(value: str, name: str, *, exact: bool = False) -> str:
        affine = graph.rounded_affine if rounded and not exact else graph.affine
        return affine(value, weights[f"{name}.weight"].T, weights[f"{name}.bias"])

    frequencies = weights["esm.encoder.layer.0.attention.self.rotary_embeddings.inv_freq"]
    angles = np.outer(np.arange(_MAX_TOKENS), frequencies)
    rotation = [graph.constant(table) for table in (np.zeros(1, np.int64), np.cos(angles), np.sin(angles))]
    tokens = graph.input("tokens", ["sequences", "tokens"], "int64")
    embeddings = graph.constant(weights["esm.embeddings.word_embeddings.weight"] * _EMBEDDING_SCALE)
    state = graph.op("Gather", embeddings, tokens)
    states = []
    for index in range(max(layers)):
        layer = f"esm.encoder.layer.{index}"
        # The first layer's projections depend on the token alone, so they are tables, computed once on loading.
        normal = normalize(state if index else embeddings, f"{layer}.attention.LayerNorm")
        parts = (dense(normal, f"{layer}.attention.self.{part}", exact=not index) for part in ("query", "key", "value"))
        query, key, value = (part if index else graph.op("Gather", part, tokens) for part in parts)
        query, key = (graph.op("RotaryEmbedding", part, *rotation, domain=RUNTIME_DOMAIN) for part in (query, key))
        attended = graph.op("MultiHeadAttention", query, key, value, num_heads=_HEADS, domain=RUNTIME_DOMAIN)
        state = graph.op("Add", state, dense(attended, f"{layer}.attention.output.dense"))
        wide = dense(normalize(state, f"{layer}.LayerNorm"), f"{layer}.intermediate.dense")
        state = graph.op("Add", state, dense(graph.op("Gelu", wide, domain=RUNTIME_DOMAIN), f"{layer}.output.dense"))
        states.append(state)
    return graph.serialize({"states": graph.op("Concat", *(states[layer - 1] for layer in layers), axis=2)})
