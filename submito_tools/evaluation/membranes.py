"""Figures for membrane helices and barrels, by the rules of TMbed's benchmark."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from submito_tools.evaluation.bootstrap import Bootstrap, Figure
from submito_tools.evaluation.cases import Case
from submito_tools.records import Membrane, Prediction, Region, Segment

_END_TOLERANCE = 5


def of_kind(regions: Iterable[Region] | None, kind: Segment) -> list[Region]:
    """The helices, strands or unresolved stretches among the regions."""
    return [region for region in regions or () if region.kind == kind]


def lists_its_helices(prediction: Prediction) -> bool:
    """Whether the prediction's regions hold as many helices as it counts."""
    return len(of_kind(prediction.regions, Segment.HELIX)) == (prediction.helices or 0)


def _overlap(first: Region, second: Region) -> int:
    return max(0, min(first.end, second.end) - max(first.start, second.start) + 1)


def same_helix(first: Region, second: Region) -> bool:
    """Whether both ends are within five residues, and the overlap is at least half of the union."""
    union = max(first.end, second.end) - min(first.start, second.start) + 1
    ends_agree = max(abs(first.start - second.start), abs(first.end - second.end)) <= _END_TOLERANCE
    return ends_agree and 2 * _overlap(first, second) >= union


def _helix_counts(case: Case) -> tuple[int, int, int, int]:
    """Known helices, those found, predicted helices, and those that are right."""
    known, unresolved = (of_kind(case.label.segments, kind) for kind in (Segment.HELIX, Segment.UNRESOLVED))
    predicted = [
        helix
        for helix in of_kind(case.prediction.regions, Segment.HELIX)
        if 2 * sum(_overlap(helix, stretch) for stretch in unresolved) <= helix.end - helix.start + 1
    ]
    pairs = [(one, other) for one in known for other in predicted if same_helix(one, other)]
    return len(known), len({one for one, _ in pairs}), len(predicted), len({other for _, other in pairs})


def membrane_figures(cases: Sequence[Case], bootstrap: Bootstrap) -> Iterator[Figure]:
    """Over the proteins whose segments are proven, and that the model examined for them."""
    proven = np.array([case.label.segments is not None and case.proven("segments_evidence") for case in cases])
    examined = proven & [bool(case.prediction.membrane) for case in cases]
    if not examined.any():
        return
    if skipped := int((proven & ~examined).sum()):
        yield Figure("membrane_unscored", "", skipped, proven.sum())
    barrel = np.array([bool(of_kind(case.label.segments, Segment.STRAND)) for case in cases])
    if all(lists_its_helices(case.prediction) for case in cases):
        known, found, predicted, right = np.array(list(map(_helix_counts, cases))).T
        helical = examined & (known > 0)
        yield from bootstrap.share("helix_recall", "", found * helical, known * helical)
        yield from bootstrap.share("helix_precision", "", right * helical, predicted * helical)
        yield from bootstrap.mean("soluble_with_helix", "", predicted > 0, examined & ~helical & ~barrel)
    called_barrel = [case.prediction.membrane == Membrane.BETA_BARREL for case in cases]
    yield from bootstrap.mean("barrel_recall", "", called_barrel, examined & barrel)
    yield from bootstrap.mean("barrel_false_positive_rate", "", called_barrel, examined & ~barrel)
