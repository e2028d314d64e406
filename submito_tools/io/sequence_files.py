"""Cutting a file of sequences into records, whatever its format. io/fasta.py turns them into proteins."""

import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from submito_tools.io.files import MAX_LINE_CHARACTERS, FormatError, open_text, read_lines
from submito_tools.io.headers import Header, uniprot_description
from submito_tools.io.tables import ID_COLUMNS, NoHeaderError, Row, has_header, read_table

# The lines that are passed over in FASTA: comments, a Markdown fence, and the stamp that ends a BioMart download.
_COMMENTS = (";", "#", "```", "[success]")
_PIR_TYPES = ("P1;", "F1;", "DL;", "DC;", "RL;", "RC;", "N3;", "N1;", "XX;")
_SEQUENCE_COLUMNS = ("sequence", "protein_sequence", "amino_acid_sequence", "aa_sequence", "aa_seq", "seq")
_NAME_COLUMNS = (*ID_COLUMNS, "identifier", "sequence_id", "seq_id", "name", "protein_name", "gene_id", "gene")
_TABLE_COLUMNS = {"id": _NAME_COLUMNS, "sequence": _SEQUENCE_COLUMNS}
_EXCEL_CELL_CHARACTERS = 32_767
_SAVE_AS_FASTA = "save the protein sequences as FASTA"
# Formats by how they start: those that Biopython reads for us, then those that we can only name.
_BIOPYTHON_FORMATS = {
    r"LOCUS  ": ("genbank", "GenPept"),
    r"ID   .* AA\.": ("swiss", "UniProt text"),
    r"ID   .* BP\.": ("embl", "EMBL"),
    r"CLUSTAL|MUSCLE \(": ("clustal", "Clustal"),
    r"# STOCKHOLM": ("stockholm", "Stockholm"),
}
_OTHER_FORMATS = {
    r"@.*\n.*\n\+": "this looks like FASTQ; protein FASTA is needed",
    r"##gff-version": "this is GFF; extract its proteins first, as with gffread -y",
    r"(?i:<!doctype html|<html)": "this is a web page (HTML); download the FASTA file itself",
    r"<": f"this is XML; {_SAVE_AS_FASTA}",
    r"\{|\[\s*\{": f"this is JSON; {_SAVE_AS_FASTA}",
    r"HEADER    |ATOM  |data_\S+\n": f"this is a structure (PDB or mmCIF); {_SAVE_AS_FASTA}",
    r"(?i:#nexus)": f"this is NEXUS; {_SAVE_AS_FASTA}",
    r"\d+ +\d+ *\n": f"this is PHYLIP; {_SAVE_AS_FASTA}",
    r"!![AN]A_|PileUp|[^>\n]* MSF: ": f"this is MSF; {_SAVE_AS_FASTA}",
}


class Record(NamedTuple):
    """A sequence as the file has it. Its text keeps its lines, the first of which is the one after `line`."""

    id: str
    description: str
    text: str
    line: int | None = None


def read_records(path: Path) -> Iterator[Record]:
    """The records of FASTA, PIR, a table with a sequence column, or a format that Biopython reads."""
    with open_text(path, partial(has_header, path, _TABLE_COLUMNS)) as text:
        start = text.read(2**16).lstrip("\ufeff \t\n")
    for mark, (biopython_name, name) in _BIOPYTHON_FORMATS.items():
        if re.match(mark, start):
            return _biopython_records(path, biopython_name, name)
    if cause := next((cause for mark, cause in _OTHER_FORMATS.items() if re.match(mark, start)), None):
        raise FormatError(path, cause)
    lines = (line.lstrip("\ufeff").strip() for line in start.split("\n"))
    first = next((line for line in lines if line and not line.startswith(_COMMENTS)), ">")
    return _fasta_records(path) if first.startswith(">") else _table_records(path)


def _fasta_records(path: Path) -> Iterator[Record]:
    header, header_line, size = "", 0, 0
    lines: list[str] = []
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if ">" in line and not line.startswith(_COMMENTS):
            # A header starts in mid-line where files without a final line break were joined.
            line, _, next_header = line.partition(">")
            if header_line or line or any(lines):
                yield _fasta_record(header, [*lines, line], header_line)
            header, header_line, size, lines = next_header.strip(), number, 0, []
            continue
        lines.append("" if line.startswith(_COMMENTS) else line)
        size += len(line) + 1
        if size > MAX_LINE_CHARACTERS:
            # Passed on as far as it was read, so that an endless protein is refused as that.
            yield _fasta_record(header, lines, header_line)
            raise FormatError(path, f"a record is longer than the limit of {MAX_LINE_CHARACTERS:,} characters", number)
    yield _fasta_record(header, lines, header_line)


def _fasta_record(header: str, lines: list[str], header_line: int) -> Record:
    if header.startswith(_PIR_TYPES) and lines and not re.fullmatch(r"[A-Za-z*.-]{30,}", lines[0]):
        # PIR has a title between the header and the sequence, and comments such as C;Species after it.
        header = f"{header[3:]} {lines[0]}".strip()
        lines = ["", *("" if line[1:2] == ";" else line for line in lines[1:])]
    identifier, description = (*header.split(maxsplit=1), "", "")[:2]
    return Record(identifier, description, "\n".join(lines), header_line)


def _table_records(path: Path) -> Iterator[Record]:
    try:
        for line, row in read_table(path, _TABLE_COLUMNS):
            if len(row["sequence"]) == _EXCEL_CELL_CHARACTERS:
                raise FormatError(path, "a spreadsheet has cut this sequence at 32,767 characters; use FASTA", line)
            # An id is one word, so that it survives being written as FASTA.
            identifier = "_".join(row["id"].removeprefix(">").split())
            yield Record(identifier, uniprot_description(_row_names(row)), row["sequence"], line - 1)
    except NoHeaderError:
        raise FormatError(
            path,
            "not FASTA: a header line such as '>name' must come before the sequence "
            "(a table needs the headings id and sequence)",
        ) from None


def _row_names(row: Row) -> Header:
    def cell(*columns: str) -> str:
        return next(filter(None, map(row.get, columns)), "")

    genes = cell("gene_names_primary", "gene_names", "gene_name", "gene_symbol", "gene")
    product = cell("protein_names", "protein_name", "product", "description")
    return Header("", re.split(r"[;\s]", genes)[0], product, cell("organism"))


def _biopython_records(path: Path, biopython_name: str, name: str) -> Iterator[Record]:
    from Bio import BiopythonParserWarning, SeqIO

    with open_text(path) as text:
        try:
            records = SeqIO.parse(text, biopython_name)
            while True:
                with warnings.catch_warnings(action="ignore"):
                    # Biopython only warns of a record that is cut short.
                    warnings.filterwarnings("error", "Premature end|Expected sequence length", BiopythonParserWarning)
                    record = next(records, None)
                if record is None:
                    return
                yield from_biopython(record)
        except (ValueError, LookupError, AssertionError, BiopythonParserWarning) as error:
            cause = " ".join(str(error).split())[:200]
            raise FormatError(path, f"is truncated or damaged {name} ({cause})") from None


def from_biopython(record: Any) -> Record:
    """The record for a SeqRecord, with the names that its annotations give."""
    identifier, annotations = str(record.id), getattr(record, "annotations", {})
    description = getattr(record, "description", "").removeprefix("<unknown description>")
    # From FASTA, the description is the whole header.
    if description.split(maxsplit=1)[:1] == [identifier]:
        description = description.removeprefix(identifier).strip()
    if "organism" in annotations:
        genes = [gene for feature in record.features for gene in feature.qualifiers.get("gene", ())]
        genes += [names["Name"].split()[0] for names in annotations.get("gene_name", ()) if "Name" in names]
        full_name = re.search(r"Full=([^;{]+)", description)
        organism = annotations["organism"].strip(".")
        product = full_name[1] if full_name else description.removesuffix(f"[{organism}]")
        description = uniprot_description(Header("", genes[0] if genes else "", product, organism))
    has_residues = record.seq is not None and getattr(record.seq, "defined", True)
    return Record(identifier, description, str(record.seq) if has_residues else "")
