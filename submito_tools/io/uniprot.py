"""UniProt downloads (TSV, flat file, XML, JSON) to one kind of entry."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from Bio import SwissProt

from submito_tools.errors import examples
from submito_tools.io.files import FormatError, open_text, read_lines
from submito_tools.io.labels import Label, parse_label
from submito_tools.io.tables import ID_COLUMNS, Row, column_name, read_table, split_list
from submito_tools.records import Evidence

EXPERIMENTAL = "ECO:0000269"
_COMMENT_START = "SUBCELLULAR LOCATION:"
_COMMENT_COLUMNS = ("subcellular_location_cc", "subcellular_location")
_GO_COLUMN = "gene_ontology_cellular_component"
_EVIDENCE_LEVELS = frozenset(Evidence)


class FeatureKind(StrEnum):
    """The sequence features that we read, by their keys in flat files."""

    TRANSIT = "TRANSIT"
    SIGNAL = "SIGNAL"
    TRANSMEMBRANE = "TRANSMEM"
    TOPOLOGICAL_DOMAIN = "TOPO_DOM"


# As `column_name` spells TSV's headings, XML's types and JSON's types.
_FEATURE_NAMES = {
    "transit_peptide": FeatureKind.TRANSIT,
    "signal_peptide": FeatureKind.SIGNAL,
    "signal": FeatureKind.SIGNAL,
    "transmembrane": FeatureKind.TRANSMEMBRANE,
    "transmembrane_region": FeatureKind.TRANSMEMBRANE,
    "topological_domain": FeatureKind.TOPOLOGICAL_DOMAIN,
}
_FEATURE_COLUMNS = ("transit_peptide", "signal_peptide", "transmembrane", "topological_domain")
_ALL_FEATURES = frozenset(FeatureKind)
_KEYS, _POSITION = "|".join(FeatureKind), r"[<>?\d]+"
# A feature on another isoform, such as SIGNAL P12345-2:1..24, does not match.
_FEATURE = re.compile(rf'\b({_KEYS}) +({_POSITION})(?:\.\.({_POSITION}))?(?![^\s;])((?:;?\s*/\w+="[^"]*")*)')
# Until 2019: TRANSIT 1 24 Mitochondrion. {ECO:0000255}. Its text runs to the next feature's key.
_OLDER_FEATURE = re.compile(rf"\b({_KEYS}) +({_POSITION}) +({_POSITION})((?: +(?![A-Z_]+ +{_POSITION} )\S+)*)")


@dataclass(frozen=True)
class Feature:
    """A stretch of the displayed sequence. An end that is unknown or uncertain is None."""

    kind: FeatureKind
    start: int | None
    end: int | None
    note: str = ""
    experimental: bool = False


@dataclass(frozen=True)
class Location:
    """One statement of a subcellular location comment."""

    name: str
    experimental: bool
    topology: str = ""
    # The isoform or cleaved chain that the statement is about; empty for the whole entry.
    molecule: str = ""


@dataclass(frozen=True)
class Entry:
    """One protein of a download. None stands for what the download does not say."""

    accession: str
    sequence: str
    locations: Sequence[Location] = ()
    # The location comments' free text: never a source of labels, only a reason to distrust a negative.
    notes: str = ""
    go_components: Sequence[str] = ()
    # From a table that is already labelled, such as a benchmark.
    label: Label | None = None
    displayed_isoforms: Sequence[str] = ()
    lineage: Sequence[str] = ()
    reviewed: bool | None = None
    fragment: bool | None = None
    protein_level: bool | None = None
    features: Sequence[Feature] = ()
    # The kinds of feature that the download would show if the protein had them.
    feature_fields: frozenset[FeatureKind] = frozenset()
    gene: str = ""
    entry_name: str = ""
    organism: str = ""


def read_uniprot(path: Path) -> Iterator[Entry]:
    """The entries of a download or a label table, whatever its format."""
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


def parse_features(text: str) -> list[Feature]:
    """The features in text such as `TRANSIT 1..24; /note="Mitochondrion"`, as TSV and flat files write it."""
    features = []
    for key, start, end, details in _OLDER_FEATURE.findall(text) or _FEATURE.findall(text):
        note = "".join(re.findall(r'/note="([^"]*)"', details)) if '="' in details else details.partition("{")[0]
        first, last = (int(position) if position.isdecimal() else None for position in (start, end or start))
        features.append(Feature(FeatureKind(key), first, last, note.strip(" .;"), EXPERIMENTAL in details))
    return features


def _displayed_isoforms(alternative_products: str) -> list[str]:
    return re.findall(r"Name=([^;{]+?)\s*(?:\{[^}]*\})?;(?:(?!Name=).)*?Sequence=Displayed", alternative_products)


def _read_tsv(path: Path) -> Iterator[Entry]:
    for line, row in read_table(path, {"id": ID_COLUMNS}):
        if not {*_COMMENT_COLUMNS, _GO_COLUMN, *_FEATURE_COLUMNS, "compartment"} & row.keys():
            raise FormatError(path, "has no 'Subcellular location [CC]' column; add it to the download")
        for column in ("evidence", "signal_evidence", "site_evidence", "segments_evidence"):
            # Anyone's own words for evidence count as `listed`, the level of a table that does not say.
            if row.get(column) not in _EVIDENCE_LEVELS:
                row.pop(column, None)
        # A spreadsheet's cell holds 32,767 characters, and an interrupted download ends anywhere.
        sequence = "".join(row.get("sequence", "").split())
        if sequence and row.get("length", "").isdecimal() and len(sequence) < int(row["length"]):
            raise FormatError(path, f"the sequence is truncated: {len(sequence)} of {row['length']} residues", line)
        locations, notes = parse_location_comments(_cell(row, *_COMMENT_COLUMNS) or "")
        status = _cell(row, "reviewed", "status")
        existence = _cell(row, "protein_existence")
        lineage = ",".join(cell for column, cell in row.items() if column.startswith("taxonomic_lineage"))
        feature_columns = [column for column in _FEATURE_COLUMNS if column in row]
        genes = _cell(row, "gene_names_primary", "gene_names", "name") or ""
        yield Entry(
            accession=row["id"],
            sequence=sequence,
            locations=locations,
            notes=notes,
            go_components=split_list(row.get(_GO_COLUMN, "")),
            label=parse_label(path, line, row) if "compartment" in row else None,
            displayed_isoforms=_displayed_isoforms(row.get("alternative_products_isoforms", "")),
            lineage=[taxon.split("(")[0].strip() for taxon in (lineage or row.get("kingdom", "")).split(",") if taxon],
            reviewed=None if status is None else status.lower() == "reviewed",
            fragment=bool(row["fragment"]) if "fragment" in row else None,
            protein_level=None if existence is None else "protein level" in existence.lower(),
            features=[feature for column in feature_columns for feature in parse_features(row[column])],
            feature_fields=frozenset(_FEATURE_NAMES[column] for column in feature_columns),
            gene=re.split(r"[;\s]", genes)[0],
            entry_name=row.get("entry_name", ""),
            organism=row.get("organism", ""),
        )


def _cell(row: Row, *headings: str) -> str | None:
    return next((row[heading] for heading in headings if heading in row), None)


def _flat_records(path: Path) -> Iterator[tuple[Any, str]]:
    """Each record and its feature table. Biopython stops at a blank line, which pasted entries have between them."""
    lines = []
    for line in filter(str.strip, read_lines(path)):
        lines.append(line)
        if line.startswith("//"):
            table = " ".join(line[2:].strip() for line in lines if line.startswith("FT"))
            yield SwissProt.read(io.StringIO("".join(lines))), table
            lines.clear()
    if lines:
        raise ValueError("the last entry has no end")


def _read_flat_file(path: Path) -> Iterator[Entry]:
    for record, feature_table in _flat_records(path):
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
            features=parse_features(feature_table),
            feature_fields=_ALL_FEATURES,
            gene=next((gene["Name"].partition(" {")[0] for gene in record.gene_name if "Name" in gene), ""),
            entry_name=record.entry_name,
            organism=record.organism.removesuffix("."),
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
        features=[
            _xml_feature(feature, kind, experimental)
            for feature in entry.findall("feature")
            if (kind := _FEATURE_NAMES.get(column_name(feature.attrib["type"])))
            and feature.find("location[@sequence]") is None
        ],
        feature_fields=_ALL_FEATURES,
        gene=entry.findtext("gene/name[@type='primary']", ""),
        entry_name=entry.findtext("name", ""),
        organism=entry.findtext("organism/name[@type='scientific']", ""),
    )


def _xml_feature(feature: ElementTree.Element, kind: FeatureKind, experimental: set[str | None]) -> Feature:
    positions = [
        int(end.attrib["position"]) if end.get("status", "certain") == "certain" else None
        for end in feature.findall("location/*")
    ]
    seen = not experimental.isdisjoint(feature.get("evidence", "").split())
    return Feature(kind, positions[0], positions[-1], feature.get("description", ""), seen)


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
            experimental=_json_experimental(statement["location"]),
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
        features=[
            _json_feature(feature, kind)
            for feature in entry.get("features", [])
            if (kind := _FEATURE_NAMES.get(column_name(feature["type"]))) and not feature["location"].get("sequence")
        ],
        # A download of chosen fields does not say which were chosen. These three mark a whole entry.
        feature_fields=_ALL_FEATURES if {"features", "entryAudit", "references"} <= entry.keys() else frozenset(),
        gene=next((gene["geneName"]["value"] for gene in entry.get("genes", []) if "geneName" in gene), ""),
        entry_name=entry.get("uniProtkbId", ""),
        organism=entry.get("organism", {}).get("scientificName", ""),
    )
    names = [text for place in locations for text in (place.name, place.topology, place.molecule)]
    names += [found.gene, found.entry_name, found.organism, *(feature.note for feature in found.features)]
    if not all(isinstance(text, str) for text in (found.sequence, *found.lineage, *names)):
        raise TypeError("a sequence, name or location is not text")
    return found


def _json_experimental(statement: dict[str, Any]) -> bool:
    return any(evidence["evidenceCode"] == EXPERIMENTAL for evidence in statement.get("evidences", []))


def _json_feature(feature: dict[str, Any], kind: FeatureKind) -> Feature:
    ends = (feature["location"]["start"], feature["location"]["end"])
    start, end = (int(end["value"]) if end.get("modifier", "EXACT") == "EXACT" else None for end in ends)
    return Feature(kind, start, end, feature.get("description", ""), _json_experimental(feature))
