"""What the page shows of one protein when it is opened."""

import math
from collections.abc import Sequence

from submito_tools.io.tables import split_list
from submito_tools.records import COMPARTMENTS, Flag, Membrane, Segment, Signal
from submito_tools.report.columns import Cell
from submito_tools.report.entries import Entry
from submito_tools.report.reasons import known_sentence, sentences
from submito_tools.report.tracks import model_values
from submito_tools.report.vocabulary import (
    CALLS,
    COMPARTMENT_CALLS,
    DARK,
    EVIDENCE_LABELS,
    MEDIUM,
    REGIONS,
    SIGNALS,
    Style,
    describe_flag,
    describe_location,
    percent,
    rounded_down,
    uniprot_url,
)


def details(entry: Entry) -> dict[str, object]:
    """Everything is in words already; the script only lays it out."""
    call, header, known = entry.prediction, entry.header, known_sentence(entry)
    # The sentences already tell of these.
    told = {Flag.UNCERTAIN, Flag.CONTRADICTS_KNOWN} if entry.contradicts_known else {Flag.UNCERTAIN}
    return {
        **header._asdict(),
        "description": entry.description,
        "url": uniprot_url(call.id),
        "call": CALLS[call.compartment]._asdict(),
        "scored": bool(call.compartment),
        "sentences": sentences(entry),
        "known": known,
        "disagrees": entry.contradicts_known,
        "flags": [describe_flag(flag) for flag in call.flags if flag not in told],
        "length": entry.length,
        "site": entry.cleavage_site,
        "diagram": _diagram(entry),
        "relatives": _relatives(entry),
        "neighbours": _neighbours(entry),
        "probabilities": _probabilities(entry),
        "sequence": entry.protein.sequence if entry.protein else None,
        "values": model_values(entry),
    }


def _diagram(entry: Entry) -> dict[str, object] | None:
    """None if the model looks for neither signals nor membrane segments."""
    call, regions = entry.prediction, entry.regions
    if not (entry.length and (call.signal or regions)):
        return None
    note = ""
    if all(region.kind not in tuple(Segment) for region in regions):
        if not call.membrane:
            note = "It was not searched for membrane segments."
        elif call.membrane != Membrane.NONE:
            note = "To see where its membrane segments lie, make the report with --regions or --explain."
    styled = ((REGIONS.get(region.kind, Style(region.kind, MEDIUM)), region) for region in regions)
    return {"regions": [{**style._asdict(), "start": r.start, "end": r.end} for style, r in styled], "note": note}


def _location(location: Sequence[str], note: str = "") -> Cell:
    colour = CALLS[location[0]].colour if location and location[0] in CALLS else ""
    return Cell(describe_location(location).capitalize(), note, colour=colour)


def _relatives(entry: Entry) -> list[list[Cell]]:
    return [
        [
            Cell(relative.name or relative.accession, relative.accession, url=uniprot_url(relative.accession)),
            Cell(relative.organism),
            Cell(percent(relative.identity), percent(relative.coverage) and f"{percent(relative.coverage)} aligned"),
            _location(relative.location, EVIDENCE_LABELS.get(relative.evidence, "")),
        ]
        for relative in entry.relatives
    ]


def _neighbours(entry: Entry) -> list[list[Cell]]:
    return [
        [Cell(near.id, url=uniprot_url(near.id)), _location(split_list(near.label)), Cell(f"{near.similarity:.2f}")]
        for near in entry.neighbours
    ]


def _bar(style: Style, probability: float, threshold: float = math.nan) -> dict[str, object]:
    mark = None if math.isnan(threshold) else threshold
    return {**style._asdict(), "share": probability, "text": rounded_down(probability), "threshold": mark}


def _probabilities(entry: Entry) -> list[dict[str, object]]:
    """Groups of bars, each with the words that introduce it."""
    call = entry.prediction
    compartments = dict(zip(COMPARTMENTS, call.probabilities, strict=True))
    supposing = "If it is mitochondrial, it is" if entry.mitochondrial else "If it were mitochondrial, it would be"
    groups: dict[str, list[tuple[Style, float, float]]] = {
        "" if math.isnan(call.threshold) else "The line marks the threshold.": [
            (Style("Mitochondrial", DARK), call.p_mitochondrial, call.threshold),
            (SIGNALS[Signal.PRESEQUENCE], call.p_presequence, math.nan),
        ],
        f"{supposing} in the:": [(style, compartments[name], math.nan) for name, style in COMPARTMENT_CALLS.items()],
    }
    bars = {lead: [_bar(*bar) for bar in group if not math.isnan(bar[1])] for lead, group in groups.items()}
    return [{"lead": lead, "bars": group} for lead, group in bars.items() if group]
