"""One protein's PSI-BLAST matrix."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from submito_tools.errors import SubmitoError
from submito_tools.io.files import FormatError, scratch_folder
from submito_tools.io.pssm import read_pssm
from submito_tools.profiles.store import Matrix
from submito_tools.system import run_program

NO_HITS = np.zeros((0, 20), np.int8)
# By default PSI-BLAST leaves hits weaker than this out of the matrix, even if -evalue lets it report them.
INCLUSION_EVALUE = 0.002


def psiblast_matrix(sequence: str, target: Sequence[object], iterations: int, evalue: float, max_hits: int) -> Matrix:
    """What `psiblast -num_iterations N -out_ascii_pssm` writes, at the cost of one round less.

    That command saves the matrix which its last round searched with, so the last search changes nothing.
    We stop before it and pick the same matrix: the newest, or the one before if the search had converged.
    """
    rounds = iterations - 1
    with scratch_folder() as folder:
        search = ("-num_iterations", rounds, "-max_target_seqs", max_hits, "-outfmt", "7 evalue")
        cutoffs = ("-evalue", evalue, "-inclusion_ethresh", max(evalue, INCLUSION_EVALUE))
        save = ("-out_ascii_pssm", "matrix", "-save_each_pssm", "-save_pssm_after_last_round")
        report = run_program("psiblast", *target, *search, *cutoffs, *save, cwd=folder, stdin=f">query\n{sequence}\n")
        rounds_with_hits = report.count("# Fields:")
        if not rounds_with_hits:
            return NO_HITS
        # Each of those rounds gives a matrix, but psiblast exits with 0 when it cannot write one.
        number = rounds_with_hits - ("CONVERGED" in report)
        with suppress(FileNotFoundError, FormatError):
            matrix = read_pssm(folder / f"matrix.{number}")[1]
            if len(matrix) == len(sequence):
                return matrix
        raise SubmitoError(f"psiblast failed to write a whole matrix in {folder.parent}; is that disk full?")
