"""The counts that the report opens on."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from submito_tools.records import COMPARTMENTS, UNPLACED, Flag
from submito_tools.report.entries import Entry
from submito_tools.report.vocabulary import BASES, CALLS, COMPARTMENT_CALLS, DARK, LIGHT, Style, describe_flag


class Part(NamedTuple):
    """Some of the proteins, counted by call."""

    style: Style
    counts: Counter[str]


class Summary:
    """Counts by call, basis and flag, and what the reader must know to read them."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        predictions = [entry.prediction for entry in entries]
        accepted = [entry.prediction for entry in entries if entry.mitochondrial]
        self.total = len(entries)
        self.mitochondrial = len(accepted)
        self.learned = sum(Flag.IN_TRAINING in call.flags for call in accepted)
        self.disagreeing = sum(entry.contradicts_known for entry in entries)
        self.counts = Counter(call.compartment for call in predictions)
        self.calls = [call for call in CALLS if call in COMPARTMENT_CALLS or self.counts[call]]
        self.uncertain = Counter(call.compartment for call in predictions if Flag.UNCERTAIN in call.flags)
        self.by_basis = [
            Part(style, Counter(call.compartment for call in predictions if call.basis == basis))
            for basis, style in BASES.items()
            if any(call.basis for call in predictions)
        ]
        self.has_confidence = any(not math.isnan(call.confidence) for call in predictions)
        self.screened = any(call.screened_out or not math.isnan(call.p_mitochondrial) for call in predictions)
        self.thresholds = sorted({call.threshold for call in predictions if not math.isnan(call.threshold)})
        # For tables that do not record their threshold.
        probabilities = (call.p_mitochondrial for call in accepted if not math.isnan(call.p_mitochondrial))
        self.lowest_accepted = min(probabilities, default=None)
        self.models = sorted({call.model for call in predictions} - {""})
        self.flag_counts = Counter(flag for call in predictions for flag in call.flags)
        self.flags = {flag: describe_flag(flag) for flag, _ in self.flag_counts.most_common()}
        self.assumed = self.flag_counts[Flag.BELOW_THRESHOLD]
        scored = {
            name
            for call in predictions
            for name, probability in zip(COMPARTMENTS, call.probabilities, strict=True)
            if not math.isnan(probability)
        }
        # Zero proteins in a compartment that the model lacks must not read as a finding.
        only_a_screen = UNPLACED in self.counts and self.counts.keys().isdisjoint(COMPARTMENTS)
        absent = [name for name in COMPARTMENT_CALLS if name not in scored and name not in self.counts]
        self.beyond_model = absent if scored or only_a_screen else []

    @property
    def by_certainty(self) -> list[Part]:
        """The calls without and with the flag `uncertain`."""
        return [
            Part(Style("Not flagged", DARK), self.counts - self.uncertain),
            Part(Style("Uncertain", LIGHT), self.uncertain),
        ]
