"""Train a model from features and labels, and cross-validate it."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from submito_tools.cli.command import Command, bounded, input_name, input_path, output_path
from submito_tools.console import log
from submito_tools.errors import SubmitoError, UsageError

if TYPE_CHECKING:
    from submito_tools.io.folds import Placement


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-train", __doc__, seed=True)
    add = command.add_argument
    add("features", nargs="+", type=input_path, metavar="FEATURES", help="from mito-features")
    add("--labels", nargs="+", type=input_path, required=True, metavar="TSV", help="a label for every protein")
    add(
        "--recipe",
        type=input_name,
        help="a shipped name or a YAML file (default: the recipe of the features)",
    )
    add(
        "--other-depths",
        nargs="+",
        default=[],
        type=input_path,
        metavar="FEATURES",
        help="the same proteins' features from other databases, so that a profile model depends less on one; "
        "they are trained on, but never tested",
    )
    add(
        "--folds",
        action="append",
        default=[],
        type=input_path,
        metavar="TSV",
        help="from mito-cluster-cv; it must cover every protein. Repeat it, with --oof, to test several splits",
    )
    add("--oof", action="append", default=[], type=output_path, metavar="TSV", help="out-of-fold predictions to write")
    add(
        "--oof-regions",
        type=output_path,
        metavar="TSV",
        help="their signals and membrane segments, for the first --oof",
    )
    add(
        "--oof-organism",
        type=output_path,
        metavar="TSV",
        help="the first --oof again, as with mito-predict --organism wherever the labels have a kingdom",
    )
    add(
        "--share-heads",
        action="store_true",
        help="for speed, train the signal and membrane heads once for all folds, on the proteins that no fold bars",
    )
    add(
        "--fold",
        nargs="+",
        type=bounded(int, 0),
        metavar="N",
        help="run only these folds; mito-merge joins the parts",
    )
    add(
        "-o",
        "--output",
        type=output_path,
        metavar="ZIP",
        help="the model to write; without it, only cross-validate",
    )
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    if not (options.output or options.oof):
        raise UsageError("give -o for a model, --oof for out-of-fold predictions, or both")
    if options.oof and not options.folds:
        raise UsageError("--oof needs --folds; make them with mito-cluster-cv")
    if (options.oof or options.folds[1:]) and len(options.oof) != len(options.folds):
        raise UsageError("give one --oof for each --folds")
    if (options.oof_regions or options.oof_organism) and not options.oof:
        raise UsageError("--oof-regions and --oof-organism need --oof")
    if options.fold and options.output:
        raise UsageError("--fold writes only --oof; train the model in a run of its own")
    try:
        _train(options)
    except ModuleNotFoundError as error:
        raise SubmitoError(f"training needs {error.name}; install submito-tools with its extra, [train]") from None


def _train(options: argparse.Namespace) -> None:
    from submito_tools.bundle.archive import save_model
    from submito_tools.evaluation.cross_validation import Training, borrows_screen, fold_numbers
    from submito_tools.features.stored import read_features, read_other_depth
    from submito_tools.io import regions
    from submito_tools.io.arrays import concatenate
    from submito_tools.io.fasta import require_scorable
    from submito_tools.io.files import display_name, text_output
    from submito_tools.io.ids import join
    from submito_tools.io.labels import read_labels
    from submito_tools.io.predictions import write_tsv
    from submito_tools.io.tables import write_table
    from submito_tools.methods.interface import TrainingSet
    from submito_tools.recipes.loading import load_recipe
    from submito_tools.records import COMPARTMENTS

    threads = options.threads
    first, recipe = read_features(options.features[0], load_recipe(options.recipe) if options.recipe else None, threads)
    features = concatenate([first, *(read_features(path, recipe, threads)[0] for path in options.features[1:])])
    source = " and ".join(map(display_name, options.features))
    require_scorable(features.proteins, source)
    ids = [protein.id for protein in features.proteins]
    labels = list(join(ids, source, read_labels(options.labels), "the labels").values())
    splits = [_read_placements(path, ids, source, options.fold or ()) for path in options.folds]
    depths = [read_other_depth(path, recipe, features.proteins) for path in options.other_depths]

    data = TrainingSet(features.proteins, features.values, labels, options.seed, threads, depths)
    training = Training(recipe, data, features.meta.get("search"))
    run_folds = partial(training.cross_validate, share_heads=options.share_heads, tell=bool(options.oof_organism))
    tables = [run_folds(places, options.fold or fold_numbers(places)) for places in splits]
    card, parts = training.final_model() if options.output else (None, {})
    with ExitStack() as outputs:
        streams = []

        def opened(path: Path) -> TextIO:
            streams.append(outputs.enter_context(text_output(path)))
            return streams[-1]

        for path, table in zip(options.oof, tables, strict=False):
            write_tsv(opened(path), (row.prediction for row in table))
        if options.oof_organism:
            write_tsv(opened(options.oof_organism), (row.told for row in tables[0]))
        if options.oof_regions:
            rows = regions.region_rows(row.prediction for row in tables[0])
            write_table(opened(options.oof_regions), regions.COLUMNS, rows)
        # A full disk must show before any output is in place.
        for stream in streams:
            stream.flush()
        if card:
            save_model(options.output, card, parts)

    log.info("trained the recipe %s on %d proteins", recipe.name, len(ids))
    if absent := [name for name in COMPARTMENTS if name not in data.classes]:
        log.info("the labels have no %s, so the model never predicts it", " or ".join(absent))
    if recipe.screen and borrows_screen(recipe, data):
        too_few = f"a screen needs {recipe.screen.least_proteins} mitochondrial and as many other proteins, so "
        reason = too_few if recipe.has_own_screen else ""
        log.info("%sthe model borrows the default's screen, which cross-validation leaves out", reason)
    if card and card.chosen:
        log.info("the grid search chose %s", "; ".join(map(str, card.chosen)))
    if "gcc" in training.figures:
        log.info("out of fold: GCC %.3f, accuracy %.3f", training.figures["gcc"], training.figures["accuracy"])


def _read_placements(path: Path, ids: Sequence[str], source: str, wanted: Sequence[int]) -> "list[Placement]":
    """Each protein's place in a fold table, which must have the `wanted` folds."""
    from submito_tools.io.files import display_name
    from submito_tools.io.folds import read_folds
    from submito_tools.io.ids import join

    folds, name = read_folds(path), display_name(path)
    # One fold table can serve runs with and without its extra proteins.
    placements = list(join(ids, source, folds, name, spare_rows=True).values())
    if sum(p.fold is not None for p in placements) < sum(p.fold is not None for p in folds.values()):
        raise SubmitoError(f"{name} tests proteins that are not in {source}")
    if unknown := set(wanted) - {place.fold for place in placements}:
        raise SubmitoError(f"{name} has no fold {min(unknown)}")
    return placements
