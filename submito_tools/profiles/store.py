"""Matrices kept in a temporary file, so that a proteome's profiles need no more memory than a few."""

import hashlib
import os
import re
import tempfile
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from submito_tools.records import AMINO_ACIDS

# One row for each residue, and one column for each of AMINO_ACIDS.
Matrix = NDArray[np.int8]
_RARE_RESIDUE = re.compile(f"[^{AMINO_ACIDS}]")


class MatrixStore:
    """Like a dict from sequence to matrix, in which None marks a search without hits. Threads may read it at once."""

    def __init__(self, rare_residues_alike: bool = False) -> None:
        self._rare_residues_alike = rare_residues_alike
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[bytes, tuple[int, np.dtype[Any]] | None] = {}

    def key(self, sequence: str) -> bytes:
        """What stands for a sequence in memory."""
        text = _RARE_RESIDUE.sub("X", sequence) if self._rare_residues_alike else sequence
        return hashlib.sha256(text.encode()).digest()[:16]

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, sequence: str) -> bool:
        return self.key(sequence) in self._places

    def __setitem__(self, sequence: str, matrix: Matrix | None) -> None:
        if matrix is None or not len(matrix):
            self._places[self.key(sequence)] = None
            return
        self._places[self.key(sequence)] = (self._file.tell(), matrix.dtype)
        unwritten = matrix.tobytes()
        try:
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
        except OSError as error:
            # The message must say which disk is full.
            error.filename = tempfile.gettempdir()
            raise

    def __getitem__(self, sequence: str) -> Matrix | None:
        if (place := self._places[self.key(sequence)]) is None:
            return None
        position, dtype = place
        content = os.pread(self._file.fileno(), len(sequence) * len(AMINO_ACIDS) * dtype.itemsize, position)
        return np.frombuffer(content, dtype).reshape(-1, len(AMINO_ACIDS))
