"""One protein's PSI-BLAST matrix."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from submito_tools.errors import SubmitoError
from submito_tools.io.files import scratch_folder
from submito_tools.io.pssm import read_pssm
from submito_tools.system import run_program

NO_HITS = np.zeros((0, 20), np.int8)


def psiblast_matrix(
    sequence: str, target: Sequence[object], iterations: int, evalue: float, max_hits: int
) -> NDArray[np.int8]:
    """What `psiblast -num_iterations N -out_ascii_pssm` writes, for one round less.

    That command saves the matrix which its last round searched with, so the last search changes nothing.
    We stop before it and pick the same matrix: the newest, or the one before if the search had converged.
    """
    rounds = iterations - 1
    with scratch_folder() as folder:
        search = ("-num_iterations", rounds, "-evalue", evalue, "-max_target_seqs", max_hits, "-outfmt", "6 evalue")
        save = ("-out_ascii_pssm", "matrix", "-save_each_pssm", "-save_pssm_after_last_round")
        report = run_program("psiblast", *target, *search, *save, cwd=folder, stdin=f">query\n{sequence}\n")
        if not any(line[:1].isdigit() for line in report.splitlines()):
            return NO_HITS
        saved = sorted(folder.glob("matrix.*"), key=lambda path: int(path.suffix[1:]))
        if "CONVERGED" in report:
            saved = saved[:-1]
        if not saved:
            # Hits were reported, but none was good enough to enter a matrix.
            return NO_HITS
        matrix = read_pssm(saved[-1])[1]
    if len(matrix) != len(sequence):
        raise SubmitoError(f"psiblast wrote {len(matrix)} rows for {len(sequence)} residues; is the disk full?")
    return matrix
