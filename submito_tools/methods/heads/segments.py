"""Between membrane segments and the class of each residue."""

from collections.abc import Sequence

import numpy as np

from submito_tools.numeric import Array
from submito_tools.records import Region, Segment

# A helix's core has a class of its own. Two helices of a hairpin then stay apart, even with no loop between them.
_OUTSIDE, _HELIX_END, _HELIX_CORE, _STRAND = range(4)
RESIDUE_CLASSES = 4
UNKNOWN = -1
_END_LENGTH = 4
_SHORTEST_CORE = 5
_LONGEST_CORE = 26
# A predicted core is a little wider than the true one, so it gets less than a whole end back.
_REACH = 3
_LEAST_CORE = 0.4
# A protein needs one helix this probable. Then it is a membrane protein, and weaker helices count too.
_SUREST_HELIX = 0.75
_LEAST_HELIX = 0.6
_LEAST_STRAND = 0.4
_SHORTEST_STRAND = 4
# The smallest known barrel has eight strands; fewer are taken for noise, allowing for two that were missed.
_FEWEST_STRANDS = 6


def residue_classes(segments: Sequence[Region], length: int) -> Array:
    """What the membrane head is trained to say of each residue."""
    classes = np.full(length, _OUTSIDE)
    class_of: dict[str, int] = {Segment.HELIX: _HELIX_END, Segment.STRAND: _STRAND, Segment.UNRESOLVED: UNKNOWN}
    for kind, start, end, _ in segments:
        classes[start - 1 : end] = class_of[kind]
        if kind == Segment.HELIX:
            classes[start - 1 + _END_LENGTH : max(0, end - _END_LENGTH)] = _HELIX_CORE
    return classes


def find_segments(probabilities: Array) -> tuple[Region, ...]:
    """Helices, and the strands of a barrel, from the head's probabilities, in the order of the sequence."""
    strand = probabilities[:, _STRAND]
    strands = [_region(Segment.STRAND, strand, *run) for run in _runs(strand > _LEAST_STRAND, _SHORTEST_STRAND)]
    found = [*_helices(probabilities), *(strands if len(strands) >= _FEWEST_STRANDS else ())]
    return tuple(sorted(found, key=lambda region: region.start))


def _helices(probabilities: Array) -> list[Region]:
    core = probabilities[:, _HELIX_CORE]
    helix = core + probabilities[:, _HELIX_END]
    cores = [part for run in _runs(core > _LEAST_CORE, _SHORTEST_CORE) for part in _split(core, *run)]
    if max((helix[start:stop].mean() for start, stop in cores), default=0) < _SUREST_HELIX:
        return []
    found = []
    # Each core gets its ends back, up to halfway to its neighbour.
    for number, (start, stop) in enumerate(cores):
        low = (cores[number - 1][1] + start) // 2 if number else 0
        high = (stop + cores[number + 1][0]) // 2 if number + 1 < len(cores) else len(core)
        if helix[start:stop].mean() > _LEAST_HELIX:
            found.append(_region(Segment.HELIX, helix, max(low, start - _REACH), min(high, stop + _REACH)))
    return found


def _split(core: Array, start: int, stop: int) -> list[tuple[int, int]]:
    """A core too long for one helix is cut where it is weakest."""
    if stop - start <= _LONGEST_CORE:
        return [(start, stop)]
    margin = _LONGEST_CORE // 3
    cut = start + margin + int(core[start + margin : stop - margin].argmin())
    return [*_split(core, start, cut - 2), *_split(core, cut + 2, stop)]


def _runs(chosen: Array, shortest: int) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
    return [(start, stop) for start, stop in edges.tolist() if stop - start >= shortest]


def _region(kind: Segment, chances: Array, start: int, stop: int) -> Region:
    return Region(kind, start + 1, stop, round(float(chances[start:stop].mean()), 4))
