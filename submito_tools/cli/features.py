"""Compute the features that a recipe names, for mito-train or mito-predict."""

import argparse
from collections.abc import Sequence

from submito_tools.cli.command import Command, input_name, input_path
from submito_tools.console import log, progress
from submito_tools.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-features", __doc__)
    add = command.add_argument
    add("fasta", type=input_path, metavar="FASTA", help="the proteins")
    add("--recipe", type=input_name, default="default", help="default, deepmito, pspcp or a YAML file")
    add("--pssm", type=input_path, metavar="PROFILES", help="from mito-pssm, for recipes that use profiles")
    add_device_option(command)
    command.add_output("the features file to write (NPZ)", binary=True)
    return command.execute(run, argv)


def add_device_option(command: Command) -> None:
    command.add_argument(
        "--device",
        choices=("cpu", "cuda"),
        default="cpu",
        help="where the language model runs; cuda needs the extra [cuda] (default: cpu)",
    )


def run(options: argparse.Namespace) -> None:
    from submito_tools.features.extraction import Extractor
    from submito_tools.io.arrays import ArraySet, write_arrays
    from submito_tools.io.fasta import Fasta
    from submito_tools.profiles.collection import read_profiles
    from submito_tools.recipes import load_recipe, needs_profiles

    recipe = load_recipe(options.recipe)
    if needs_profiles(recipe.features) != bool(options.pssm):
        need = "uses no profiles; leave out --pssm" if options.pssm else "needs --pssm; make it with mito-pssm"
        raise UsageError(f"the recipe {recipe.name} {need}")
    proteins = list(Fasta(options.fasta))
    profiles = read_profiles(options.pssm, proteins) if options.pssm else None
    extractor = Extractor(recipe.features, options.device)
    sequences = list(dict.fromkeys(protein.sequence for protein in proteins if protein.scorable))
    computed = {}
    with progress("features", len(sequences)) as bar:
        for sequence, values in extractor.map(lambda encoded: encoded.values, sequences, profiles, options.threads):
            computed[sequence] = values
            bar.update()
    arrays = ArraySet(
        [profiles.flagged(protein) if profiles else protein for protein in proteins],
        [computed[p.sequence] if p.scorable else extractor.blank(len(p.sequence)) for p in proteins],
        {
            "features": recipe.features.model_dump(),
            "recipe": recipe.model_dump(),
            "search": profiles and profiles.meta,
        },
    )
    write_arrays(options.output, "features", arrays)
    log.info("%d records, with the features of the recipe %s", len(proteins), recipe.name)
