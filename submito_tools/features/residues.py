"""DeepMito's encodings, one row per residue: SEQ, PROP and PSSM."""

from collections.abc import Sequence

import numpy as np

from submito_tools.numeric import Array
from submito_tools.records import AMINO_ACIDS

# Kidera, Konishi, Oka, Ooi and Scheraga, J. Protein Chem. 4:23 (1985). AAindex does not carry them.
_KIDERA_FACTORS = """
A -1.56 -1.67 -0.97 -0.27 -0.93 -0.78 -0.20 -0.08  0.21 -0.48
R  0.22  1.27  1.37  1.87 -1.70  0.46  0.92 -0.39  0.23  0.93
N  1.14 -0.07 -0.12  0.81  0.18  0.37 -0.09  1.23  1.10 -1.73
D  0.58 -0.22 -1.58  0.81 -0.92  0.15 -1.52  0.47  0.76  0.70
C  0.12 -0.89  0.45 -1.05 -0.71  2.41  1.52 -0.69  1.13  1.10
Q -0.47  0.24  0.07  1.10  1.10  0.59  0.84 -0.71 -0.03 -2.33
E -1.45  0.19 -1.61  1.17 -1.31  0.40  0.04  0.38 -0.35 -0.12
G  1.46 -1.96 -0.23 -0.16  0.10 -0.11  1.32  2.36 -1.66  0.46
H -0.41  0.52 -0.28  0.28  1.61  1.01 -1.85  0.47  1.13  1.63
I -0.73 -0.16  1.79 -0.77 -0.54  0.03 -0.83  0.51  0.66 -1.78
L -1.04  0.00 -0.24 -1.10 -0.55 -2.05  0.96 -0.76  0.45  0.93
K -0.34  0.82 -0.23  1.70  1.54 -1.62  1.15 -0.08 -0.48  0.60
M -1.40  0.18 -0.42 -0.73  2.00  1.52  0.26  0.11 -1.27  0.27
F -0.21  0.98 -0.36 -1.43  0.22 -0.81  0.67  1.10  1.71 -0.44
P  2.06 -0.33 -1.15 -0.75  0.88 -0.45  0.30 -2.30  0.74 -0.28
S  0.81 -1.08  0.16  0.42 -0.21 -0.43 -1.89 -1.15 -0.97 -0.23
T  0.26 -0.70  1.21  0.63 -0.10  0.21  0.24 -1.15 -0.56  0.19
W  0.30  2.10 -0.72 -1.57 -1.16  0.57 -0.48 -0.40 -2.30 -0.60
Y  1.38  1.48  0.80 -0.56  0.00 -0.68 -0.31  1.03 -0.05  0.53
V -0.74 -0.71  2.04 -0.40  0.50 -0.81 -1.07  0.06 -0.46  0.65
"""
_FACTORS = np.array([row.split()[1:] for row in _KIDERA_FACTORS.strip().splitlines()], float)
_PROPERTIES = (_FACTORS - _FACTORS.min(axis=0)) / np.ptp(_FACTORS, axis=0)
_NEAREST_STANDARD_RESIDUE = str.maketrans("UOBZJ", "CKNQI")
_ALPHABET = np.frombuffer(AMINO_ACIDS.encode(), np.uint8)


def one_hot(sequence: str) -> Array:
    """A row of zeros for X."""
    residues = np.frombuffer(sequence.translate(_NEAREST_STANDARD_RESIDUE).encode(), np.uint8)
    return np.equal.outer(residues, _ALPHABET).astype(np.float32)


def encode_residues(sequence: str, profile: Array | None, encodings: Sequence[str]) -> Array:
    """A protein with no hits has no profile; as in DeepMito, its PSSM columns are then one-hot."""
    identity = one_hot(sequence)
    blocks = {
        "seq": identity,
        "prop": identity @ _PROPERTIES,
        "pssm": identity if profile is None else 1 / (1 + np.exp(-profile.astype(float))),
    }
    return np.hstack([blocks[name] for name in encodings], dtype=np.float32)
