"""The columns and filters of the table of proteins. The page shows those that the predictions can fill."""

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from submito_tools.records import Flag, Signal
from submito_tools.report.entries import Entry
from submito_tools.report.vocabulary import (
    BASES,
    CALLS,
    MEMBRANE_LABELS,
    SIGNALS,
    describe_flag,
    describe_location,
    rounded_down,
)

_PRODUCT_CHARACTERS = 120
_CONFIDENCE_STEPS = (0.9, 0.8, 0.5)
_SIGNAL_LABELS = {name: style.label for name, style in SIGNALS.items()} | {Signal.NONE: "None"}


class Cell(NamedTuple):
    """A cell of any table that the script draws."""

    text: str
    # Smaller text under it.
    note: str = ""
    # What it is sorted by, if not its text.
    number: float | None = None
    colour: str = ""
    url: str = ""


class Column(NamedTuple):
    """A column. `shown` names the narrowest screen that has room for it: phone, tablet or desktop."""

    key: str
    label: str
    cell: Callable[[Entry], Cell]
    shown: str = "desktop"
    numeric: bool = False


class Option(NamedTuple):
    """One choice of a filter."""

    key: str
    label: str
    keeps: Callable[[Entry], bool]


class Filter(NamedTuple):
    """A menu above the table. `everything` labels the choice that keeps every protein."""

    key: str
    label: str
    options: Sequence[Option]
    everything: str = "All"


def _probability(value: float, note: str = "") -> Cell:
    return Cell(rounded_down(value), note, None if math.isnan(value) else value)


def _protein(entry: Entry) -> Cell:
    gene, product = entry.header.gene, entry.header.product
    if len(product) > _PRODUCT_CHARACTERS:
        product = textwrap.shorten(product, _PRODUCT_CHARACTERS, placeholder="\u2026")
    return Cell(gene or entry.prediction.id, " \u00b7 ".join(filter(None, (product, gene and entry.header.accession))))


def _call(entry: Entry) -> Cell:
    call, known = entry.prediction.compartment, describe_location(entry.known_location)
    note = known and f"{'But known' if entry.contradicts_known else 'Known'}: {known}"
    return Cell(CALLS[call].label, note, list(CALLS).index(call), CALLS[call].colour)


def _confidence(entry: Entry) -> Cell:
    return _probability(entry.prediction.confidence, "uncertain" if Flag.UNCERTAIN in entry.prediction.flags else "")


def _signal(entry: Entry) -> Cell:
    signal = entry.prediction.signal
    return Cell(_SIGNAL_LABELS.get(signal, signal), f"1 to {entry.cleavage_site}" if entry.cleavage_site else "")


def _membrane(entry: Entry) -> Cell:
    membrane, helices = entry.prediction.membrane, entry.prediction.helices or 0
    return Cell(MEMBRANE_LABELS.get(membrane, membrane), f"{helices} helices" if helices > 1 else "")


def _basis(entry: Entry) -> Cell:
    basis = entry.prediction.basis
    return Cell(BASES[basis].label if basis in BASES else basis)


def _length(entry: Entry) -> Cell:
    return Cell("" if entry.length is None else f"{entry.length:,}", number=entry.length)


def _flags(entry: Entry) -> Cell:
    return Cell(", ".join(describe_flag(flag).label for flag in entry.prediction.flags))


_COLUMNS = (
    Column("protein", "Protein", _protein, "phone"),
    Column("call", "Call", _call, "phone"),
    Column("confidence", "Confidence", _confidence, "phone", numeric=True),
    Column("mitochondrial", "P(mitochondrial)", lambda e: _probability(e.prediction.p_mitochondrial), numeric=True),
    Column("basis", "Basis", _basis),
    Column("signal", "Signal", _signal, "tablet"),
    Column("membrane", "Membrane", _membrane),
    Column("length", "Length", _length, numeric=True),
    Column("flags", "Flags", _flags, "tablet"),
)


def _having(field: str, value: str, label: str) -> Option:
    return Option(value or "unscored", label, lambda entry: getattr(entry.prediction, field) == value)


def _at_least(least: float) -> Option:
    return Option(str(least), f"{least} or more", lambda entry: entry.prediction.confidence >= least)


def _is_sure(entry: Entry) -> bool:
    return bool(entry.prediction.compartment) and Flag.UNCERTAIN not in entry.prediction.flags


_FILTERS = (
    Filter(
        "call",
        "Call",
        [
            Option("mitochondrial", "Any mitochondrial", lambda entry: entry.mitochondrial),
            *(_having("compartment", name, style.label) for name, style in CALLS.items()),
            Option("disagrees", "Disagrees with known", lambda entry: entry.contradicts_known),
        ],
    ),
    Filter(
        "confidence",
        "Confidence",
        [
            *map(_at_least, _CONFIDENCE_STEPS),
            Option("sure", "Not uncertain", _is_sure),
            Option("uncertain", "Uncertain", lambda entry: Flag.UNCERTAIN in entry.prediction.flags),
        ],
    ),
    Filter("basis", "Basis", [_having("basis", name, style.label) for name, style in BASES.items()]),
    Filter("signal", "Signal", [_having("signal", name, label) for name, label in _SIGNAL_LABELS.items()]),
    Filter(
        "training",
        "Training proteins",
        [Option("hide", "Hide", lambda entry: Flag.IN_TRAINING not in entry.prediction.flags)],
        "Show",
    ),
)


def columns_for(entries: Sequence[Entry]) -> list[Column]:
    """The columns that have something to show."""
    return [column for column in _COLUMNS if any(column.cell(entry).text for entry in entries)]


def filters_for(entries: Sequence[Entry]) -> list[Filter]:
    """The choices that keep some of these proteins but not all, in the filters that have any."""

    def divides(option: Option) -> bool:
        return any(map(option.keeps, entries)) and not all(map(option.keeps, entries))

    offered = (menu._replace(options=list(filter(divides, menu.options))) for menu in _FILTERS)
    return [menu for menu in offered if menu.options]
