"""Known sorting signals as plain numbers, at a hundredth of the language model's cost.

Stored models take these as input, so any change here needs a new model format.
"""

import re

import numpy as np

from submito_tools.numeric import Array
from submito_tools.records import AMINO_ACIDS

# Kyte and Doolittle 1982, in the order of AMINO_ACIDS; importing Biopython's copy would slow every start-up.
# The last entry of each table is an unknown residue.
_HYDROPATHY = np.array(
    [1.8, -4.5, -3.5, -3.5, 2.5, -3.5, -3.5, -0.4, -3.2, 4.5, 3.8, -3.9, 1.9, 2.8, -1.6, -0.8, -0.7, -0.9, -1.3, 4.2, 0]
)
_CHARGE = np.array([(residue in "KR") - (residue in "DE") for residue in AMINO_ACIDS + "X"], float)
_CODE_OF_BYTE = np.full(256, len(AMINO_ACIDS))
_CODE_OF_BYTE[list(AMINO_ACIDS.encode())] = np.arange(len(AMINO_ACIDS))
_HELIX = 19
_FLANK = 10
_COMPOSITIONS = (slice(None), slice(1, 16), slice(1, 35), slice(20, 70), slice(-30, None), slice(60, None))
_HELIX_REGIONS = (slice(None), slice(30), slice(70), slice(30, None), slice(-25, None))
_MOTIFS = tuple(
    map(
        re.compile,
        (
            "C.{9}C",  # substrates of the Mia40 relay
            "C...C",
            "C..C",
            "P.[DE]..[KR]",  # metabolite carriers
            "^.{8,70}?R.[FLY][SA]",  # cleavage by the processing peptidase, then Icp55
            "^.{8,70}?R..[FLI][ST].[STG]",  # the same, then Oct1
            "[SAC][KRH][LM]$",  # the peroxisomal signal
            "^MA",  # common in plastid transit peptides
            "^M[LF]",
            "^M.?[DE]",
        ),
    )
)


def _running_mean(values: Array, window: int) -> Array:
    window = min(window, len(values))
    means: Array = np.convolve(values, np.full(window, 1 / window), "valid")
    return means


def _moments(hydropathy: Array, degrees: float, window: int) -> Array:
    """How amphipathic each stretch is, as a helix (100 degrees a residue) or a strand (170)."""
    turned = (hydropathy - hydropathy.mean()) * np.exp(1j * np.radians(degrees) * np.arange(len(hydropathy)))
    strengths: Array = np.abs(_running_mean(turned, window))
    return strengths


def _region(values: Array, span: slice) -> Array:
    """A protein too short to have the region gives all of itself."""
    return values[span] if len(values[span]) else values


def describe(sequence: str) -> Array:
    codes = _CODE_OF_BYTE[np.frombuffer(sequence.encode(), np.uint8)]
    hydropathy, charge = _HYDROPATHY[codes], _CHARGE[codes]
    regions = [_region(codes, span) for span in _COMPOSITIONS]
    shares = [np.bincount(region, minlength=len(_CHARGE))[:-1] / len(region) for region in regions]

    helices = _running_mean(hydropathy, _HELIX)
    best = int(helices.argmax())
    membrane = [
        *(_region(helices, span).max() for span in _HELIX_REGIONS),
        *(np.sqrt(np.sum(helices > least) / _HELIX) for least in (0.8, 1.4, 2)),
        helices.min(),
        helices.std(),
        _running_mean(hydropathy[:40], 9).max(),
        np.log1p(best),
        np.log(len(helices) - best),
        charge[max(0, best - _FLANK) : best].sum(),
        charge[best + _HELIX : best + _HELIX + _FLANK].sum(),
        np.mean(_moments(hydropathy, 170, 9) > 1.5),
    ]
    # A presequence is a basic, amphipathic helix with no acidic residue.
    acidic = np.append(np.flatnonzero(charge[:120] < 0), [120] * 4)
    presequence = [
        *np.log1p(acidic[:4]),
        *(charge[:stop].sum() for stop in (10, 20, 30, 50, 80)),
        charge[: acidic[1]].sum(),
        *(_moments(hydropathy[:stop], 100, window).max() for stop, window in ((25, 11), (25, 18), (50, 18))),
    ]
    whole = [np.log(len(codes)), hydropathy.mean(), charge.mean(), _region(charge, slice(40, None)).mean()]
    motifs = [min(len(motif.findall(sequence)), 3) for motif in _MOTIFS]
    return np.concatenate([*np.sqrt(shares), membrane, presequence, whole, motifs], dtype=np.float32)
