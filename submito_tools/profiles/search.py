"""Profiles for a batch of proteins: from the cache where possible, otherwise searched in parallel."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from submito_tools.console import log, progress
from submito_tools.io.files import scratch_folder
from submito_tools.profiles import prefilter
from submito_tools.profiles.cache import Cache, digest
from submito_tools.profiles.collection import Profiles
from submito_tools.profiles.database import Database, program_version
from submito_tools.profiles.psiblast import NO_HITS, psiblast_matrix
from submito_tools.system import parallel_map

# Bounds the scratch space, and the prefiltering that an interrupted run loses.
_BATCH = 1000


@dataclass(frozen=True)
class SearchSettings:
    search: str = "fast"
    iterations: int = 3
    evalue: float = 0.001
    max_hits: int = 5000


class ProfileSearch:
    def __init__(self, database: Path, cache: Cache, settings: SearchSettings, threads: int) -> None:
        self._cache, self._settings, self._threads = cache, settings, threads
        self._fast = settings.search == "fast"
        self._database = Database(database, cache)
        self.meta = {
            **vars(settings),
            "database": self._database.fingerprint,
            "psiblast": program_version("psiblast"),
        }
        if self._fast:
            self.meta |= {"mmseqs": program_version("mmseqs"), "prefilter": prefilter.REVISION}

    def build_indexes(self) -> None:
        if self._fast:
            self._database.mmseqs_index(self._threads)

    def _key(self, sequence: str) -> str:
        return digest(sequence, sorted(self.meta.items()))

    def run(self, sequences: Sequence[str]) -> Profiles:
        matrices = {sequence: self._cache.load_profile(self._key(sequence), len(sequence)) for sequence in sequences}
        missing = [sequence for sequence, matrix in matrices.items() if matrix is None]
        if len(missing) < len(matrices):
            log.info("%d of %d profiles are in the cache", len(matrices) - len(missing), len(matrices))
        # The slowest searches start first, so that none is left running alone at the end.
        missing.sort(key=len, reverse=True)
        with progress("profiles", len(missing)) as bar:
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                with scratch_folder() as folder:
                    jobs = zip(batch, self._targets(batch, folder), strict=True)
                    for sequence, matrix in zip(batch, parallel_map(self._search, jobs, self._threads), strict=True):
                        matrices[sequence] = matrix
                        bar.update()
        return Profiles({key: m if m is not None and len(m) else None for key, m in matrices.items()}, self.meta)

    def _targets(self, batch: Sequence[str], folder: Path) -> list[Sequence[object]]:
        """psiblast's arguments for what to search; none for a sequence without candidates."""
        if not self._fast:
            return [("-db", self._database.blast_name)] * len(batch)
        files = prefilter.write_candidates(batch, self._database.mmseqs_index(self._threads), folder, self._threads)
        # -dbsize keeps the e-values of the whole database.
        size = self._database.residues
        return [("-subject", files[i], "-dbsize", size) if i in files else () for i in range(len(batch))]

    def _search(self, job: tuple[str, Sequence[object]]) -> NDArray[np.int8]:
        sequence, target = job
        wanted = self._settings
        matrix = (
            psiblast_matrix(sequence, target, wanted.iterations, wanted.evalue, wanted.max_hits) if target else NO_HITS
        )
        self._cache.store_profile(self._key(sequence), matrix)
        return matrix
