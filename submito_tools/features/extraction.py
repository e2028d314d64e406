"""The features that a recipe names, for one protein at a time."""

from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from submito_tools.errors import UsageError
from submito_tools.features.esm_encoder import WIDTH, Encoder
from submito_tools.features.pooling import pool_states
from submito_tools.features.pspcp import AAINDEX_ENTRIES, pspcp_terms
from submito_tools.features.residues import encode_residues
from submito_tools.graphs.running import Device
from submito_tools.numeric import Array
from submito_tools.recipes.schema import Features, LanguageModelFeatures, PspcpFeatures, ResidueFeatures
from submito_tools.records import AMINO_ACIDS


class Encoded(NamedTuple):
    """A protein's features and, if they are pooled states, those states and the index in the protein of each."""

    values: Array
    states: Array | None = None
    positions: Array | None = None


class Extractor(Protocol):
    """One kind of features."""

    def encode(self, sequence: str, profile: Array | None) -> Encoded:
        """The features of a protein. Threads may call this side by side."""

    def blank(self, length: int) -> Array:
        """Zeros in the shape of a protein's features, for a record that cannot be scored."""


def make_extractor(spec: Features, device: Device = "cpu") -> Extractor:
    """The extractor for a recipe's `features` section."""
    if device != "cpu" and not spec.needs.weights:
        raise UsageError("only language-model features, such as the default's, can be computed on a GPU")
    extractor: Extractor = _EXTRACTORS[spec.kind](spec, device)
    return extractor


class _PooledStates:
    def __init__(self, spec: LanguageModelFeatures, device: Device) -> None:
        self._spec, self._device = spec, device

    @cached_property
    def _encoder(self) -> Encoder:
        """Loaded late, because stored features need no weights."""
        return Encoder(self._spec.layers, self._device)

    def encode(self, sequence: str, profile: Array | None) -> Encoded:
        states, positions = self._encoder.encode_ends(sequence, self._spec.first_residues, self._spec.last_residues)
        return Encoded(pool_states(states, self._spec.pools), states, positions)

    def blank(self, length: int) -> Array:
        return np.zeros(len(self._spec.pools) * len(self._spec.layers) * WIDTH, np.float32)


class _SequencesOnly:
    """States take 2.5 kB a residue, so they are not stored: the heads compute them from the sequence."""

    def __init__(self, spec: Features, device: Device) -> None:
        pass

    def encode(self, sequence: str, profile: Array | None) -> Encoded:
        return Encoded(self.blank(len(sequence)))

    def blank(self, length: int) -> Array:
        return np.zeros(0, np.float32)


class _ResidueEncodings:
    def __init__(self, spec: ResidueFeatures, device: Device) -> None:
        self._encodings = spec.encodings

    def encode(self, sequence: str, profile: Array | None) -> Encoded:
        return Encoded(encode_residues(sequence, profile, self._encodings))

    def blank(self, length: int) -> Array:
        return encode_residues("X" * length, None, self._encodings)


class _PspcpTerms:
    def __init__(self, spec: PspcpFeatures, device: Device) -> None:
        self._max_lag = spec.max_lag

    def encode(self, sequence: str, profile: Array | None) -> Encoded:
        return Encoded(pspcp_terms(sequence, profile, self._max_lag))

    def blank(self, length: int) -> Array:
        return np.zeros(len(AMINO_ACIDS) + len(AAINDEX_ENTRIES) * self._max_lag, np.float32)


_EXTRACTORS: dict[str, Any] = {
    "language_model": _PooledStates,
    "states": _SequencesOnly,
    "residues": _ResidueEncodings,
    "pspcp": _PspcpTerms,
}
