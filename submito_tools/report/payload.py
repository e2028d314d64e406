"""The data that the page's script reads: the table at once, and each protein's details when it is opened."""

import base64
import json
import math
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from Bio.SeqUtils.ProtParamData import kd as kyte_doolittle

from submito_tools.io.explanations import Explanation
from submito_tools.records import COMPARTMENTS
from submito_tools.report.entries import Entry
from submito_tools.report.summary import Summary
from submito_tools.report.vocabulary import CALLS, COMPARTMENT_CALLS, describe_label, short_description, uniprot_url

# Opening a protein unpacks only its block, so a proteome's sequences cost nothing at load time.
BLOCK_SIZE = 200
# Evidence travels as one printable character a residue: finer than a plot can show, at a byte each.
_EVIDENCE_STEPS = 45
_EVIDENCE_ZERO = ord("P")


def packed_table(entries: Sequence[Entry], summary: Summary) -> str:
    return _pack(
        {
            "calls": {name: call._asdict() for name, call in CALLS.items()},
            "flags": {name: flag._asdict() for name, flag in summary.flags.items()},
            "hydropathy": kyte_doolittle,
            "blockSize": BLOCK_SIZE,
            "evidenceZero": _EVIDENCE_ZERO,
            "rows": [table_row(entry) for entry in entries],
        }
    )


def packed_details(entries: Sequence[Entry]) -> Iterator[str]:
    for start in range(0, len(entries), BLOCK_SIZE):
        yield _pack([_details(entry) for entry in entries[start : start + BLOCK_SIZE]])


def table_row(entry: Entry) -> dict[str, object]:
    prediction = entry.prediction
    return {
        "id": prediction.id,
        "name": short_description(entry.description),
        "description": entry.description,
        "length": entry.length,
        "call": prediction.compartment,
        "mitochondrial": entry.mitochondrial,
        "pMitochondrial": _probability(prediction.p_mitochondrial),
        "pCompartment": _probability(prediction.score) if prediction.compartment in COMPARTMENTS else None,
        "confidence": _number(entry.confidence),
        "band": entry.band,
        "flags": prediction.flags,
    }


def _details(entry: Entry) -> dict[str, object]:
    probabilities = dict(zip(COMPARTMENTS, entry.prediction.probabilities, strict=True))
    explanation = entry.explanation
    return {
        "url": uniprot_url(entry.prediction.id),
        "probabilities": [
            (name, _probability(probabilities[name]))
            for name in COMPARTMENT_CALLS
            if not math.isnan(probabilities[name])
        ],
        "sequence": entry.protein.sequence if entry.protein else None,
        "explanation": _explanation(explanation) if explanation and explanation.compartment else None,
    }


def _explanation(explanation: Explanation) -> dict[str, object]:
    evidence = explanation.evidence.astype(float)
    step = float(np.abs(evidence).max(initial=0)) / _EVIDENCE_STEPS
    levels = np.rint(evidence / (step or 1)) + _EVIDENCE_ZERO
    return {
        "levels": levels.astype(np.uint8).tobytes().decode("ascii"),
        "step": step,
        "unread": explanation.unread,
        "neighbours": [
            {
                "id": neighbour.id,
                "url": uniprot_url(neighbour.id),
                "call": neighbour.label,
                "label": describe_label(neighbour.label),
                "similarity": _number(round(neighbour.similarity, 2)),
            }
            for neighbour in explanation.neighbours
        ],
    }


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _probability(value: float) -> float | None:
    """Rounded down, so that 0.5992 never reads as 0.60 beside a band or threshold that starts there."""
    return _number(round(value * 100, 6) // 1 / 100)


def _pack(value: object) -> str:
    """Base64 also keeps users' text from ever being parsed as markup."""
    return base64.b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode())).decode()
