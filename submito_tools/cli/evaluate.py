"""Score predictions against known compartments."""

import argparse
from collections import defaultdict
from collections.abc import Sequence

from submito_tools.cli.command import Command, bounded, input_name, input_path
from submito_tools.console import log
from submito_tools.errors import SubmitoError, examples


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-eval", __doc__, threads=False, seed=True)
    add = command.add_argument
    add(
        "predictions",
        type=input_path,
        metavar="PREDICTIONS",
        help="a table from mito-predict or mito-train --oof",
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
        default=0.13,
        help="the mitochondrial share of a proteome, for proteome_precision (default: 0.13, as in yeast)",
    )
    command.add_output("the metrics table")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    from submito_tools.evaluation.scoring import Case, score
    from submito_tools.io.files import display_name, text_output
    from submito_tools.io.folds import read_folds
    from submito_tools.io.ids import accession, join
    from submito_tools.io.labels import read_labels
    from submito_tools.io.metrics import write_metrics
    from submito_tools.io.predictions import read_predictions
    from submito_tools.io.tables import column_name

    predictions = list(read_predictions(options.predictions))
    ids, source = [prediction.id for prediction in predictions], display_name(options.predictions)
    labels = read_labels(options.labels)
    clusters: dict[int, str] = {}
    if options.folds:
        folds = read_folds(options.folds)
        placed = join(ids, source, folds, display_name(options.folds), spare_rows=True)
        clusters = {index: place.cluster for index, place in placed.items()}
        untested = {accession(name) for name, place in folds.items() if place.fold is None}
        labels = {name: label for name, label in labels.items() if accession(name) not in untested}
    joined = join(ids, source, labels, "the labels", spare_ids=True, spare_rows=options.subset)
    if not joined:
        raise SubmitoError(f"no protein of {source} has a label")
    trained_on: set[str] = set()
    if options.model:
        from submito_tools.models.model_file import load_model

        trained_on = {accession(protein.id) for protein in load_model(options.model).card.training_proteins()}
    columns = {column for label in joined.values() for column in label.columns}
    if {"p_mitochondrial", "go_term"} <= columns:
        raise SubmitoError("the labels are a table of predictions; give the known compartments")
    if unknown := [column for column in options.by if column_name(column) not in columns]:
        raise SubmitoError(f"the labels have no column {examples(unknown)}; they have {', '.join(sorted(columns))}")

    groups: dict[str, list[Case]] = {"all": [], "in_training": []}
    subgroups: dict[str, list[Case]] = defaultdict(list)
    for index, label in joined.items():
        prediction = predictions[index]
        case = Case(prediction, label, clusters.get(index) or index)
        # Recall of a training protein is no evidence, so it never counts towards another group.
        if "in_training" in prediction.flags or accession(prediction.id) in trained_on:
            groups["in_training"].append(case)
            continue
        groups["all"].append(case)
        for column in map(column_name, options.by):
            if value := label.columns.get(column):
                subgroups[f"{column}={value}" if len(options.by) > 1 or value in groups else value].append(case)
    groups.update(sorted(subgroups.items()))
    metrics = [
        metric
        for name, cases in groups.items()
        for metric in score(name, cases, options.bootstrap, options.seed, options.prevalence)
    ]
    with text_output(options.output) as stream:
        write_metrics(stream, metrics)

    log.info("scored %d proteins", len(groups["all"]))
    asides = {
        "proteins that the model was trained on are scored apart, in the group in_training": len(groups["in_training"]),
        "predictions have no label": len(predictions) - len(joined),
        "labelled proteins have no prediction": len(labels) - len(joined),
    }
    for what, count in asides.items():
        if count:
            log.info("%d %s", count, what)
