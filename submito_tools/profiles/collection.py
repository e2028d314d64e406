"""A set of profiles, however it was obtained. Profiles are found by sequence, so ids cannot mix them up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.arrays import ArraySet, read_arrays
from submito_tools.io.files import FormatError, WrongKindError, is_zip
from submito_tools.io.pssm import read_pssm
from submito_tools.records import AMINO_ACIDS, Protein

NO_PROFILE = "no_profile"
Matrix = NDArray[np.int8]


@dataclass
class Profiles:
    # None marks a sequence whose search found nothing.
    by_sequence: dict[str, Matrix | None]
    meta: dict[str, Any]

    def require(self, proteins: Iterable[Protein]) -> None:
        if missing := [p.id for p in proteins if p.scorable and p.sequence not in self.by_sequence]:
            raise SubmitoError(f"no profile has the sequence of {examples(missing)}; make them from this FASTA file")

    def flagged(self, protein: Protein) -> Protein:
        without_hits = protein.scorable and self.by_sequence[protein.sequence] is None
        return replace(protein, flags=(*protein.flags, NO_PROFILE)) if without_hits else protein

    def arrays(self, proteins: Sequence[Protein]) -> ArraySet:
        """Proteins without a profile get rows of zeros."""
        found = [self.by_sequence.get(protein.sequence) for protein in proteins]
        blanks = (np.zeros((len(protein.sequence), len(AMINO_ACIDS)), np.int8) for protein in proteins)
        values = [blank if matrix is None else matrix for matrix, blank in zip(found, blanks, strict=True)]
        return ArraySet([self.flagged(protein) for protein in proteins], values, {"search": self.meta})


def read_profiles(path: Path, proteins: Iterable[Protein]) -> Profiles:
    """From profiles.npz, an ASCII matrix or a folder of them; every one of `proteins` must be covered."""
    if path.is_dir() or not is_zip(path):
        return import_matrices([path], list(proteins), allow_missing=False)
    stored = read_arrays(path, "profiles")
    pairs = zip(stored.proteins, stored.values, strict=True)
    by_sequence = {protein.sequence: None if NO_PROFILE in protein.flags else matrix for protein, matrix in pairs}
    profiles = Profiles(by_sequence, stored.meta.get("search", {}))
    profiles.require(proteins)
    return profiles


def import_matrices(paths: Sequence[Path], proteins: Sequence[Protein], allow_missing: bool) -> Profiles:
    found: dict[str, tuple[Path, Matrix]] = {}
    for path, sequence, matrix in _matrices(paths):
        first_path, first = found.setdefault(_standard(sequence), (path, matrix))
        if not np.array_equal(first, matrix):
            raise FormatError(path, f"and {first_path} are different matrices for one sequence; keep one")
    wanted = {protein.sequence: _standard(protein.sequence) for protein in proteins if protein.scorable}
    missing = [protein.id for protein in proteins if protein.scorable and wanted[protein.sequence] not in found]
    spare = [found[key][0].name for key in sorted(found.keys() - wanted.values())]
    if missing and spare:
        raise SubmitoError(
            f"no matrix has the sequence of {examples(missing)}, and no protein has that of {examples(spare)}; "
            "they may be truncated or made from other sequences"
        )
    if missing and not allow_missing:
        raise SubmitoError(
            f"there is no matrix for {examples(missing)}; psiblast writes none when it finds no hits, "
            "and mito-pssm --import --allow-missing accepts that"
        )
    matrices = {sequence: found[key][1] if key in found else None for sequence, key in wanted.items()}
    return Profiles(matrices, {"search": "imported"})


def _standard(sequence: str) -> str:
    """BLAST versions differ in how they print the rare residues."""
    return re.sub(f"[^{AMINO_ACIDS}]", "X", sequence)


def _matrices(paths: Sequence[Path]) -> Iterator[tuple[Path, str, Matrix]]:
    for path in paths:
        in_folder = path.is_dir()
        for file in sorted(f for f in path.rglob("[!.]*") if f.is_file()) if in_folder else [path]:
            try:
                sequence, matrix = read_pssm(file)
            except WrongKindError:
                # Reports, queries and databases often lie beside the matrices.
                if in_folder:
                    continue
                raise
            # psiblast gives a final stop its own row; our sequences end before it.
            length = len(sequence.rstrip("*"))
            yield file, sequence[:length], matrix[:length]
