"""UniProt downloads (TSV, flat file, XML, JSON) to one kind of entry."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from Bio import SwissProt

from submito_tools.errors import examples
from submito_tools.io.files import FormatError, open_text, read_lines
from submito_tools.io.labels import parse_compartments
from submito_tools.io.tables import ID_COLUMNS, Row, read_table, split_list

EXPERIMENTAL = "ECO:0000269"
_COMMENT_START = "SUBCELLULAR LOCATION:"
_COMMENT_COLUMNS = ("subcellular_location_cc", "subcellular_location")
_GO_COLUMN = "gene_ontology_cellular_component"


@dataclass(frozen=True)
class Location:
    name: str
    experimental: bool
    topology: str = ""
    # The isoform or cleaved chain that the statement is about; empty for the whole entry.
    molecule: str = ""


@dataclass(frozen=True)
class Entry:
    """None stands for what the download does not say."""

    accession: str
    sequence: str
    locations: Sequence[Location] = ()
    # The location comments' free text: never a source of labels, only a reason to distrust a negative.
    notes: str = ""
    go_components: Sequence[str] = ()
    # From a table that is already labelled, such as a benchmark.
    compartments: tuple[str, ...] = ()
    displayed_isoforms: Sequence[str] = ()
    lineage: Sequence[str] = ()
    reviewed: bool | None = None
    fragment: bool | None = None
    protein_level: bool | None = None


def read_uniprot(path: Path) -> Iterator[Entry]:
    with open_text(path) as text:
        start = text.read(4096).lstrip()
    if start.startswith(">"):
        raise FormatError(path, "is FASTA, which has no locations; download TSV, text, XML or JSON from UniProt")
    readers = {"ID   ": _read_flat_file, "<": _read_xml, "{": _read_json, "[": _read_json}
    reader = next((reader for mark, reader in readers.items() if start.startswith(mark)), _read_tsv)
    entry = None
    try:
        for entry in reader(path):
            if not re.fullmatch(r"\S+", entry.accession):
                raise FormatError(path, f"{examples([entry.accession])} is not an accession")
            yield entry
    except (ValueError, LookupError, TypeError, AttributeError, AssertionError, SyntaxError, RecursionError) as error:
        cause = " ".join(str(error).split())[:200]
        raise FormatError(path, f"is not a complete UniProt download ({type(error).__name__}: {cause})") from None
    if entry is None:
        raise FormatError(path, "holds no UniProt entries")


def parse_location_comments(text: str) -> tuple[list[Location], str]:
    """The locations and the notes in comment text, as TSV and flat files write it."""
    locations, notes = [], []
    for comment in text.split(_COMMENT_START):
        statements, _, note = comment.partition("Note=")
        notes.append(note)
        # Evidence can hold full stops and colons (Ref.3), so it is reduced to a mark before splitting.
        statements = " ".join(statements.split())
        statements = re.sub(r" ?\{([^{}]*)\}", lambda m: "\0" if EXPERIMENTAL in m[1] else "", statements)
        # Releases before evidence codes qualified an inferred location in words.
        statements = re.sub(r" \((By similarity|Probable|Potential)\)", "", statements)
        molecule = ""
        if prefix := re.match(r"(?:\[(.*?)\]|([^:]+)):(?: |$)", statements):
            molecule, statements = prefix[1] or prefix[2], statements[prefix.end() :]
        for statement in statements.split("."):
            name, *qualifiers = (part.strip() for part in statement.split(";"))
            if bare_name := name.replace("\0", ""):
                topology = qualifiers[0].replace("\0", "") if qualifiers else ""
                locations.append(Location(bare_name, "\0" in name, topology, molecule))
    return locations, " ".join(notes)


def _displayed_isoforms(alternative_products: str) -> list[str]:
    return re.findall(r"Name=([^;{]+?)\s*(?:\{[^}]*\})?;(?:(?!Name=).)*?Sequence=Displayed", alternative_products)


def _read_tsv(path: Path) -> Iterator[Entry]:
    for line, row in read_table(path, {"id": ID_COLUMNS}):
        if not {*_COMMENT_COLUMNS, _GO_COLUMN, "compartment"} & row.keys():
            raise FormatError(path, "has no 'Subcellular location [CC]' column; add it to the download")
        # A spreadsheet's cell holds 32,767 characters, and an interrupted download ends anywhere.
        sequence = "".join(row.get("sequence", "").split())
        if sequence and row.get("length", "").isdecimal() and len(sequence) < int(row["length"]):
            raise FormatError(path, f"the sequence is truncated: {len(sequence)} of {row['length']} residues", line)
        locations, notes = parse_location_comments(_cell(row, *_COMMENT_COLUMNS) or "")
        status = _cell(row, "reviewed", "status")
        existence = _cell(row, "protein_existence")
        lineage = ",".join(cell for column, cell in row.items() if column.startswith("taxonomic_lineage"))
        yield Entry(
            accession=row["id"],
            sequence=sequence,
            locations=locations,
            notes=notes,
            go_components=split_list(row.get(_GO_COLUMN, "")),
            compartments=parse_compartments(path, line, row["compartment"]) if "compartment" in row else (),
            displayed_isoforms=_displayed_isoforms(row.get("alternative_products_isoforms", "")),
            lineage=[taxon.split("(")[0].strip() for taxon in (lineage or row.get("kingdom", "")).split(",") if taxon],
            reviewed=None if status is None else status.lower() == "reviewed",
            fragment=bool(row["fragment"]) if "fragment" in row else None,
            protein_level=None if existence is None else "protein level" in existence.lower(),
        )


def _cell(row: Row, *headings: str) -> str | None:
    return next((row[heading] for heading in headings if heading in row), None)


def _flat_records(path: Path) -> Iterator[Any]:
    """Biopython stops at a blank line, and entries that were pasted together have them."""
    lines = []
    for line in filter(str.strip, read_lines(path)):
        lines.append(line)
        if line.startswith("//"):
            yield SwissProt.read(io.StringIO("".join(lines)))
            lines.clear()
    if lines:
        raise ValueError("the last entry has no end")


def _read_flat_file(path: Path) -> Iterator[Entry]:
    for record in _flat_records(path):
        comments = [" ".join(comment.split()) for comment in record.comments]
        # A line may break after the hyphen of "Multi-pass".
        located = " ".join(c for c in comments if c.startswith(_COMMENT_START)).replace("- ", "-")
        locations, notes = parse_location_comments(located)
        products = " ".join(c for c in comments if c.startswith("ALTERNATIVE PRODUCTS:"))
        go_terms = [reference for reference in record.cross_references if reference[0] == "GO"]
        yield Entry(
            accession=record.accessions[0],
            sequence=record.sequence,
            locations=locations,
            notes=notes,
            go_components=[f"{term[2][2:]} [{term[1]}]" for term in go_terms if term[2].startswith("C:")],
            displayed_isoforms=_displayed_isoforms(products),
            lineage=record.organism_classification,
            reviewed=record.data_class == "Reviewed",
            fragment=bool(re.search(r"Flags:.*Fragment", record.description)),
            protein_level=record.protein_existence == 1,
        )


def _read_xml(path: Path) -> Iterator[Entry]:
    with open_text(path) as text:
        for _, element in ElementTree.iterparse(text):
            # UniProt has used both http and https in its namespace.
            element.tag = element.tag.rpartition("}")[2]
            if element.tag == "entry":
                yield _xml_entry(element)
                element.clear()


def _xml_entry(entry: ElementTree.Element) -> Entry:
    def texts(query: str, parent: ElementTree.Element = entry) -> list[str]:
        return [element.text or "" for element in parent.findall(query)]

    experimental = {evidence.get("key") for evidence in entry.findall(f"evidence[@type='{EXPERIMENTAL}']")}
    comments = "comment[@type='subcellular location']"
    locations = [
        Location(
            # A nested location is a path of elements, with the evidence on the last.
            name=", ".join(texts("location", statement)),
            experimental=not experimental.isdisjoint(statement.findall("location")[-1].get("evidence", "").split()),
            topology=statement.findtext("topology", ""),
            molecule=comment.findtext("molecule", ""),
        )
        for comment in entry.findall(comments)
        for statement in comment.findall("subcellularLocation")
    ]
    go_terms = [
        (reference.attrib["id"], term.attrib["value"])
        for reference in entry.findall("dbReference[@type='GO']")
        for term in reference.findall("property[@type='term']")
    ]
    return Entry(
        accession=texts("accession")[0],
        sequence=texts("sequence")[0],
        locations=locations,
        notes=" ".join(texts(f"{comments}/text")),
        go_components=[f"{name[2:]} [{go_id}]" for go_id, name in go_terms if name.startswith("C:")],
        displayed_isoforms=texts("comment/isoform/sequence[@type='displayed']/../name"),
        lineage=texts("organism/lineage/taxon"),
        reviewed=entry.get("dataset") == "Swiss-Prot",
        fragment=entry.find("sequence[@fragment]") is not None,
        protein_level=entry.find("proteinExistence[@type='evidence at protein level']") is not None,
    )


def _read_json(path: Path) -> Iterator[Entry]:
    with open_text(path) as text:
        document = json.load(text)
    results = document if isinstance(document, list) else document.get("results", [document])
    # The ID mapping service wraps each entry.
    return (_json_entry(result.get("to", result)) for result in results)


def _json_entry(entry: dict[str, Any]) -> Entry:
    comments = entry.get("comments", [])
    located = [comment for comment in comments if comment["commentType"] == "SUBCELLULAR LOCATION"]
    locations = [
        Location(
            name=statement["location"]["value"],
            experimental=any(e["evidenceCode"] == EXPERIMENTAL for e in statement["location"].get("evidences", [])),
            topology=statement.get("topology", {}).get("value", ""),
            molecule=comment.get("molecule", ""),
        )
        for comment in located
        for statement in comment.get("subcellularLocations", [])
    ]
    go_terms = [
        (reference["id"], term["value"])
        for reference in entry.get("uniProtKBCrossReferences", [])
        for term in reference.get("properties", [])
        if term["key"] == "GoTerm"
    ]
    isoforms = [isoform for comment in comments for isoform in comment.get("isoforms", [])]
    description, existence = entry.get("proteinDescription"), entry.get("proteinExistence")
    found = Entry(
        accession=entry["primaryAccession"],
        sequence=entry.get("sequence", {}).get("value", ""),
        locations=locations,
        notes=" ".join(text["value"] for comment in located for text in comment.get("note", {}).get("texts", [])),
        go_components=[f"{name[2:]} [{go_id}]" for go_id, name in go_terms if name.startswith("C:")],
        displayed_isoforms=[i["name"]["value"] for i in isoforms if i["isoformSequenceStatus"] == "Displayed"],
        lineage=entry.get("organism", {}).get("lineage", []),
        reviewed="Swiss-Prot" in entry["entryType"] if "entryType" in entry else None,
        fragment=None if description is None else "Fragment" in description.get("flag", ""),
        protein_level=None if existence is None else "protein level" in existence,
    )
    names = (text for place in locations for text in (place.name, place.topology, place.molecule))
    if not all(isinstance(text, str) for text in (found.sequence, *found.lineage, *names)):
        raise TypeError("a sequence, taxon or location is not text")
    return found
