"""PSI-BLAST's ASCII matrices (-out_ascii_pssm)."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from submito_tools.io.files import FormatError, WrongKindError, read_lines
from submito_tools.records import AMINO_ACIDS

_ROW = re.compile(r"\s*(\d{1,9}) +([A-Za-z*])( .*)")
# Scores can touch, as in -10-11.
_NUMBER = re.compile(r"-?[\d.]+")
_SCORES = re.compile(r"(-?\d{1,5} ){20}")


def read_pssm(path: Path) -> tuple[str, NDArray[np.int8]]:
    """The query's sequence, and its scores in the order of AMINO_ACIDS."""
    columns: list[str] = []
    residues: list[str] = []
    rows: list[list[int]] = []
    for number, line in enumerate(read_lines(path), 1):
        if not columns and sorted(line.split()[:20]) == sorted(AMINO_ACIDS):
            columns = line.split()[:20]
        elif columns and (row := _ROW.match(line)):
            scores = _NUMBER.findall(row[3])[:20]
            if int(row[1]) != len(rows) + 1:
                raise FormatError(path, "positions are out of order; give one matrix per file", number)
            if not _SCORES.fullmatch(" ".join(scores) + " "):
                raise FormatError(path, "the row does not start with 20 whole scores; is it truncated?", number)
            residues.append(row[2].upper())
            rows.append([int(score) for score in scores])
    if not rows:
        raise WrongKindError(path, "is not an ASCII matrix from psiblast -out_ascii_pssm")
    matrix = np.array(rows)[:, [columns.index(residue) for residue in AMINO_ACIDS]]
    return "".join(residues), matrix.clip(-128, 127).astype(np.int8)


def is_matrix(path: Path) -> bool:
    """Whether a file is an ASCII matrix, even a damaged one."""
    try:
        read_pssm(path)
    except FormatError as error:
        return not isinstance(error, WrongKindError)
    return True
