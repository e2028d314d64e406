"""Train a model from features and labels, and cross-validate it."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack

from submito_tools.cli.command import Command, bounded, input_name, input_path, output_path
from submito_tools.console import log
from submito_tools.errors import SubmitoError, UsageError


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
    add("--folds", type=input_path, metavar="TSV", help="from mito-cluster-cv; it must cover every protein")
    add("--oof", type=output_path, metavar="TSV", help="the out-of-fold predictions to write")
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
    if options.fold and options.output:
        raise UsageError("--fold writes only --oof; train the model in a run of its own")
    try:
        _train(options)
    except ModuleNotFoundError as error:
        raise SubmitoError(f"training needs {error.name}; install submito-tools with its extra, [train]") from None


def _train(options: argparse.Namespace) -> None:
    from submito_tools.features.stored import read_features
    from submito_tools.io.arrays import concatenate
    from submito_tools.io.fasta import require_scorable
    from submito_tools.io.files import display_name, text_output
    from submito_tools.io.folds import read_folds
    from submito_tools.io.ids import join
    from submito_tools.io.labels import read_labels
    from submito_tools.io.predictions import write_tsv
    from submito_tools.models.model_file import save_model
    from submito_tools.models.training import Trainer
    from submito_tools.recipes import load_recipe
    from submito_tools.records import COMPARTMENTS

    first, recipe = read_features(options.features[0], load_recipe(options.recipe) if options.recipe else None)
    features = concatenate([first, *(read_features(path, recipe)[0] for path in options.features[1:])])
    source = " and ".join(map(display_name, options.features))
    require_scorable(features.proteins, source)
    ids = [protein.id for protein in features.proteins]
    labels = list(join(ids, source, read_labels(options.labels), "the labels").values())
    placements = None
    if options.folds:
        folds = read_folds(options.folds)
        # One fold table can serve runs with and without its extra proteins.
        placements = list(join(ids, source, folds, display_name(options.folds), spare_rows=True).values())
        if sum(p.fold is not None for p in placements) < sum(p.fold is not None for p in folds.values()):
            raise SubmitoError(f"{display_name(options.folds)} tests proteins that are not in {source}")
    trainer = Trainer(recipe, features, labels, placements, options.seed, options.threads)
    if unknown := set(options.fold or ()) - set(trainer.folds):
        raise SubmitoError(f"{display_name(options.folds)} has no fold {min(unknown)}")

    predictions = trainer.cross_validate(options.fold or trainer.folds)
    model = trainer.final_model() if options.output else None
    with ExitStack() as outputs:
        if options.oof:
            write_tsv(stream := outputs.enter_context(text_output(options.oof)), predictions)
            # A full disk must show before the model is in place.
            stream.flush()
        if model:
            save_model(options.output, model)

    log.info("trained the recipe %s on %d proteins", recipe.name, len(ids))
    if absent := [name for name in COMPARTMENTS if name not in trainer.classes]:
        log.info("the labels have no %s, so the model never predicts it", " or ".join(absent))
    if model and model.card.chosen:
        log.info("the grid search chose %s", "; ".join(map(str, model.card.chosen)))
    if "gcc" in (figures := trainer.validation_figures()):
        log.info("out of fold: GCC %.3f, accuracy %.3f", figures["gcc"], figures["accuracy"])
