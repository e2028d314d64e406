"""folds.tsv: where each protein is tested, and where it must not be trained on."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from submito_tools.errors import examples
from submito_tools.io.files import FormatError
from submito_tools.io.tables import ID_COLUMNS, read_count, read_table, split_list, write_table


@dataclass(frozen=True)
class Placement:
    """A protein's row: its cluster, the fold that tests it, and other folds that must not train on it."""

    cluster: str
    fold: int | None
    excluded_from: frozenset[int] = frozenset()

    def trains(self, fold: int) -> bool:
        """Whether the model that is tested on this fold may learn from the protein."""
        return self.fold != fold and fold not in self.excluded_from


def read_folds(path: Path) -> dict[str, Placement]:
    """The placement of each id."""

    def fold_number(line: int, cell: str) -> int:
        return read_count(path, line, cell, may_be_thousands=False)

    placements: dict[str, Placement] = {}
    folds_of_cluster: dict[str, int] = {}
    for line, row in read_table(path, {"id": ID_COLUMNS, "fold": ["fold"]}):
        if row["id"] in placements:
            raise FormatError(path, f"{examples([row['id']])} appears more than once", line)
        fold = fold_number(line, row["fold"]) if row["fold"] else None
        cluster = row.get("cluster", "")
        if cluster and fold is not None and folds_of_cluster.setdefault(cluster, fold) != fold:
            raise FormatError(path, f"cluster {examples([cluster])} lies in two folds, which would leak", line)
        excluded = frozenset(fold_number(line, cell) for cell in split_list(row.get("excluded_from", "")))
        placements[row["id"]] = Placement(cluster, fold, excluded)
    if all(placement.fold is None for placement in placements.values()):
        raise FormatError(path, "puts no protein in any fold")
    return placements


def write_folds(stream: TextIO, placements: Iterable[tuple[str, Placement]]) -> None:
    """Write folds.tsv."""
    rows = (
        (identifier, place.cluster, place.fold, ";".join(map(str, sorted(place.excluded_from))))
        for identifier, place in placements
    )
    write_table(stream, ("id", "cluster", "fold", "excluded_from"), rows)
