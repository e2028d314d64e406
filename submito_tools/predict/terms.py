"""The evidence that a decision weighs, as named numbers. A model stores a weight for each name.

A stored weight keeps its meaning only while its term does: to change a term, give it a new name.
"""

import math
from collections.abc import Iterable, Mapping, Sequence

from submito_tools.records import COMPARTMENTS, UNPLACED, Evidence, Relative, Scores, Segment, Signal

Terms = dict[str, float]
# The term for a head's own log-odds. Before calibration, it has a weight of one and the others none.
HEAD = "head"
_SUREST = 1e-4
_TRUST_IN_GO = 0.7
# A relative that is also found outside mitochondria says less about its family.
_TRUST_IN_DUAL = 0.6
# Below this p_presequence a protein lacks one, and relatives that have one count less and less.
POSSIBLE_PRESEQUENCE = 0.3


def closeness(relative: Relative) -> float:
    """From 0 to 1: the share of the longer protein's residues that are identical, lowered for a weak label."""
    trust = _TRUST_IN_GO if relative.evidence == Evidence.GO else 1
    return relative.identity * relative.coverage * trust


def weighted_sum(terms: Terms, weights: Mapping[str, float]) -> float:
    """Log-odds, up to a constant that all alternatives share."""
    return sum(weights.get(name, 0) * value for name, value in terms.items())


def screen_terms(sequence: str, scores: Scores, relatives: Sequence[Relative]) -> Terms:
    """What speaks for or against mitochondria."""
    head = _log_odds(scores.p_mitochondrial)
    from_sequence = {HEAD: head} | {
        str(kind): _log_odds(chance) for kind, chance in scores.signals.items() if kind != Signal.NONE
    }
    is_fragment = not sequence.startswith("M")
    inside = max((_support(r, scores, is_fragment) for r in relatives if r.mitochondrial), default=0)
    outside = _closest(r for r in relatives if not r.mitochondrial)
    from_relatives = _curve("inside", inside) | _curve("outside", outside)
    terms = {"bias": 1.0} | from_sequence | from_relatives
    if is_fragment:
        # Its N terminus is not the protein's, so the balance between the two kinds of evidence differs.
        terms |= {f"fragment:{name}": value for name, value in terms.items()}
    return terms


def compartment_terms(compartment: str, scores: Scores, relatives: Sequence[Relative]) -> Terms:
    """What speaks for one compartment."""
    nearest = _closest(relative for relative in relatives if compartment in relative.location)
    helices = sum(segment.kind == Segment.HELIX for segment in scores.segments or ())
    # These mean something else for each compartment, so each has weights of its own.
    features = {
        "bias": 1.0,
        "presequence": scores.signals.get(Signal.PRESEQUENCE, 0),
        "one_helix": float(helices == 1),
        "several_helices": float(helices > 1),
        "barrel": float(any(segment.kind == Segment.STRAND for segment in scores.segments or ())),
    }
    return (
        {HEAD: math.log(max(scores.compartments[compartment], _SUREST))}
        | {f"{compartment}:{name}": value for name, value in features.items()}
        | _curve("relative", nearest)
    )


def found_elsewhere(relative: Relative) -> bool:
    """Whether its location names a place outside mitochondria."""
    return any(place not in (*COMPARTMENTS, UNPLACED) for place in relative.location)


def _support(relative: Relative, scores: Scores, is_fragment: bool) -> float:
    """A relative with a presequence says nothing for a complete protein that has none."""
    support = closeness(relative) * (_TRUST_IN_DUAL if found_elsewhere(relative) else 1)
    if relative.has_presequence and scores.signals and not is_fragment:
        return support * min(1, scores.signals[Signal.PRESEQUENCE] / POSSIBLE_PRESEQUENCE) ** 2
    return support


def _closest(relatives: Iterable[Relative]) -> float:
    return max(map(closeness, relatives), default=0)


def _curve(name: str, value: float) -> Terms:
    """With both, a remote relative can count for more or less than its share."""
    return {name: value, f"{name}_root": math.sqrt(value)}


def _log_odds(chance: float) -> float:
    bounded = min(max(chance, _SUREST), 1 - _SUREST)
    return math.log(bounded / (1 - bounded))
