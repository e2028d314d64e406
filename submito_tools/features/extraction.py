"""The features that a recipe names, for any number of proteins."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from submito_tools.errors import UsageError
from submito_tools.features.esm_encoder import WIDTH, Encoder
from submito_tools.features.pooling import pool_states
from submito_tools.features.pspcp import AAINDEX_ENTRIES, pspcp_terms
from submito_tools.features.residues import encode_residues
from submito_tools.graphs.running import Device
from submito_tools.numeric import Array
from submito_tools.profiles.collection import Profiles
from submito_tools.recipes import Features, LanguageModelFeatures, PspcpFeatures, needs_profiles
from submito_tools.records import AMINO_ACIDS
from submito_tools.system import parallel_map

Result = TypeVar("Result")
# Large enough for efficient matrix products, small enough to stay in the CPU's cache.
_RESIDUES_PER_BATCH = 1024


@dataclass(frozen=True)
class Encoded:
    values: Array
    # The language model's states, and the position in the protein of each; they live only as long as this object.
    states: Array | None = None
    positions: Array | None = None


class Extractor:
    def __init__(self, spec: Features, device: Device = "cpu") -> None:
        if device != "cpu" and not isinstance(spec, LanguageModelFeatures):
            raise UsageError("only language-model features, such as the default's, can be computed on a GPU")
        self.spec, self._device = spec, device

    @cached_property
    def _encoder(self) -> Encoder:
        assert isinstance(self.spec, LanguageModelFeatures)
        return Encoder(self.spec.layers, self._device)

    def map(
        self,
        function: Callable[[Encoded], Result],
        sequences: Sequence[str],
        profiles: Profiles | None,
        threads: int,
        wanted: Callable[[str], bool] = lambda _: True,
    ) -> Iterator[tuple[str, Result]]:
        """`function` of each distinct, wanted sequence's features, in no particular order.

        Both callables run on the worker threads, where their Python overlaps with other threads' arithmetic.
        """
        spec = self.spec
        if isinstance(spec, LanguageModelFeatures):
            # Loaded here, so that threads do not each load it.
            encoder = self._encoder
            batches = _batches_of_equal_length(sequences, spec.first_residues + spec.last_residues)
        else:
            batches = [[sequence] for sequence in dict.fromkeys(sequences)]

        def work(batch: list[str]) -> list[tuple[str, Result]]:
            if not (batch := list(filter(wanted, batch))):
                return []
            if isinstance(spec, LanguageModelFeatures):
                encoded = _embed(encoder, spec, batch)
            else:
                encoded = [Encoded(self._from_profile(sequence, profiles)) for sequence in batch]
            return list(zip(batch, map(function, encoded), strict=True))

        for results in parallel_map(work, batches, threads):
            yield from results

    def _from_profile(self, sequence: str, profiles: Profiles | None) -> Array:
        spec = self.spec
        assert not isinstance(spec, LanguageModelFeatures)
        profile = profiles.by_sequence[sequence] if profiles and needs_profiles(spec) else None
        if isinstance(spec, PspcpFeatures):
            return pspcp_terms(sequence, profile, spec.max_lag)
        return encode_residues(sequence, profile, spec.encodings)

    def blank(self, length: int) -> Array:
        """Zeros in the shape of a protein's features, for a record that cannot be scored."""
        spec = self.spec
        if isinstance(spec, LanguageModelFeatures):
            return np.zeros(len(spec.pools) * len(spec.layers) * WIDTH, np.float32)
        if isinstance(spec, PspcpFeatures):
            return np.zeros(len(AMINO_ACIDS) + len(AAINDEX_ENTRIES) * spec.max_lag, np.float32)
        return encode_residues("X" * length, None, spec.encodings)


def _batches_of_equal_length(sequences: Sequence[str], longest: int) -> list[list[str]]:
    by_length = defaultdict(list)
    for sequence in dict.fromkeys(sequences):
        by_length[min(len(sequence), longest)].append(sequence)
    batches = []
    for length, group in sorted(by_length.items(), reverse=True):
        size = max(1, _RESIDUES_PER_BATCH // length)
        batches += [group[start : start + size] for start in range(0, len(group), size)]
    return batches


def _embed(encoder: Encoder, spec: LanguageModelFeatures, batch: Sequence[str]) -> list[Encoded]:
    first, last = spec.first_residues, spec.last_residues
    seen = [np.r_[: min(first, len(sequence)), max(first, len(sequence) - last) : len(sequence)] for sequence in batch]
    states = encoder.encode([sequence[:first] + sequence[first:][-last:] for sequence in batch])
    return [
        Encoded(pool_states(rows, spec.pools), rows, positions) for rows, positions in zip(states, seen, strict=True)
    ]
