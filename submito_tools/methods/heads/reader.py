"""What each head is given, from the encoder's states."""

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


class Reader:
    """Runs the encoder, on a protein's ends or on all of it."""

    def __init__(self, spec: StateFeatures, device: Device = "cpu") -> None:
        self.spec, self._encoder = spec, Encoder(spec.layers, device)

    def ends(self, sequence: str) -> Encoded:
        """The screen's input: the pooled states of the two ends, then descriptors of the whole sequence."""
        states, positions = self._encoder.encode_ends(sequence, self.spec.first_residues, self.spec.last_residues)
        return Encoded(np.concatenate([pool_states(states, self.spec.pools), describe(sequence)]), states, positions)

    def whole(self, sequence: str, ends: Encoded | None = None) -> Encoded:
        """The compartments' input. A short protein is not read again if its ends were all of it."""
        states = ends.states if ends else None
        if states is None or len(states) < len(sequence):
            states = self._encoder.encode_whole(sequence, self.spec.window)
        return Encoded(pool_states(states, self.spec.pools), states, np.arange(len(sequence)))

    def n_terminus(self, ends: Encoded) -> Array:
        """The signal head's input: the last layer's states, and where each lies."""
        states = last_layer(ends)[: self.spec.first_residues]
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
