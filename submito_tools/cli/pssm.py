"""Build PSI-BLAST profiles for the recipes that use them, or import existing matrices."""

import argparse
from collections.abc import Sequence

from submito_tools.cli.command import Command, input_path, output_path
from submito_tools.cli.profile_options import DATABASE_HELP, add_search_options, search_profiles
from submito_tools.console import log
from submito_tools.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    """Run mito-pssm and return its exit status."""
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
    only = command.add_mutually_exclusive_group().add_argument
    only("--index-only", action="store_true", help="build the indexes of --db in the cache, and stop")
    only("--list-files", action="store_true", help="print the files that --db stands for, and stop")
    add("-o", "--output", type=output_path, help="the profiles file to write (NPZ)")
    add_search_options(command)
    return command.execute(run, argv)


def run(options: argparse.Namespace) -> None:
    """Do the one job that the options ask for."""
    if options.index_only or options.list_files:
        if options.fasta or options.output or not options.db:
            raise UsageError("--index-only and --list-files take --db, and neither FASTA nor -o")
    elif not (options.fasta and options.output):
        raise UsageError("FASTA and -o are required")

    if options.list_files:
        from submito_tools.profiles.database import database_files

        print(*database_files(options.db), sep="\n")
    elif options.index_only:
        search_profiles(options, [], index=True)
    else:
        _make_profiles(options)


def _make_profiles(options: argparse.Namespace) -> None:
    from submito_tools.io.fasta import Fasta
    from submito_tools.profiles.collection import import_matrices, write_profiles
    from submito_tools.records import Flag

    proteins = Fasta(options.fasta)
    if options.db:
        profiles = search_profiles(options, proteins)
    else:
        profiles = import_matrices(options.matrices, proteins, options.allow_missing)
    write_profiles(options.output, profiles, proteins)
    without_hits = unscorable = 0
    for protein in map(profiles.flagged, proteins):
        without_hits += Flag.NO_PROFILE in protein.flags
        unscorable += not protein.scorable
    summary = "%d records: %d without hits (flagged %s), %d not proteins"
    log.info(summary, len(proteins), without_hits, Flag.NO_PROFILE, unscorable)
