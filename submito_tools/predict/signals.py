"""From the heads' scores to a protein's signal, regions and kind of membrane anchor."""

from collections.abc import Sequence
from dataclasses import replace

from submito_tools.records import Membrane, Organism, Prediction, Protein, Region, Scores, Segment, Signal

# How much likelier a plastid transit peptide is than in a protein of unknown origin.
_PLASTID_ODDS = {Organism.PLANT: 2.0, Organism.NON_PLANT: 0.0}
# A lone helix anchors a terminus if at most this many residues lie beyond it.
_SIGNAL_ANCHOR_LEAD = 30
_TAIL_LENGTH = 30


def for_organism(scores: Scores, organism: Organism | None) -> Scores:
    """The scores, given what the user knows about plastids."""
    if organism is None or not scores.signals:
        return scores
    odds = dict(scores.signals)
    odds[Signal.PLASTID_TRANSIT] *= _PLASTID_ODDS[organism]
    # A network can be so sure of a plastid that nothing else is left.
    odds[Signal.NONE] += 1e-30
    return replace(scores, signals={kind: value / sum(odds.values()) for kind, value in odds.items()})


def likeliest_signal(scores: Scores) -> Signal | None:
    """None if the model has no signal head."""
    return max(scores.signals, key=scores.signals.__getitem__, default=None)


def find_regions(scores: Scores) -> tuple[Region, ...]:
    """The cleaved signal, then the membrane segments of the mature protein."""
    signal = likeliest_signal(scores)
    if signal is None or signal == Signal.NONE:
        return scores.segments or ()
    site = scores.cleavage_sites[signal]
    # A signal peptide's core looks just like a membrane helix.
    mature = [
        segment._replace(start=max(segment.start, site + 1))
        for segment in scores.segments or ()
        if segment.start + segment.end > 2 * site
    ]
    return Region(signal, 1, site, round(scores.signals[signal], 4)), *mature


def mature_protein(protein: Protein, prediction: Prediction) -> Protein:
    """The protein without its cleaved signal; unchanged if it has none."""
    return replace(protein, sequence=protein.sequence[prediction.cleavage_site or 0 :])


def membrane_kind(regions: Sequence[Region], length: int) -> Membrane:
    """How a protein with these regions sits in a membrane."""
    if any(region.kind == Segment.STRAND for region in regions):
        return Membrane.BETA_BARREL
    helices = [region for region in regions if region.kind == Segment.HELIX]
    if len(helices) != 1:
        return Membrane.MULTI_PASS if helices else Membrane.NONE
    before, after = helices[0].start - 1, length - helices[0].end
    # Anchors are not cleaved: after a signal, the helix is only a stop-transfer.
    if len(regions) == 1 and before <= _SIGNAL_ANCHOR_LEAD and before < after:
        return Membrane.SIGNAL_ANCHOR
    return Membrane.TAIL_ANCHOR if len(regions) == 1 and after <= _TAIL_LENGTH else Membrane.SINGLE_PASS
