"""SubMito-PSPCP's features (Du and Yu 2013); without a profile they are plain AmPseAAC."""

import functools

import numpy as np

from submito_tools.features.residues import one_hot
from submito_tools.numeric import Array
from submito_tools.records import AMINO_ACIDS

AAINDEX_ENTRIES = (
    *("BULH740101", "EISD840101", "HOPT810101", "RADA880108", "ZIMJ680104"),
    *("MCMT640101", "BHAR880101", "CHOC750101", "COSI940101"),
)


@functools.cache
def _standardized_properties() -> Array:
    from aaindex import aaindex1

    table = np.array([[aaindex1[entry]["values"][residue] for entry in AAINDEX_ENTRIES] for residue in AMINO_ACIDS])
    standardized: Array = (table - table.mean(axis=0)) / table.std(axis=0)
    return standardized


def pspcp_terms(sequence: str, profile: Array | None, max_lag: int) -> Array:
    """The 20 frequencies, then nine correlations for each lag.

    They are neither weighted nor normalized. The model does that, so a grid search needs no new features.
    """
    if profile is None:
        shares = one_hot(sequence).astype(float)
    else:
        odds = np.exp(profile.astype(float))
        shares = odds / odds.sum(axis=1, keepdims=True)
    properties = shares @ _standardized_properties()
    correlations = np.zeros((max_lag, len(AAINDEX_ENTRIES)))
    for lag in range(1, min(max_lag + 1, len(sequence))):
        correlations[lag - 1] = (properties[:-lag] * properties[lag:]).mean(axis=0)
    return np.concatenate([shares.mean(axis=0), correlations.ravel()], dtype=np.float32)
