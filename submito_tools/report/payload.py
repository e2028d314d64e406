"""The data that the page's script reads. Only the table is unpacked at once, and the rest when it is asked for."""

import base64
import io
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from submito_tools.io.predictions import COLUMNS, prediction_row
from submito_tools.io.tables import write_table
from submito_tools.report.columns import Column, Filter
from submito_tools.report.details import details
from submito_tools.report.entries import Entry
from submito_tools.report.scans import RESIDUE_ORDER, Scan, describe_effect
from submito_tools.report.tracks import TRACKS
from submito_tools.report.vocabulary import describe_flag

# Opening a protein unpacks only its block, so a proteome's sequences cost nothing at load time.
BLOCK_SIZE = 200
# In sp|P00890|CISY1_YEAST, the entry's name and its part before the organism.
_ENTRY_NAME = re.compile(r"(?:sp|tr)\|[^|]+\|(([^|_]+)_[^|]+)")
# Further identifiers in a header, such as Ensembl's of the gene, without their version.
_IDENTIFIER = re.compile(r"\b[A-Z][A-Z_]*[0-9]{5,}")


def packed_table(entries: Sequence[Entry], columns: Sequence[Column], filters: Sequence[Filter]) -> str:
    """What searching, filtering and sorting need. A filter's choice is a 0 or 1 for each row."""
    copies: Counter[str] = Counter()
    rows = []
    for entry in entries:
        copies[identifier := entry.prediction.id] += 1
        cells = [column.cell(entry) for column in columns]
        rows.append({"id": identifier, "copy": copies[identifier], "cells": cells, **_search_terms(entry)})
    choices = {
        menu.key: {option.key: "".join("01"[option.keeps(entry)] for entry in entries) for option in menu.options}
        for menu in filters
    }
    return _pack(
        {
            "columns": [{"key": column.key, "shown": column.shown, "numeric": column.numeric} for column in columns],
            "filters": choices,
            "tracks": [track._asdict() for track in TRACKS],
            "blockSize": BLOCK_SIZE,
            "rows": rows,
        }
    )


def _search_terms(entry: Entry) -> dict[str, object]:
    """Names match whole and text in part. The text lacks the organism, which every protein of a proteome shares."""
    call, header = entry.prediction, entry.header
    entry_name = _ENTRY_NAME.fullmatch(call.id)
    names = (call.id, header.accession, entry_name and entry_name[1], *_IDENTIFIER.findall(entry.description))
    flags = (f"{flag} {describe_flag(flag).label}" for flag in call.flags)
    text = (header.gene, header.accession, entry_name[2] if entry_name else call.id, header.product, *flags)
    return {
        "gene": header.gene.lower(),
        "names": [name.lower() for name in dict.fromkeys(names) if name],
        "text": " ".join(text).lower(),
    }


def packed_details(entries: Sequence[Entry]) -> Iterator[str]:
    """The proteins' own views, in blocks."""
    for start in range(0, len(entries), BLOCK_SIZE):
        yield _pack([details(entry) for entry in entries[start : start + BLOCK_SIZE]])


def packed_spreadsheet(entries: Sequence[Entry]) -> str:
    """The lines of the table that the reader can save, written as every TSV of ours is: a header, then each entry."""
    rows = [
        dict(zip(COLUMNS, prediction_row(replace(entry.prediction, gene=entry.header.gene)), strict=True))
        | {"product": entry.header.product}
        for entry in entries
    ]
    columns = list(dict.fromkeys(("id", "gene", "product", *COLUMNS)))
    stream = io.StringIO()
    write_table(stream, columns, ([row[name] for name in columns] for row in rows))
    return _pack(stream.getvalue().split("\n"))


def packed_scan(scan: Scan) -> str:
    """A heat map's columns, each with the change and its description for every residue that was tried."""
    positions: dict[int, dict[str, object]] = {}
    for change, effect in sorted(scan.effects.items(), key=lambda item: item[0].position):
        column = positions.setdefault(change.position, {"position": change.position, "reference": change.reference})
        amount = None if math.isnan(effect.presequence_change) else round(effect.presequence_change, 4)
        column[change.residue] = {"change": amount, "text": describe_effect(effect)}
    return _pack({"label": scan.label, "residues": RESIDUE_ORDER, "columns": list(positions.values())})


def _pack(value: object) -> str:
    """Base64 also keeps users' text from ever being parsed as markup."""
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()
