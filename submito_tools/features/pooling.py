"""Per-residue states to one vector, and a vector's gradient back to the residues."""

from collections.abc import Sequence

import numpy as np

from submito_tools.numeric import Array
from submito_tools.recipes.schema import Pool

# Windows summed at once, so that a giant protein needs no more memory for this than an ordinary one.
_BLOCK = 256


def _span(pool: Pool, length: int) -> slice:
    """A protein too short to have the region gives its nearest residue."""
    start, stop, _ = slice(pool.start, pool.stop).indices(length)
    start = min(start, length - 1)
    return slice(start, max(stop, start + 1))


def _running_sums(states: Array, window: int) -> Array:
    """By doubling, which is several times faster than a cumulative sum down the rows."""
    sums, width = states, 1
    for bit in bin(window)[3:]:
        sums, width = sums[:-width] + sums[width:], 2 * width
        if bit == "1":
            sums, width = sums[:-1] + states[width:], width + 1
    return sums


def pool_states(states: Array, pools: Sequence[Pool]) -> Array:
    """The pools side by side."""
    parts = []
    for pool in pools:
        region = states[_span(pool, len(states))]
        if pool.reduce == "mean":
            parts.append(region.mean(axis=0))
        else:
            window = min(pool.window, len(region))
            extreme = np.maximum.reduce if pool.reduce == "max" else np.minimum.reduce
            blocks = (
                region[start : start + _BLOCK + window - 1] for start in range(0, len(region) - window + 1, _BLOCK)
            )
            parts.append(extreme([extreme(_running_sums(block, window)) for block in blocks]) / window)
    return np.concatenate(parts)


def residue_contributions(states: Array, pools: Sequence[Pool], gradient: Array, typical: Array) -> Array:
    """Each residue's share of `gradient · (pooled - typical)`, the account of a score."""
    shares = np.zeros(len(states))
    for pool, slope, centre in zip(pools, np.split(gradient, len(pools)), np.split(typical, len(pools)), strict=True):
        span = _span(pool, len(states))
        region = states[span]
        if pool.reduce == "mean":
            shares[span] += (region @ slope - centre @ slope) / len(region)
        else:
            window = min(pool.window, len(region))
            sums = _running_sums(region, window)
            starts = sums.argmax(axis=0) if pool.reduce == "max" else sums.argmin(axis=0)
            # Each dimension credits the residues of the window that it came from.
            rows, columns = starts + np.arange(window)[:, None], np.arange(len(slope))
            credit = (region[rows, columns] - centre) * slope / window
            shares[span] += np.bincount(rows.ravel(), credit.ravel(), len(region))
    return shares
