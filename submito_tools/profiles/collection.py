"""A set of profiles, however it was obtained. Profiles are found by sequence, so ids cannot mix them up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.array_stream import array_writer
from submito_tools.io.arrays import read_batches
from submito_tools.io.files import is_zip
from submito_tools.profiles.importing import collect_matrices
from submito_tools.profiles.store import MatrixStore
from submito_tools.records import AMINO_ACIDS, Flag, Protein


@dataclass
class Profiles:
    """Each sequence's matrix, or None if its search found nothing, and the settings of that search."""

    by_sequence: MatrixStore
    meta: dict[str, Any]

    def flagged(self, protein: Protein) -> Protein:
        """The protein, with the flag no_profile if its search found nothing."""
        without_hits = protein.scorable and self.by_sequence[protein.sequence] is None
        return replace(protein, flags=(*protein.flags, Flag.NO_PROFILE)) if without_hits else protein


def write_profiles(path: Path, profiles: Profiles, proteins: Iterable[Protein]) -> None:
    """Write profiles.npz. Records without a profile get rows of zeros."""
    with array_writer(path, "profiles", {"search": profiles.meta}) as writer:
        for protein in proteins:
            matrix = profiles.by_sequence[protein.sequence] if protein.scorable else None
            if matrix is None:
                matrix = np.zeros((len(protein.sequence), len(AMINO_ACIDS)), np.int8)
            writer.add(profiles.flagged(protein), matrix)


def read_profiles(path: Path, proteins: Iterable[Protein]) -> Profiles:
    """From profiles.npz, an ASCII matrix or a folder of them; every one of `proteins` must be covered."""
    if path.is_dir() or not is_zip(path):
        return import_matrices([path], proteins, allow_missing=False)
    profiles = Profiles(MatrixStore(), {})
    for batch in read_batches(path, "profiles"):
        profiles.meta = batch.meta.get("search", {})
        for protein, matrix in zip(batch.proteins, batch.values, strict=True):
            # A decoy may repeat a real protein's sequence, and must not blank its matrix.
            if protein.scorable:
                profiles.by_sequence[protein.sequence] = None if Flag.NO_PROFILE in protein.flags else matrix
    if missing := [p.id for p in proteins if p.scorable and p.sequence not in profiles.by_sequence]:
        raise SubmitoError(f"no profile has the sequence of {examples(missing)}; make them from this FASTA file")
    return profiles


def import_matrices(paths: Sequence[Path], proteins: Iterable[Protein], allow_missing: bool) -> Profiles:
    """From ASCII matrices or folders of them. With `allow_missing`, a protein without one had no hits."""
    return Profiles(collect_matrices(paths, proteins, allow_missing), {"search": "imported"})
