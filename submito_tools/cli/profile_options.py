"""The options that say how to search for profiles."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from submito_tools.cli.command import Command, bounded
from submito_tools.resources import available_memory

if TYPE_CHECKING:
    from submito_tools.profiles.collection import Profiles
    from submito_tools.records import Protein

DATABASE_HELP = "a protein FASTA file or BLAST database to build profiles from"


def add_search_options(command: Command) -> None:
    """Add the options that go with --db."""
    add = command.add_argument_group("searching with --db").add_argument
    add(
        "--search",
        choices=("fast", "exact"),
        default="fast",
        help="'exact' is plain PSI-BLAST; 'fast' (the default) lets MMseqs2 pick what it looks at",
    )
    add("--iterations", type=bounded(int, 2, 20), default=3, help="PSI-BLAST rounds (default: 3)")
    add(
        "--evalue",
        type=bounded(float, 1e-100, 10),
        default=0.001,
        help="the largest e-value of a hit that enters the profile (default: 0.001)",
    )
    add(
        "--max-hits",
        type=bounded(int, 5),
        default=5000,
        metavar="N",
        help="hits kept in a round (default: 5000)",
    )
    add(
        "--memory",
        type=bounded(float, 1, 100_000),
        metavar="GB",
        help="the memory that the fast search plans for (default: all granted)",
    )
    add(
        "--cache",
        type=Path,
        metavar="DIR",
        help="where indexes and profiles are kept (default: $SUBMITO_CACHE, or the user's cache folder)",
    )


def search_profiles(options: argparse.Namespace, proteins: "Iterable[Protein]", index: bool = False) -> "Profiles":
    """The proteins' profiles from --db. With `index`, the indexes are built even if no search needs them."""
    from submito_tools.profiles.cache import open_cache
    from submito_tools.profiles.search import ProfileSearch, SearchSettings

    settings = SearchSettings(options.search, options.iterations, options.evalue, options.max_hits)
    memory = int(options.memory * 2**30) if options.memory else available_memory()
    with open_cache(options.cache) as cache:
        search = ProfileSearch(options.db, cache, settings, options.threads, memory)
        if index:
            search.build_indexes()
        return search.run(protein.sequence for protein in proteins if protein.scorable)
