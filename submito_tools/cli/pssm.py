"""Build PSI-BLAST profiles for the recipes that use them, or import existing matrices."""

import argparse
from collections.abc import Sequence

from submito_tools.cli.command import Command, input_path, output_path
from submito_tools.cli.profile_options import DATABASE_HELP, add_search_options, search_profiles
from submito_tools.console import log
from submito_tools.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("mito-pssm", __doc__)
    command.add_argument("fasta", nargs="?", type=input_path, metavar="FASTA", help="the proteins")
    source = command.add_mutually_exclusive_group(required=True)
    source.add_argument("--db", type=input_path, help=DATABASE_HELP)
    source.add_argument(
        "--import",
        dest="matrices",
        nargs="+",
        type=input_path,
        metavar="FILE_OR_DIR",
        help="matrices from psiblast -out_ascii_pssm; they are matched to proteins by sequence",
    )
    add = command.add_argument
    add(
        "--allow-missing",
        action="store_true",
        help="with --import: take a missing matrix as a search without hits",
    )
    add("--index-only", action="store_true", help="build the indexes of --db in the cache, and stop")
    add("-o", "--output", type=output_path, help="the profiles file to write (NPZ)")
    add_search_options(command)
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    if options.index_only:
        if options.fasta or options.output or not options.db:
            raise UsageError("--index-only takes --db, and neither FASTA nor -o")
        search_profiles(options, [], index=True)
        return
    if not (options.fasta and options.output):
        raise UsageError("FASTA and -o are required")

    from submito_tools.io.arrays import write_arrays
    from submito_tools.io.fasta import Fasta
    from submito_tools.profiles.collection import NO_PROFILE, import_matrices

    proteins = list(Fasta(options.fasta))
    if options.db:
        profiles = search_profiles(options, proteins)
    else:
        profiles = import_matrices(options.matrices, proteins, options.allow_missing)
    arrays = profiles.arrays(proteins)
    write_arrays(options.output, "profiles", arrays)
    without_hits = sum(NO_PROFILE in protein.flags for protein in arrays.proteins)
    unscorable = sum(not protein.scorable for protein in proteins)
    log.info(
        "%d records: %d without hits (flagged %s), %d not proteins",
        len(proteins),
        without_hits,
        NO_PROFILE,
        unscorable,
    )
