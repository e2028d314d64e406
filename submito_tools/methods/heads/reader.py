"""What each head is given, from the encoder's states."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from submito_tools.features.descriptors import describe
from submito_tools.features.esm_encoder import WIDTH, Encoder
from submito_tools.features.extraction import Encoded
from submito_tools.features.pooling import pool_states
from submito_tools.graphs.running import Device
from submito_tools.numeric import Array
from submito_tools.recipes.schema import StateFeatures

_POSITION_BUMPS = 12
# What a skim reads of the N and C termini: enough to tell that a signal is there, and to cut a signal peptide.
_SKIMMED = (64, 16)


class Reader:
    """Runs the encoder, on a protein's ends or on all of it."""

    def __init__(self, spec: StateFeatures, device: Device = "cpu") -> None:
        self.spec, self._encoder = spec, Encoder(spec.layers, device)

    def ends(self, sequence: str) -> Encoded:
        """The screen's input: the pooled states of the two ends, then descriptors of the whole sequence."""
        spec = self.spec
        return self._pooled(sequence, *self._encoder.encode_ends(sequence, spec.first_residues, spec.last_residues))

    @property
    def can_skim(self) -> bool:
        """Whether a skim reads less than `ends`."""
        return self.spec.first_residues > _SKIMMED[0]

    def skim(self, sequences: Sequence[str]) -> list[Encoded]:
        """A rough `ends` of each, at a quarter of the cost: of fewer residues, and in small integers."""
        read = [self._rounded_encoder.encode_ends(sequence, *_SKIMMED) for sequence in sequences]
        return [self._pooled(sequence, *ends) for sequence, ends in zip(sequences, read, strict=True)]

    def _pooled(self, sequence: str, states: Array, positions: Array) -> Encoded:
        return Encoded(np.concatenate([pool_states(states, self.spec.pools), describe(sequence)]), states, positions)

    @cached_property
    def _rounded_encoder(self) -> Encoder:
        """Always on the CPU: the runtime has no such operator for a GPU."""
        return Encoder(self.spec.layers, rounded=True)

    def whole(self, sequence: str, ends: Encoded | None = None) -> Encoded:
        """The compartments' input. A short protein is not read again if its ends were all of it."""
        states = ends.states if ends else None
        if states is None or len(states) < len(sequence):
            states = self._encoder.encode_whole(sequence, self.spec.window)
        return Encoded(pool_states(states, self.spec.pools), states, np.arange(len(sequence)))

    def n_terminus(self, ends: Encoded) -> Array:
        """The signal head's input: the last layer's states, and where each lies."""
        assert ends.positions is not None
        states = last_layer(ends)[ends.positions == np.arange(len(ends.positions))][: self.spec.first_residues]
        return np.hstack([states, self._position_code[: len(states)]])

    @cached_property
    def _position_code(self) -> Array:
        """Smooth bumps along the N terminus, narrowest at its start, so that neighbouring positions learn together."""
        along = np.sqrt(np.arange(self.spec.first_residues) / self.spec.first_residues)[:, None]
        distances = (along - np.linspace(0, 1, _POSITION_BUMPS)) * (_POSITION_BUMPS - 1)
        code: Array = np.exp(-(distances**2)).astype(np.float32)
        return code


def last_layer(encoded: Encoded) -> Array:
    """The membrane head's input."""
    assert encoded.states is not None
    return encoded.states[:, -WIDTH:]
