"""Matching the ASCII matrices that users already have, DeepMito's cache among them, to their proteins."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.files import FormatError, WrongKindError
from submito_tools.io.pssm import read_pssm
from submito_tools.profiles.store import MatrixStore
from submito_tools.records import Protein

_DEEPMITO_SUFFIX = ".psiblast.pssm"


def collect_matrices(paths: Sequence[Path], proteins: Iterable[Protein], allow_missing: bool) -> MatrixStore:
    """A store that covers every one of the proteins."""
    store, unclaimed, empty_files = _read_matrices(paths)
    missing = []
    for protein in proteins:
        unclaimed.pop(store.key(protein.sequence), None)
        if protein.scorable and protein.sequence not in store:
            store[protein.sequence] = None
            # DeepMito keeps an empty file for a search without hits.
            if empty_files.isdisjoint(_deepmito_names(protein.sequence)):
                missing.append(protein.id)
    if missing and unclaimed:
        spare = sorted(map(os.path.basename, unclaimed.values()))
        raise SubmitoError(
            f"no matrix has the sequence of {examples(missing)}, and no protein has that of {examples(spare)}; "
            "they may be truncated or made from other sequences"
        )
    if missing and not allow_missing:
        raise SubmitoError(
            f"there is no matrix for {examples(missing)}; psiblast writes none when it finds no hits, "
            "and mito-pssm --import --allow-missing accepts that"
        )
    return store


def _read_matrices(paths: Sequence[Path]) -> tuple[MatrixStore, dict[bytes, str], set[str]]:
    """The matrices; the file of each that could be a protein's damaged matrix; and the names of empty files."""
    # BLAST versions differ in how they print the rare residues.
    store = MatrixStore(rare_residues_alike=True)
    sources: dict[bytes, str] = {}
    empty_files = set()
    for file, in_folder in _files(paths):
        if file.name.endswith(_DEEPMITO_SUFFIX) and not file.stat().st_size:
            empty_files.add(file.name)
            continue
        try:
            printed, matrix = read_pssm(file)
        except WrongKindError:
            # Reports, queries and databases often lie beside the matrices.
            if in_folder:
                continue
            raise
        # psiblast gives a final stop its own row; our sequences end before it.
        sequence = printed.rstrip("*")
        matrix = matrix[: len(sequence)]
        if sequence not in store:
            store[sequence] = matrix
            # A name that fits the sequence proves that the matrix is whole, even if it is another job's.
            if file.name not in _deepmito_names(sequence):
                sources[store.key(sequence)] = str(file)
        elif (first := store[sequence]) is not None and not np.array_equal(first, matrix):
            other = sources.get(store.key(sequence), "one of DeepMito's cache")
            raise FormatError(file, f"and {other} are different matrices for one sequence; keep one")
    return store, sources, empty_files


def _files(paths: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was found in a folder or named itself."""
    for path in paths:
        if not path.is_dir():
            yield path, False
        for folder, subfolders, names in os.walk(path):
            subfolders.sort()
            found = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
            yield from ((file, True) for file in found if file.is_file())


def _deepmito_names(sequence: str) -> list[str]:
    """DeepMito names a matrix after its sequence as it was typed, which may have ended in a stop."""
    return [hashlib.sha512(typed.encode()).hexdigest() + _DEEPMITO_SUFFIX for typed in (sequence, f"{sequence}*")]
