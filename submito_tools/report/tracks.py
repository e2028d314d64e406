"""The plots along a sequence. The script draws whatever is listed here."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from Bio.SeqUtils.ProtParamData import kd as kyte_doolittle

from submito_tools.report.entries import Entry

# A model's values travel as one printable character a residue: finer than a plot can show, at a byte each.
_STEPS = 45
_ZERO = ord("P")
# About one membrane-spanning helix, and about three turns of a presequence's helix.
_HYDROPATHY_WINDOW = 19
_CHARGE_WINDOW = 11


class Track(NamedTuple):
    """One plot. With a `scale` the script computes it from the sequence; without, it comes from `model_values`."""

    name: str
    unit: str
    guide: str
    # For values above and below zero.
    signs: tuple[str, str]
    colours: tuple[str, str]
    # The axis reaches at least this far.
    reach: float = 0
    scale: Mapping[str, float] | None = None
    window: int = 1
    averaged: bool = False


_EVIDENCE = Track(
    "Evidence",
    "log-odds",
    "Evidence is each residue's push for or against the call; each protein has its own scale.",
    ("for the call", "against"),
    ("#d55e00", "#0072b2"),
)
TRACKS = (
    _EVIDENCE,
    Track(
        "Hydropathy",
        f"Kyte-Doolittle, mean of {_HYDROPATHY_WINDOW}",
        "A membrane helix shows as a hydrophobic peak.",
        ("hydrophobic", "hydrophilic"),
        ("#27394a", "#aab6c1"),
        reach=3,
        scale=kyte_doolittle,
        window=_HYDROPATHY_WINDOW,
        averaged=True,
    ),
    Track(
        "Net charge",
        f"charges in {_CHARGE_WINDOW} residues",
        "Net charge counts K and R against D and E; a presequence tends to be a positive N terminus.",
        ("positive", "negative"),
        ("#009e73", "#cc79a7"),
        reach=4,
        scale={"K": 1, "R": 1, "D": -1, "E": -1},
        window=_CHARGE_WINDOW,
    ),
)


def model_values(entry: Entry) -> dict[str, object]:
    """By track, the values that only the model can give. A clear negative has none."""
    if not entry.explanation or not entry.explanation.evidence.any():
        return {}
    evidence = entry.explanation.evidence.astype(float)
    step = float(np.abs(evidence).max()) / _STEPS
    levels = (np.rint(evidence / step) + _ZERO).astype(np.uint8).tobytes().decode("ascii")
    return {_EVIDENCE.name: {"levels": levels, "zero": _ZERO, "step": step, "unread": entry.explanation.unread}}
