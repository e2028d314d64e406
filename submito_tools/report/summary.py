"""The counts that the report opens on."""

import math
from collections import Counter
from collections.abc import Sequence

from submito_tools.records import COMPARTMENTS, UNPLACED, Flag
from submito_tools.report.entries import Entry
from submito_tools.report.vocabulary import CALLS, COMPARTMENT_CALLS, describe_flag


class Summary:
    def __init__(self, entries: Sequence[Entry]) -> None:
        predictions = [entry.prediction for entry in entries]
        self.total = len(entries)
        self.mitochondrial = sum(entry.mitochondrial for entry in entries)
        self.learned = sum(entry.mitochondrial and "in_training" in entry.prediction.flags for entry in entries)
        self.counts = Counter(prediction.compartment for prediction in predictions)
        self.band_counts = Counter((entry.prediction.compartment, entry.band) for entry in entries)
        self.has_confidence = any(entry.band for entry in entries)
        self.calls = [call for call in CALLS if call in COMPARTMENT_CALLS or self.counts[call]]
        self.screened = any(p.screened_out or not math.isnan(p.p_mitochondrial) for p in predictions)
        self.models = sorted({prediction.model for prediction in predictions} - {""})
        self.flag_counts = Counter(flag for prediction in predictions for flag in prediction.flags)
        self.flags = {flag: describe_flag(flag) for flag, _ in self.flag_counts.most_common()}
        self.assumed = self.flag_counts[Flag.BELOW_THRESHOLD]
        scored = {
            name
            for prediction in predictions
            for name, probability in zip(COMPARTMENTS, prediction.probabilities, strict=True)
            if not math.isnan(probability)
        }
        # Zero proteins in a compartment that the model lacks must not read as a finding.
        only_a_screen = UNPLACED in self.counts and self.counts.keys().isdisjoint(COMPARTMENTS)
        absent = [name for name in COMPARTMENT_CALLS if name not in scored and name not in self.counts]
        self.beyond_model = absent if scored or only_a_screen else []
