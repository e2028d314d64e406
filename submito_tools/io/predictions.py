"""Predictions as TSV, and as the GFF3 and JSON that DeepMito writes."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from submito_tools.compartments import COMPARTMENTS, NOT_MITOCHONDRIAL, TERMS
from submito_tools.errors import examples
from submito_tools.io.files import FormatError
from submito_tools.io.labels import parse_compartments
from submito_tools.io.tables import ID_COLUMNS, read_count, read_number, read_table, split_list, write_table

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
)
BELOW_THRESHOLD = "below_threshold"
UNCERTAIN = "uncertain"
_SOURCE = "submito-tools"
_AUTOMATIC_EVIDENCE = "ECO:0000256"


@dataclass(frozen=True)
class Prediction:
    """An empty compartment means that the record could not be scored. NaN is an empty cell."""

    id: str
    length: int | None
    compartment: str = ""
    score: float = math.nan
    p_mitochondrial: float = math.nan
    # In the order of COMPARTMENTS, and conditional on the protein being mitochondrial.
    probabilities: tuple[float, ...] = (math.nan,) * len(COMPARTMENTS)
    flags: tuple[str, ...] = ()
    model: str = ""
    # For JSON only; the table does not hold it.
    sequence: str = ""

    @property
    def screened_out(self) -> bool:
        return self.compartment == NOT_MITOCHONDRIAL or BELOW_THRESHOLD in self.flags

    @property
    def best_compartment(self) -> str | None:
        """Where the protein would be if it were mitochondrial."""
        if self.compartment in COMPARTMENTS:
            return self.compartment
        known = {name: p for name, p in zip(COMPARTMENTS, self.probabilities, strict=True) if not math.isnan(p)}
        return max(known, key=known.__getitem__, default=None)

    def row(self) -> tuple[object, ...]:
        go_term = TERMS[self.compartment].go_id if self.compartment in TERMS else ""
        scores = (self.score, self.p_mitochondrial, *self.probabilities)
        return self.id, self.length, self.compartment, go_term, *scores, ";".join(sorted(self.flags)), self.model


def read_predictions(path: Path) -> Iterator[Prediction]:
    """Only `id` and `compartment` are needed, so another predictor's table can be read too."""
    line = 0
    for line, row in read_table(path, {"id": ID_COLUMNS, "compartment": ["compartment"]}):
        names = parse_compartments(path, line, row["compartment"]) if row["compartment"] else ("",)
        if len(names) > 1:
            raise FormatError(path, f"{examples([row['compartment']])} is not one compartment; are these labels?", line)
        scores = [
            read_number(path, line, row.get(name, "")) for name in ("score", "p_mitochondrial", *PROBABILITY_COLUMNS)
        ]
        if any(score < 0 or score > 1 for score in scores):
            raise FormatError(path, "a probability lies outside 0 to 1", line)
        length = read_count(path, line, row["length"]) if row.get("length") else None
        flags = tuple(split_list(row.get("flags", "")))
        score, p_mitochondrial, *others = scores
        yield Prediction(
            row["id"], length, names[0], score, p_mitochondrial, tuple(others), flags, row.get("model", "")
        )
    if not line:
        raise FormatError(path, "has a header but no predictions")


def write_tsv(stream: TextIO, predictions: Iterable[Prediction]) -> None:
    write_table(stream, COLUMNS, (prediction.row() for prediction in predictions))


def write_gff3(stream: TextIO, predictions: Iterable[Prediction]) -> None:
    """One feature per mitochondrial protein. The rest become comments: DeepMito's parsers know four types."""
    stream.write("##gff-version 3\n")
    for prediction in predictions:
        # The characters that the GFF3 specification allows unescaped in column 1.
        name = quote(prediction.id, safe=".:^*$@!+_?-|").replace("~", "%7E")
        flags = [quote(flag, safe="") for flag in sorted(prediction.flags)]
        if terms := TERMS.get(prediction.compartment):
            attributes = f"Ontology_term={terms.go_id};evidence={_AUTOMATIC_EVIDENCE}"
            attributes += f";flags={','.join(flags)}" if flags else ""
            score = "." if math.isnan(prediction.score) else round(prediction.score, 2)
            cells = (name, _SOURCE, terms.uniprot_name, 1, prediction.length, score, ".", ".", attributes)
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
        source = {"name": "SAM", "id": _SOURCE, "url": ""}
        evidences = [{"code": _AUTOMATIC_EVIDENCE, "source": source}]
        properties = {"term": f"C:{terms.go_name}", "source": f"IEA:{_SOURCE}", "score": score}
        references.append({"id": terms.go_id, "type": "GO", "properties": properties, "evidences": evidences})
        location = {"value": terms.uniprot_name, "score": score, "evidences": evidences}
        comments.append({"type": "SUBCELLULAR_LOCATION", "locations": [{"location": location}]})
    row = (
        (None if math.isnan(value) else round(value, 4)) if isinstance(value, float) else value
        for value in prediction.row()
    )
    return {
        "accession": prediction.id,
        "dbReferences": references,
        "comments": comments,
        "sequence": {"length": prediction.length, "sequence": prediction.sequence},
        "prediction": dict(zip(COLUMNS, row, strict=True)),
    }


WRITERS = {"tsv": write_tsv, "gff3": write_gff3, "json": write_json}
