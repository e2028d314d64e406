"""A prediction beside its label, and the groups in which such cases are scored."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

from submito_tools.io.ids import accession
from submito_tools.io.labels import Label, group_names
from submito_tools.records import Evidence, Flag, Prediction

ALL = "all"
IN_TRAINING = "in_training"
NEAR_TRAINING = "near_training"
# The class of a whole-call figure for the mitochondrial proteins alone.
MITOCHONDRIAL = "mitochondrial"
# From this identity a protein is a variant of a training protein rather than a new one.
NEAR_IDENTITY = 0.95
_IDENTITY_STEPS = (0.3, 0.5, 0.7, 0.9)
_IDENTITY_GROUPS = tuple(f"identity:{span}" for span in ("none", "<30", "30-50", "50-70", "70-90", ">=90"))


@dataclass(frozen=True)
class Case:
    """What was predicted for a protein, and what is known of it."""

    prediction: Prediction
    label: Label
    # What the bootstrap resamples: homologues are not independent trials.
    cluster: Hashable

    def proven(self, evidence_column: str) -> bool:
        """Whether a target may serve as the truth. Those that are not experimental were mostly predicted themselves."""
        return self.label.evidence(evidence_column) in (Evidence.EXPERIMENTAL, Evidence.LISTED)


def set_aside(prediction: Prediction, training_accessions: Collection[str] = ()) -> str | None:
    """The group of a protein that the model has seen, or nearly: getting it right is recall, not evidence."""
    if Flag.IN_TRAINING in prediction.flags or accession(prediction.id) in training_accessions:
        return IN_TRAINING
    # Out of fold, the folds have already decided how close a training protein may be.
    if prediction.relative_identity >= NEAR_IDENTITY and not prediction.out_of_fold:
        return NEAR_TRAINING
    return None


def _identity_group(identity: float) -> str:
    return _IDENTITY_GROUPS[0 if math.isnan(identity) else 1 + bisect_right(_IDENTITY_STEPS, identity)]


def group_cases(cases: Sequence[Case], asides: Sequence[str | None], by: Sequence[str] = ()) -> dict[str, list[int]]:
    """The positions in each group: `all`, those set aside, each value of the label columns `by`, and each identity.

    A case that is set aside counts in no other group.
    """
    groups: dict[str, list[int]] = {name: [] for name in (ALL, IN_TRAINING, NEAR_TRAINING)}
    by_identity: dict[str, list[int]] = {name: [] for name in _IDENTITY_GROUPS}
    by_label = defaultdict(list)
    names = {column: group_names((case.label for case in cases), column) for column in by}
    has_relatives = any(not math.isnan(case.prediction.relative_identity) for case in cases)
    for position, (case, aside) in enumerate(zip(cases, asides, strict=True)):
        groups[aside or ALL].append(position)
        if aside:
            continue
        if has_relatives:
            by_identity[_identity_group(case.prediction.relative_identity)].append(position)
        for column in by:
            if value := names[column].get(case.label.columns.get(column, "")):
                ambiguous = len(by) > 1 or value in groups or value in by_identity
                by_label[f"{column}={value}" if ambiguous else value].append(position)
    return groups | dict(sorted(by_label.items())) | by_identity
