"""Tracing a call on pooled states back to the residues."""

from collections.abc import Sequence

import numpy as np

from submito_tools.features.extraction import Encoded
from submito_tools.features.pooling import residue_contributions
from submito_tools.graphs.ensemble import Ensemble
from submito_tools.io.explanations import NEIGHBOURS
from submito_tools.methods.interface import Attribution
from submito_tools.recipes.schema import Pool

# Gradients are averaged at these points on the line from the typical protein to this one (integrated gradients).
# At the protein alone, a gradient can point back towards its class's centre, against the signals that led there.
PATH = (np.arange(8)[:, None] + 0.5) / 8


def attribute(head: Ensemble, encoded: Encoded, pools: Sequence[Pool], target: int, *, neighbours: bool) -> Attribution:
    """The evidence for one of a head's classes. Only an SVM has `neighbours`."""
    assert encoded.states is not None and encoded.positions is not None
    gradient, typical = head.run(encoded.values, "gradient", "typical")
    # Inputs after the pools describe the whole protein, and belong to no residue.
    pooled = len(pools) * encoded.states.shape[1]
    evidence = residue_contributions(encoded.states, pools, gradient[target, :pooled], typical[:pooled])
    return Attribution(encoded.positions, evidence, _neighbours(head, encoded) if neighbours else ())


def _neighbours(head: Ensemble, encoded: Encoded) -> list[tuple[int, float]]:
    similarity, members = head.run(encoded.values, "similarity", "members")
    # A protein with several compartments is a member several times.
    closest = {int(members[i]): float(similarity[0, i]) for i in np.argsort(-similarity[0])[: 4 * NEIGHBOURS]}
    return list(closest.items())[:NEIGHBOURS]
