"""Which figures of metrics.tsv the report shows, and in what words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from submito_tools.evaluation.cases import IN_TRAINING, MITOCHONDRIAL, NEAR_TRAINING
from submito_tools.records import PREVALENCE, Signal
from submito_tools.report.vocabulary import BASES, COMPARTMENT_CALLS, SIGNALS, Style


class Measure(NamedTuple):
    """A figure, by its metric and class in metrics.tsv."""

    metric: str
    label: str
    meaning: str
    class_: str = ""
    lower_is_better: bool = False


class Section(NamedTuple):
    """A table with a row for each measure and a column for each metrics file."""

    key: str
    title: str
    covers: str
    measures: Sequence[Measure]


class Breakdown(NamedTuple):
    """A table of one metrics file, with a row for each class and a column for each metric."""

    key: str
    heading: str
    classes: Mapping[str, Style]
    metrics: Mapping[str, str]


def _error(metric: str, label: str, meaning: str) -> Measure:
    return Measure(metric, label, f"{meaning}; lower is better", lower_is_better=True)


SECTIONS = (
    Section(
        "whole-call",
        "The whole call",
        "Mitochondrial or not, and the compartment. The screen counts here.",
        [
            Measure("call_accuracy", "Right calls", "Among all scored proteins"),
            Measure("call_accuracy", "Right calls, mitochondrial", "Among the mitochondrial proteins", MITOCHONDRIAL),
            Measure("screened_accuracy", "Both steps right", "Among the proteins of one known compartment"),
            Measure("confident_share", "Confident calls", "Calls that are not flagged as uncertain"),
            Measure("confident_accuracy", "Right when confident", "Among those calls"),
            _error("calibration_error", "Calibration error", "Mean gap between confidence and the share that is right"),
            Measure("candidates_coverage", "Truth among the candidates", "Should be near 0.9"),
            _error("candidates_size", "Candidates", "Their mean number"),
        ],
    ),
    Section(
        "screen",
        "The screen",
        "Whether a protein is mitochondrial at all.",
        [
            Measure("screen_recall", "Screen recall", "Mitochondrial proteins recognized as such"),
            _error("screen_false_positive_rate", "False positives", "Other proteins called mitochondrial"),
            _error("confident_false_positive_rate", "Unflagged false positives", "The same, with no warning flag"),
            Measure(
                "proteome_precision",
                "Precision in a proteome",
                f"Mitochondrial calls expected to be right if {PREVALENCE:.0%} of proteins are mitochondrial, "
                "or the share given to mito-eval --prevalence",
            ),
        ],
    ),
    Section(
        "compartment",
        "The compartment",
        "Among mitochondrial proteins. \u201cNo call\u201d means that the screen rejected one, or that it could not be "
        "scored; that counts as wrong.",
        [
            Measure(
                "gcc", "GCC", "Generalized correlation coefficient over all compartments: 0 is chance, 1 is perfect"
            ),
            Measure("accuracy", "Accuracy", "Proteins given the right compartment"),
            Measure("q2mem", "Membrane accuracy", "Membrane proteins placed in either membrane"),
            Measure("multi_compartment_accuracy", "Several compartments", "Proteins with several, given one of them"),
        ],
    ),
    Section(
        "signals",
        "Signals and membrane segments",
        "Among the proteins for which these are known.",
        [
            *(
                Measure("signal_f1", f"{style.label}, F1", "The harmonic mean of precision and recall", kind)
                for kind, style in SIGNALS.items()
            ),
            Measure("cleavage_exact", "Exact site", "Presequences cut at the right residue", Signal.PRESEQUENCE),
            Measure("cleavage_within_5", "Near site", "Presequences cut within five residues", Signal.PRESEQUENCE),
            Measure("helix_recall", "Helix recall", "Membrane helices that were found; n counts helices"),
            Measure("helix_precision", "Helix precision", "Predicted helices that are right; n counts helices"),
            _error("soluble_with_helix", "False helices", "Soluble proteins given a membrane helix"),
            Measure("barrel_recall", "Barrel recall", "Beta barrels that were found"),
            _error("barrel_false_positive_rate", "False barrels", "Other proteins called a beta barrel"),
        ],
    ),
)
BREAKDOWNS = (
    Breakdown(
        "classes", "Compartment", COMPARTMENT_CALLS, {"precision": "Precision", "recall": "Recall", "mcc": "MCC"}
    ),
    Breakdown("signal-kinds", "Signal", SIGNALS, {"signal_precision": "Precision", "signal_recall": "Recall"}),
    Breakdown("bases", "Basis", BASES, {"basis_accuracy": "Right calls"}),
)
GROUP_METRICS = {
    "call_accuracy": "Right calls",
    "gcc": "GCC",
    "accuracy": "Accuracy",
    "screen_recall": "Screen recall",
    "screen_false_positive_rate": "False positives",
}
# Why proteins count in no overall figure, by their class in the metric `proteins`.
LEFT_OUT = {
    IN_TRAINING: "that the model was trained on",
    NEAR_TRAINING: "nearly identical to a training protein",
    "unlabelled": "without a known location",
    "unpredicted": "without a prediction",
    "not_compared": "missing from the other table",
}
