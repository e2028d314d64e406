"""Compute the features that a recipe names, for mito-train or mito-predict."""

import argparse
from collections.abc import Sequence

from submito_tools.cli.command import Command, input_name, input_path
from submito_tools.console import log
from submito_tools.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-features", __doc__)
    add = command.add_argument
    add("fasta", type=input_path, metavar="FASTA", help="the proteins")
    add("--recipe", type=input_name, default="default", help="default, svm, deepmito, pspcp or a YAML file")
    add("--pssm", type=input_path, metavar="PROFILES", help="from mito-pssm, for recipes that use profiles")
    add_device_option(command)
    command.add_output("the features file to write (NPZ)", binary=True)
    return command.execute(run, argv)


def add_device_option(command: Command) -> None:
    """--device, for the executables that run the language model."""
    command.add_argument(
        "--device",
        choices=("cpu", "cuda"),
        default="cpu",
        help="where the language model runs; cuda needs the extra [cuda] (default: cpu)",
    )


def run(options: argparse.Namespace) -> None:
    from submito_tools.features.stored import compute_features, describe_features
    from submito_tools.io.arrays import ArraySet, write_arrays
    from submito_tools.io.fasta import Fasta
    from submito_tools.profiles.collection import read_profiles
    from submito_tools.recipes.loading import load_recipe

    recipe = load_recipe(options.recipe)
    if recipe.features.needs.profiles != bool(options.pssm):
        need = "uses no profiles; leave out --pssm" if options.pssm else "needs --pssm; make it with mito-pssm"
        raise UsageError(f"the recipe {recipe.name} {need}")
    proteins = list(Fasta(options.fasta))
    profiles = read_profiles(options.pssm, proteins) if options.pssm else None
    arrays = ArraySet(
        [profiles.flagged(protein) if profiles else protein for protein in proteins],
        compute_features(recipe.features, proteins, profiles, options.threads, options.device),
        describe_features(recipe) | {"search": profiles and profiles.meta},
    )
    write_arrays(options.output, "features", arrays)
    log.info("%d records, with the features of the recipe %s", len(proteins), recipe.name)
