"""Profiles for a set of proteins: from the cache where possible, otherwise searched in parallel."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from submito_tools.console import log, progress
from submito_tools.io.files import scratch_folder
from submito_tools.profiles import prefilter
from submito_tools.profiles.cache import Cache, digest
from submito_tools.profiles.collection import Profiles
from submito_tools.profiles.database import Database, program_version
from submito_tools.profiles.psiblast import INCLUSION_EVALUE, NO_HITS, psiblast_matrix
from submito_tools.profiles.store import Matrix, MatrixStore
from submito_tools.system import parallel_map

# Bounds the scratch space, and the prefiltering that an interrupted run loses.
_BATCH = 1000


@dataclass(frozen=True)
class SearchSettings:
    """The options that decide a matrix; docs/profiles.md explains them."""

    search: str = "fast"
    iterations: int = 3
    evalue: float = 0.001
    max_hits: int = 5000


class ProfileSearch:
    """Searches of one database. `meta` names everything that a matrix depends on, apart from its sequence."""

    def __init__(self, database: Path, cache: Cache, settings: SearchSettings, threads: int, memory: int) -> None:
        self._cache, self._settings, self._threads = cache, settings, threads
        self._fast = settings.search == "fast"
        self._database = Database(database, cache)
        self.meta = {
            **vars(settings),
            "database": self._database.fingerprint,
            "psiblast": program_version("psiblast"),
        }
        if settings.evalue > INCLUSION_EVALUE:
            self.meta["inclusion"] = settings.evalue
        if self._fast:
            self._plan = prefilter.Plan(self._database.blast.residues, threads, memory)
            self._mmseqs_index = self._database.mmseqs_index(self._plan)
            self.meta |= {"mmseqs": program_version("mmseqs"), "prefilter": prefilter.REVISION}
            self.meta |= dict.fromkeys(self._plan.marks, True)

    def build_indexes(self) -> None:
        """Build now what the first search would."""
        if self._fast:
            self._cache.index(self._mmseqs_index)

    def run(self, sequences: Iterable[str]) -> Profiles:
        """The profiles of these sequences. Only one batch of them is in memory at a time."""
        store, missing = MatrixStore(), 0
        with scratch_folder() as folder, (folder / "waiting").open("w+") as waiting:
            for sequence in sequences:
                if sequence not in store:
                    store[sequence] = cached = self._cached(sequence)
                    if cached is None:
                        waiting.write(f"{sequence}\n")
                        missing += 1
            if missing < len(store):
                log.info("%d of %d profiles are in the cache", len(store) - missing, len(store))
            waiting.seek(0)
            with progress("profiles", missing) as bar:
                # The slowest searches start first, so that none is left running alone at the end.
                while batch := sorted(map(str.strip, itertools.islice(waiting, _BATCH)), key=len, reverse=True):
                    with scratch_folder() as candidates:
                        jobs = zip(batch, self._targets(batch, candidates), strict=True)
                        for sequence, matrix in parallel_map(self._search, jobs, self._threads):
                            store[sequence] = matrix
                            bar.update()
        return Profiles(store, self.meta)

    def _key(self, sequence: str) -> str:
        return digest(sequence, sorted(self.meta.items()))

    def _cached(self, sequence: str) -> Matrix | None:
        key = self._key(sequence)
        if (matrix := self._cache.load_profile(key, len(sequence))) is not None:
            return matrix
        old = self._cache.old_profile(key, len(sequence))
        # An old profile is as good as the index that it came from.
        return old if old is not None and self._database.has_sound_old_index else None

    def _targets(self, batch: Sequence[str], folder: Path) -> list[Sequence[object]]:
        """psiblast's arguments for what to search; none for a sequence without candidates."""
        blast = self._database.blast
        if not self._fast:
            return [("-db", blast.argument)] * len(batch)
        files = prefilter.write_candidates(batch, self._cache.index(self._mmseqs_index), folder, self._plan)
        # -dbsize keeps the e-values of the whole database.
        return [("-subject", files[i], "-dbsize", blast.residues) if i in files else () for i in range(len(batch))]

    def _search(self, job: tuple[str, Sequence[object]]) -> tuple[str, Matrix]:
        sequence, target = job
        wanted = self._settings
        matrix = (
            psiblast_matrix(sequence, target, wanted.iterations, wanted.evalue, wanted.max_hits) if target else NO_HITS
        )
        self._cache.store_profile(self._key(sequence), matrix)
        return sequence, matrix
