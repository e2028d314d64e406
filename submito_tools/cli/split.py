"""Check files of proteins and cut them into consecutive chunks with similar numbers of residues."""

import argparse
import itertools
from collections.abc import Sequence
from pathlib import Path

from submito_tools.cli.command import Command, bounded, input_name, input_path
from submito_tools.console import log
from submito_tools.errors import SubmitoError, UsageError


def main(argv: Sequence[str] | None = None) -> int:
    """Run mito-split and return its exit status."""
    command = Command("mito-split", __doc__, threads=False)
    add = command.add_argument
    add("fasta", nargs="*", type=input_path, metavar="FASTA", help="one or more files of proteins")
    add("--outdir", type=Path, metavar="DIR", help="a new or empty folder for chunk_00001.fasta, ...")
    mode = command.add_mutually_exclusive_group(required=True).add_argument
    mode("--chunks", type=bounded(int, 1, 99_999), metavar="N", help="make N chunks, or fewer if proteins run out")
    mode("--residues", type=bounded(int, 1), metavar="N", help="make chunks of about N residues")
    mode(
        "--needs-of-recipe",
        type=input_name,
        metavar="RECIPE",
        help="only print what the jobs of a recipe need: profiles, weights, encoding_in_training, or nothing",
    )
    mode("--needs-of-model", type=input_name, metavar="NAME_OR_ZIP", help="the same for a model")
    mode("--list-folds", type=input_path, metavar="TSV", help="only print the folds of a table from mito-cluster-cv")
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    """Write the chunks, or print what a workflow engine needs to plan its jobs."""
    if options.chunks or options.residues:
        if not (options.fasta and options.outdir):
            raise UsageError("FASTA and --outdir are required")
        _split(options)
    elif options.fasta or options.outdir:
        raise UsageError("--needs-of-recipe, --needs-of-model and --list-folds take neither FASTA nor --outdir")
    elif options.list_folds:
        _print_folds(options.list_folds)
    else:
        _print_needs(options)


def _print_folds(path: Path) -> None:
    from submito_tools.io.folds import read_folds

    print(*sorted({place.fold for place in read_folds(path).values() if place.fold is not None}), sep="\n")


def _print_needs(options: argparse.Namespace) -> None:
    from submito_tools.recipes.loading import load_recipe

    if options.needs_of_model is not None:
        from submito_tools.bundle.archive import load_model

        card = load_model(options.needs_of_model).card
        features, borrows_screen = card.recipe.features, card.screen == "default"
    else:
        features, borrows_screen = load_recipe(options.needs_of_recipe).features, False
    if features.needs.profiles:
        print("profiles")
    if borrows_screen or features.needs.weights:
        print("weights")
    # Its features file holds only sequences, so every run of mito-train encodes them again.
    if options.needs_of_recipe is not None and features.kind == "states":
        print("encoding_in_training")


def _split(options: argparse.Namespace) -> None:
    from submito_tools.io.chunks import chunk_sizes
    from submito_tools.io.fasta import Fasta, write_fasta
    from submito_tools.io.files import folder_output

    if options.outdir.exists() and any(options.outdir.iterdir()):
        raise SubmitoError(f"{options.outdir} is not empty; old chunks would mix with the new")
    fasta = Fasta(*options.fasta)
    sizes = chunk_sizes(fasta, options.chunks or min(99_999, max(1, -(-fasta.residues // options.residues))))
    proteins = iter(fasta)
    with folder_output(options.outdir) as folder:
        for number, size in enumerate(sizes, 1):
            with (folder / f"chunk_{number:05}.fasta").open("w", encoding="utf-8") as stream:
                write_fasta(stream, itertools.islice(proteins, size))
    log.info("%d records in %d chunks", len(fasta), len(sizes))
