"""Matching each row of a table of hits to its predictions."""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from submito_tools.annotate.calls import is_mitochondrial, place, representative
from submito_tools.annotate.layout import Layout, names_in
from submito_tools.errors import SubmitoError, examples
from submito_tools.io.ids import is_decoy
from submito_tools.io.names import NameIndex, Route
from submito_tools.io.predictions import COLUMNS, prediction_row
from submito_tools.io.tables import column_name
from submito_tools.records import Prediction

ADDED_COLUMNS = ("match", "matched_ids", "any_mitochondrial", "calls_disagree", *COLUMNS[1:])
# The tags of MaxQuant, FragPipe and DIA-NN's contaminant lists, also as in sp|Cont_P02769|ALBU_BOVIN.
_CONTAMINANT = re.compile(r"(?:(?:sp|tr)\|)?(?:CON__|contam_|Cont_|cRAP[-_\d])")
_TICKS = frozenset({"+", "true", "yes", "1"})


class Match(StrEnum):
    """What became of a row or a transcript; docs/annotate.md explains each."""

    MATCHED = "matched"
    OTHER_ISOFORM = "other_isoform"
    AMBIGUOUS = "ambiguous"
    UNSCORED = "unscored"
    UNMATCHED = "unmatched"
    CONTAMINANT = "contaminant"
    DECOY = "decoy"


@dataclass(frozen=True)
class Hit:
    """A row's identifier and the predictions that it names, in the row's own order."""

    name: str
    match: Match
    predictions: tuple[Prediction, ...] = ()

    @property
    def shown(self) -> Prediction | None:
        """The prediction whose columns the row gets."""
        return representative(self.predictions) if self.predictions else None

    def match_cells(self) -> tuple[str | None, ...]:
        """The first values under ADDED_COLUMNS; None is an empty cell."""
        if not (shown := self.shown):
            return str(self.match), None, None, None
        ids = ";".join([shown.id, *(other.id for other in self.predictions if other is not shown)])
        answers = (is_mitochondrial(shown), self.match == Match.AMBIGUOUS)
        return str(self.match), ids, *(("yes" if answer else "no") if shown.compartment else None for answer in answers)


def prediction_cells(prediction: Prediction | None) -> tuple[object, ...]:
    """The remaining values under ADDED_COLUMNS."""
    return prediction_row(prediction)[1:] if prediction else (None,) * len(COLUMNS[1:])


def added_headings(headings: Iterable[str]) -> list[str]:
    """ADDED_COLUMNS, with `mito_` before any that the table already has, as MaxQuant has `Score`."""
    taken = set(map(column_name, headings))
    added = []
    for name in ADDED_COLUMNS:
        while name in taken:
            name = f"mito_{name}"
        added.append(name)
    return added


def match_rows(rows: Iterable[Sequence[str]], layout: Layout, index: NameIndex[Prediction], source: str) -> list[Hit]:
    """One hit for each row. Rows with the same identifiers share theirs. It is an error if none matches."""
    match_group = functools.cache(functools.partial(_match_group, index))
    hits = []
    for cells in rows:
        group = _joined(cells, layout.identifiers)
        rejection = _rejection(cells, layout)
        hits.append(Hit(group, rejection) if rejection else match_group(group))
    if not any(hit.predictions for hit in hits):
        names = list(dict.fromkeys(hit.name for hit in hits if hit.name))
        raise SubmitoError(
            f"{source}: nothing in column {layout.label} matches the predictions ({examples(names) or 'it is empty'}); "
            "predict the proteome that these names come from, or choose another column with --column"
        )
    return hits


def _joined(cells: Sequence[str], columns: Iterable[int]) -> str:
    return ";".join(cells[column] for column in columns if column < len(cells) and cells[column])


def _rejection(cells: Sequence[str], layout: Layout) -> Match | None:
    """Whether the search engine marked the row as a decoy or a contaminant."""
    names = names_in(_joined(cells, layout.tagged))
    if (names and is_decoy(names[0])) or _ticked(cells, layout.decoy_marks):
        return Match.DECOY
    if any(map(_CONTAMINANT.match, names)) or _ticked(cells, layout.contaminant_marks):
        return Match.CONTAMINANT
    return None


def _ticked(cells: Sequence[str], columns: Iterable[int]) -> bool:
    return any(column < len(cells) and cells[column].strip().lower() in _TICKS for column in columns)


def _match_group(index: NameIndex[Prediction], group: str) -> Hit:
    found = [answer for name in names_in(group) if not is_decoy(name) and (answer := index.find(name))]
    # By identity, since records may share an id.
    predictions = tuple({id(item): item for answer in found for item in answer.items}.values())
    places = set(map(place, predictions)) - {""}
    if not predictions:
        match = Match.UNMATCHED
    elif len(places) != 1:
        match = Match.AMBIGUOUS if places else Match.UNSCORED
    else:
        match = Match.OTHER_ISOFORM if all(answer.route == Route.OTHER_FORM for answer in found) else Match.MATCHED
    return Hit(group, match, predictions)
