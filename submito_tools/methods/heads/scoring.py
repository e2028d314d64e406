"""Scoring with the heads: the screen and the signal from a protein's ends, the rest from all of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from submito_tools.features.extraction import Encoded
from submito_tools.graphs.ensemble import Ensemble, check_output
from submito_tools.graphs.running import Device
from submito_tools.methods.attribution import attribute
from submito_tools.methods.examples import MITOCHONDRIAL, OTHER
from submito_tools.methods.heads.reader import Reader, last_layer
from submito_tools.methods.heads.segments import RESIDUE_CLASSES, find_segments
from submito_tools.methods.interface import Attribution, Part, Parts, Query, Reading
from submito_tools.numeric import Array, softmax
from submito_tools.recipes.schema import Recipe
from submito_tools.records import Region, Scores, Signal

# Below this, no compartment could be among a protein's candidates.
_CLEAR_NEGATIVE = 0.1
_MOST_OF_THRESHOLD = 0.4
# A skim counts only if it is this sure that there is no signal, or of the residue at which a signal peptide is cut.
_SURE_OF_SIGNAL = 0.8


class Scorer:
    """See methods.interface.Scorer."""

    def __init__(self, recipe: Recipe, classes: list[str], parts: Parts, device: Device) -> None:
        assert recipe.features.kind == "states"
        self._classes, self._reader = classes, Reader(recipe.features, device)
        self._screen, self._signal, self._membrane, self._compartments = (
            Ensemble(parts.get(part, ())) for part in (Part.SCREEN, Part.SIGNAL, Part.MEMBRANE, Part.COMPARTMENTS)
        )
        self.explains = bool(self._compartments)

    def clear_negative_below(self, threshold: float) -> float:
        """A skim is rough, so it must leave a wide margin to the threshold."""
        return min(_CLEAR_NEGATIVE, threshold * _MOST_OF_THRESHOLD) if self._screen else 0

    def skim(self, sequences: Sequence[str]) -> dict[str, Scores]:
        """The screen and the signal, from the very ends of each protein."""
        if not (self._signal and self._reader.can_skim):
            return {}
        # Network by network, so that the weights of each stay in the CPU's cache.
        read = self._reader.skim(sequences)
        signals = [_read_signal(self._signal, self._reader.n_terminus(ends)) for ends in read]
        return {
            sequence: replace(scores, p_mitochondrial=score_screen(self._screen, ends.values))
            for sequence, ends, (scores, site_chances) in zip(sequences, read, signals, strict=True)
            if _signal_is_plain(scores, site_chances)
        }

    def glance(self, query: Query) -> Reading:
        """The screen and the signal."""
        ends = self._reader.ends(query.sequence)
        scores = score_signal(self._signal, self._reader.n_terminus(ends)) if self._signal else Scores()
        return Reading(replace(scores, p_mitochondrial=score_screen(self._screen, ends.values)), encoded=ends)

    def examine(self, query: Query, glance: Reading) -> Reading:
        """The membrane segments and the compartments."""
        compartments = dict.fromkeys(self._classes, 1.0)
        if not (self._membrane or self._compartments):
            return Reading(replace(glance.scores, compartments=compartments))
        whole = self._reader.whole(query.sequence, glance.encoded)
        if self._compartments:
            chances = self._compartments.output(whole.values, "probabilities", len(self._classes))
            compartments = dict(zip(self._classes, chances.tolist(), strict=True))
        segments = score_membrane(self._membrane, last_layer(whole))
        scores = replace(glance.scores, compartments=compartments, segments=segments)
        return Reading(scores, partial(self._attribute, glance.encoded, whole))

    def _attribute(self, ends: Encoded | None, whole: Encoded, call: str) -> Attribution | None:
        pools = self._reader.spec.pools
        if call in self._classes:
            return attribute(self._compartments, whole, pools, self._classes.index(call), neighbours=True)
        return attribute(self._screen, ends, pools, OTHER, neighbours=False) if self._screen and ends else None


def score_screen(head: Ensemble, values: Array) -> float:
    """The screen's p_mitochondrial, before calibration; NaN if there is none."""
    return float(softmax(head.output(values, "logits", 2))[MITOCHONDRIAL]) if head else math.nan


def score_signal(head: Ensemble, n_terminus: Array) -> Scores:
    """The probability of each kind of signal, and its likeliest site."""
    return _read_signal(head, n_terminus)[0]


def _read_signal(head: Ensemble, n_terminus: Array) -> tuple[Scores, dict[Signal, float]]:
    """The same, with the probability of each site."""
    kinds, attention = head.run(n_terminus, "kinds", "attention")
    check_output(kinds, len(Signal))
    # The first attention pools are the sites of the kinds after `none`.
    sites = dict(zip(list(Signal)[1:], attention, strict=False))
    scores = Scores(
        signals=dict(zip(Signal, softmax(kinds).tolist(), strict=True)),
        cleavage_sites={kind: int(chances.argmax()) + 1 for kind, chances in sites.items()},
    )
    return scores, {kind: float(chances.max()) for kind, chances in sites.items()}


def _signal_is_plain(scores: Scores, site_chances: Mapping[Signal, float]) -> bool:
    peptide_and_site = scores.signals[Signal.SIGNAL_PEPTIDE] * site_chances[Signal.SIGNAL_PEPTIDE]
    return max(scores.signals[Signal.NONE], peptide_and_site) >= _SURE_OF_SIGNAL


def score_membrane(head: Ensemble, states: Array) -> tuple[Region, ...] | None:
    """The helices and strands; None if there is no head."""
    return find_segments(head.output(states, "probabilities", len(states), RESIDUE_CLASSES)) if head else None
