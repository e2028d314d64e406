"""Score predictions against known compartments, signals and membrane segments."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from submito_tools.cli.command import Command, bounded, input_name, input_path
from submito_tools.console import log
from submito_tools.errors import SubmitoError, examples
from submito_tools.records import NOT_MITOCHONDRIAL, PREVALENCE

# What the user is told of the proteins that do not count in the group `all`, by their class in the metric `proteins`.
_LEFT_OUT = {
    "in_training": "proteins that the model was trained on are scored apart, in the group in_training",
    "near_training": "proteins that are nearly identical to one it was trained on are in the group near_training",
    "unlabelled": "predictions have no label",
    "unpredicted": "labelled proteins have no prediction",
    "not_compared": "labelled proteins are not in the other table, and count in no figure",
}


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-eval", __doc__, threads=False, seed=True)
    add = command.add_argument
    add(
        "predictions",
        type=input_name,
        metavar="PREDICTIONS",
        help="a table from mito-predict or mito-train --oof, or 'default' for that model's out-of-fold predictions",
    )
    add("--labels", nargs="+", type=input_path, required=True, metavar="TSV", help="the known compartments")
    add("--by", nargs="+", default=[], metavar="COLUMN", help="also score each value of these label columns")
    add(
        "--folds",
        type=input_path,
        metavar="TSV",
        help="resample its clusters, and ignore its training-only proteins",
    )
    add(
        "--model",
        type=input_name,
        metavar="NAME_OR_ZIP",
        help="score the proteins that this model was trained on apart",
    )
    add("--regions", type=input_path, metavar="TSV", help="the same run's --regions, to score membrane helices")
    add(
        "--compare",
        type=input_name,
        metavar="PREDICTIONS",
        help="a second table, or 'default': score the proteins that are in both, and give the differences",
    )
    add("--subset", action="store_true", help="allow labelled proteins that have no prediction")
    add(
        "--bootstrap",
        type=bounded(int, 0, 100_000),
        default=1000,
        metavar="N",
        help="replicates (default: 1000)",
    )
    add(
        "--prevalence",
        type=bounded(float, 0, 1),
        default=PREVALENCE,
        help="the mitochondrial share of a proteome, for proteome_precision (default: %(default)s, as in yeast)",
    )
    command.add_output("the metrics table")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    from submito_tools.evaluation.bootstrap import Figure
    from submito_tools.evaluation.cases import ALL, IN_TRAINING, NEAR_TRAINING, group_cases, set_aside
    from submito_tools.evaluation.scoring import compare, score
    from submito_tools.evaluation.tables import labelled_cases, load_predictions, shared_cases, with_regions
    from submito_tools.io.files import display_name, text_output
    from submito_tools.io.labels import read_labels
    from submito_tools.io.metrics import Metric, write_metrics

    predictions, source = load_predictions(options.predictions), display_name(Path(options.predictions))
    if options.regions:
        predictions = with_regions(predictions, source, options.regions)
    labels = read_labels(options.labels)
    labelled, unpredicted = labelled_cases(predictions, source, labels, options.folds, subset=options.subset)
    by = _group_columns(options.by, {column for case in labelled for column in case.label.columns})
    cases, others = shared_cases(labelled, source, options.compare) if options.compare else (labelled, [])
    trained_on = _training_accessions(options.model) if options.model else set()
    asides = [set_aside(case.prediction, trained_on) for case in cases]
    if others:
        asides = [aside or set_aside(other) for aside, other in zip(asides, others, strict=True)]
    groups = group_cases(cases, asides, by)

    settings = options.bootstrap, options.seed, options.prevalence
    metrics: list[Metric] = []
    for name, members in groups.items():
        chosen = [cases[index] for index in members]
        if others:
            metrics += compare(name, chosen, [others[index] for index in members], *settings)
        else:
            metrics += score(name, chosen, *settings)
    counts = {
        "scored": len(groups[ALL]),
        IN_TRAINING: len(groups[IN_TRAINING]),
        NEAR_TRAINING: len(groups[NEAR_TRAINING]),
        "unlabelled": len(predictions) - len(labelled),
        "unpredicted": unpredicted,
        "not_compared": len(labelled) - len(cases),
    }
    metrics += (Figure("proteins", name, count, sum(counts.values())).metric(ALL) for name, count in counts.items())
    with text_output(options.output) as stream:
        write_metrics(stream, metrics)

    _log_counts(counts)
    if rejected := sum(bool(c.label.single) and c.prediction.compartment == NOT_MITOCHONDRIAL for c in cases):
        log.info(
            "%d mitochondrial proteins were given no compartment, which lowers gcc and accuracy; "
            "to judge the compartments alone, predict with --assume-mitochondrial",
            rejected,
        )


def _group_columns(wanted: Sequence[str], columns: set[str]) -> list[str]:
    """The label columns that --by names."""
    from submito_tools.io.tables import column_name

    if {"p_mitochondrial", "go_term"} <= columns:
        raise SubmitoError("the labels are a table of predictions; give the known compartments")
    if unknown := [column for column in wanted if column_name(column) not in columns]:
        raise SubmitoError(f"the labels have no column {examples(unknown)}; they have {', '.join(sorted(columns))}")
    return list(dict.fromkeys(map(column_name, wanted)))


def _training_accessions(model: str) -> set[str]:
    from submito_tools.bundle.archive import load_model
    from submito_tools.io.ids import accession

    return {accession(protein.id) for protein in load_model(model).card.training_proteins()}


def _log_counts(counts: Mapping[str, int]) -> None:
    log.info("scored %d proteins", counts["scored"])
    for name, meaning in _LEFT_OUT.items():
        if counts[name]:
            log.info("%d %s", counts[name], meaning)
