"""Predictions as TSV, and as the GFF3 and JSON that DeepMito writes."""

import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from submito_tools.errors import examples
from submito_tools.io.files import FormatError
from submito_tools.io.labels import parse_compartments
from submito_tools.io.tables import ID_COLUMNS, Row, Table, read_count, read_number, split_list, write_table
from submito_tools.records import COMPARTMENTS, OUT_OF_FOLD, TERMS, Flag, Prediction, call_confidence

PROBABILITY_COLUMNS = tuple(f"p_{name}" for name in COMPARTMENTS)
COLUMNS = (
    "id",
    "length",
    "compartment",
    "go_term",
    "score",
    "p_mitochondrial",
    *PROBABILITY_COLUMNS,
    "flags",
    "model",
    "gene",
    "confidence",
    "candidates",
    "basis",
    "signal",
    "p_presequence",
    "cleavage_site",
    "membrane",
    "helices",
    "known_location",
    "relative",
    "relative_identity",
    "relative_location",
    "threshold",
)
# How each column is read back. Apart from the compartments' probabilities, each is the Prediction's field of that name.
_SHARES = (
    "score",
    "p_mitochondrial",
    *PROBABILITY_COLUMNS,
    "confidence",
    "p_presequence",
    "relative_identity",
    "threshold",
)
_COUNTS = ("length", "cleavage_site", "helices")
NUMBER_COLUMNS = (*_SHARES, *_COUNTS)
_LISTS = ("flags", "candidates", "known_location", "relative_location")
_TEXTS = ("id", "model", "gene", "basis", "signal", "membrane", "relative")
SOURCE = "submito-tools"
_AUTOMATIC_EVIDENCE = "ECO:0000256"


def prediction_row(call: Prediction) -> tuple[object, ...]:
    """The cells under COLUMNS."""
    derived = {
        "go_term": TERMS[call.compartment].go_id if call.compartment in TERMS else "",
        "flags": tuple(sorted(call.flags)),
        **dict(zip(PROBABILITY_COLUMNS, call.probabilities, strict=True)),
    }
    values = (derived[name] if name in derived else getattr(call, name) for name in COLUMNS)
    return tuple(";".join(value) if isinstance(value, tuple) else _plain(value) for value in values)


def _plain(value: object) -> object:
    return str(value) if isinstance(value, str) else value


def read_predictions(path: Path) -> Iterator[Prediction]:
    """Only `id` and `compartment` are needed, so another predictor's table can be read too."""
    return (prediction for prediction, _ in prediction_rows(prediction_table(path)))


def prediction_table(path: Path) -> Table:
    """Open a table of predictions."""
    return Table(path, {"id": ID_COLUMNS, "compartment": ["compartment"]})


def prediction_rows(table: Table) -> Iterator[tuple[Prediction, Row]]:
    """Each prediction, with every cell of its row."""
    line, names_models = 0, False
    for line, row in table:
        # We fill `model` in every row, so this shows a cut even if a line break was added after it.
        if names_models and not row["model"]:
            raise FormatError(table.path, "is truncated: the row stops before its model", line)
        names_models = bool(row.get("model"))
        yield _read_row(table.path, line, table.without_na(row)), row
    if not line:
        raise FormatError(table.path, "has a header but no predictions")


def _read_row(path: Path, line: int, row: Row) -> Prediction:
    names = parse_compartments(path, line, row["compartment"]) if row["compartment"] else ("",)
    if len(names) > 1:
        raise FormatError(path, f"{examples([row['compartment']])} is not one compartment; are these labels?", line)
    fields: dict[str, Any] = {name: read_number(path, line, row.get(name, "")) for name in _SHARES}
    if any(share < 0 or share > 1 for share in fields.values()):
        raise FormatError(path, "a probability lies outside 0 to 1", line)
    fields["probabilities"] = tuple(fields.pop(name) for name in PROBABILITY_COLUMNS)
    fields |= {name: read_count(path, line, row[name]) if row.get(name) else None for name in _COUNTS}
    fields |= {name: tuple(split_list(row.get(name, ""))) for name in _LISTS}
    fields |= {name: row.get(name, "") for name in _TEXTS}
    if math.isnan(fields["confidence"]):
        rejected = Flag.BELOW_THRESHOLD in fields["flags"]
        if rejected and fields["model"].endswith(OUT_OF_FOLD):
            # The whole call was not_mitochondrial; see Prediction.whole_call.
            fields["confidence"] = 1 - fields["p_mitochondrial"]
        else:
            fields["confidence"] = call_confidence(names[0], fields["score"], fields["p_mitochondrial"], rejected)
    return Prediction(compartment=names[0], **fields)


def write_tsv(stream: TextIO, predictions: Iterable[Prediction]) -> None:
    """Write predictions.tsv."""
    write_table(stream, COLUMNS, map(prediction_row, predictions))


def gff3_name(identifier: str) -> str:
    """An id with only the characters that the GFF3 specification allows in column 1."""
    return quote(identifier, safe=".:^*$@!+_?-|").replace("~", "%7E")


def write_gff3(stream: TextIO, predictions: Iterable[Prediction]) -> None:
    """One feature per mitochondrial protein. The rest become comments: DeepMito's parsers know four types."""
    stream.write("##gff-version 3\n")
    for prediction in predictions:
        name = gff3_name(prediction.id)
        flags = [quote(flag, safe="") for flag in sorted(prediction.flags)]
        if terms := TERMS.get(prediction.compartment):
            attributes = f"Ontology_term={terms.go_id};evidence={_AUTOMATIC_EVIDENCE}"
            attributes += f";flags={','.join(flags)}" if flags else ""
            score = "." if math.isnan(prediction.score) else round(prediction.score, 2)
            cells = (name, SOURCE, terms.uniprot_name, 1, prediction.length, score, ".", ".", attributes)
            stream.write("\t".join(map(str, cells)) + "\n")
        else:
            stream.write(" ".join(["#", name, prediction.compartment or "unscored", *flags]) + "\n")


def write_json(stream: TextIO, predictions: Iterable[Prediction]) -> None:
    """A list of UniProt-style entries, one per line so that it streams."""
    stream.write("[")
    for index, prediction in enumerate(predictions):
        stream.write((",\n" if index else "\n") + json.dumps(_json_entry(prediction), ensure_ascii=False))
    stream.write("\n]\n")


def _json_entry(prediction: Prediction) -> dict[str, object]:
    references, comments = [], []
    if terms := TERMS.get(prediction.compartment):
        score = None if math.isnan(prediction.score) else round(prediction.score, 2)
        source = {"name": "SAM", "id": SOURCE, "url": ""}
        evidences = [{"code": _AUTOMATIC_EVIDENCE, "source": source}]
        properties = {"term": f"C:{terms.go_name}", "source": f"IEA:{SOURCE}", "score": score}
        references.append({"id": terms.go_id, "type": "GO", "properties": properties, "evidences": evidences})
        location = {"value": terms.uniprot_name, "score": score, "evidences": evidences}
        comments.append({"type": "SUBCELLULAR_LOCATION", "locations": [{"location": location}]})
    row = (
        (None if math.isnan(value) else round(value, 4)) if isinstance(value, float) else value
        for value in prediction_row(prediction)
    )
    return {
        "accession": prediction.id,
        "dbReferences": references,
        "comments": comments,
        "sequence": {"length": prediction.length, "sequence": prediction.sequence},
        "prediction": dict(zip(COLUMNS, row, strict=True)),
    }


WRITERS = {"tsv": write_tsv, "gff3": write_gff3, "json": write_json}
