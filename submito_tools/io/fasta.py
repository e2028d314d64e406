"""Proteins from the files that people bring, cleaned and flagged, and FASTA for writing them out."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TextIO

from submito_tools.console import log
from submito_tools.errors import SubmitoError, examples
from submito_tools.io.files import FormatError
from submito_tools.io.ids import is_decoy
from submito_tools.io.sequence_files import Record, read_records
from submito_tools.records import AMINO_ACIDS, UNSCORABLE_FLAGS, Flag, Protein

MAX_RESIDUES = 100_000
SHORT_LENGTH = 20
MANY_UNKNOWN_SHARE = 0.2
NUCLEOTIDE_SHARE = 0.95

# Spaces, gaps and position numbers, which may end in a full stop.
_LAYOUT = re.compile(r"\d+\.?|[\s\-~\ufeff\u200b]+")
_FOREIGN = re.compile(r"[^A-Za-z*.?]")
_PLACEHOLDER = re.compile(r"\s*((no\s*)?sequence\s*(un|not\s*)?(available|found)|#?n/a)\W*", re.IGNORECASE)
_THREE_LETTER_CODE = re.compile(r"(?:[A-Z][a-z]{2}){4,}\**")
# The rows that HH-suite, Pfam, Jalview and the PDB put among the sequences of an alignment.
_ANNOTATION_ID = re.compile(
    r"ss_(pred|conf|dssp)|[as]a_(dssp|pred)|#=G[CR].*|(SS|SA|PP|seq)_cons|(?i:jnet\w+)|.*:secstr"
)
_SECONDARY_STRUCTURE = re.compile(r"(?=[HECLTSGIB]{15,}\Z).*(HHHH|EEEE).*")
_CONSENSUS_ID = re.compile(r"consensus([/_-].*)?", re.IGNORECASE)
_INSERTIONS = str.maketrans("", "", string.ascii_lowercase + ".")


class _BadLine(ValueError):
    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause)
        self.offset = offset


def make_protein(
    identifier: str, text: str, description: str = "", in_alignment: Callable[[], bool] = lambda: False
) -> Protein:
    """Clean a sequence as it was typed and flag what is odd about it. ValueError if it is no sequence.

    An internal stop becomes an X, so that later residues keep their positions. `in_alignment` says whether the
    sequence's file is an alignment; few records make that matter, so it is asked only then.
    """
    is_annotation = _ANNOTATION_ID.fullmatch(identifier) or (_CONSENSUS_ID.fullmatch(identifier) and in_alignment())
    residues = "" if is_annotation or _PLACEHOLDER.fullmatch(text) else _residues(text, in_alignment)
    with_stops = "" if _SECONDARY_STRUCTURE.fullmatch(residues) else residues.rstrip("*")
    sequence = with_stops.replace("*", "X")
    if len(sequence) > MAX_RESIDUES:
        raise ValueError(f"{examples([identifier])} is longer than the limit of {MAX_RESIDUES:,} residues")
    flags = (Flag.DECOY,) if sequence and is_decoy(identifier) else _flags(sequence, "*" in with_stops)
    return Protein(identifier, sequence, flags, description)


def _residues(text: str, in_alignment: Callable[[], bool]) -> str:
    """Capital letters, and * for a stop."""
    residues = text.replace("\n", "")
    if not (residues.isascii() and residues.rstrip("*").encode().isalpha()):
        residues = _without_layout(text)
        if "." in residues.rstrip("."):
            dots_are_gaps = "-" in text or "..." in residues.rstrip(".") or in_alignment()
            residues = residues.replace(".", "" if dots_are_gaps else "*")
        residues = residues.rstrip(".").replace("?", "X")
    if _THREE_LETTER_CODE.fullmatch(residues):
        from Bio.SeqUtils import seq1

        residues = seq1(residues.rstrip("*"), custom_map={"Ter": "*"})
    return residues.upper()


def _without_layout(text: str) -> str:
    lines = text.split("\n")
    if all(_is_prose(line) for line in lines if line):
        return ""
    for offset, line in enumerate(lines):
        if _is_prose(line):
            raise _BadLine(f"{examples([line])} is text among the residues; a header must be one line", offset)
        lines[offset] = _LAYOUT.sub("", line)
        if foreign := _FOREIGN.search(lines[offset]):
            raise _BadLine(f"{foreign.group()!r} is not an amino acid", offset)
    return "".join(lines)


def _is_prose(line: str) -> bool:
    """Words, such as `No sequence found`, as opposed to residues in capitals or in blocks of one width."""
    if line.isupper():
        return False
    widths = [len(word) for word in line.split() if not word.isdigit()]
    if len(widths) < 2 or max(widths) > 20 or not re.search(r"[a-z]{2}", line):
        return False
    *blocks, last = widths
    # The first block of a line may be cut short too.
    in_blocks = any(set(blocks[len(blocks) > 2 :]) == {width} and last <= width + 1 for width in (3, 5, 10, 20))
    return not in_blocks


def _flags(sequence: str, has_internal_stop: bool) -> tuple[str, ...]:
    length, letters = len(sequence), sequence.encode()
    if not length:
        return (Flag.EMPTY,)
    # A peptide of a few residues can be all A, C, G and T by chance.
    if length >= 10 and length - len(letters.translate(None, b"ACGTUN")) >= NUCLEOTIDE_SHARE * length:
        return (Flag.NUCLEOTIDE,)
    unknown = len(letters.translate(None, AMINO_ACIDS.encode()))
    if unknown == length:
        return (Flag.ALL_UNKNOWN,)
    found = {
        Flag.INTERNAL_STOP: has_internal_stop,
        Flag.MANY_UNKNOWN: unknown > MANY_UNKNOWN_SHARE * length,
        Flag.SHORT: length < SHORT_LENGTH,
        Flag.NO_INITIAL_METHIONINE: sequence[0] != "M",
    }
    return tuple(flag for flag, applies in found.items() if applies)


def _is_alignment(records: Iterable[Record]) -> bool:
    """Whether the rows have gaps or insertions, and one width. In A2M and A3M, insertions do not count towards it."""
    widths, widths_without_insertions, rows, has_gaps = set(), set(), 0, False
    for record in records:
        row = "".join(record.text.split())
        widths.add(len(row))
        widths_without_insertions.add(len(row.translate(_INSERTIONS)) or len(row))
        if len(widths) > 1 and len(widths_without_insertions) > 1:
            return False
        rows += 1
        has_gaps = has_gaps or bool(re.search(r"-|\.\.|[A-Z][a-z]", row))
    return rows > 1 and has_gaps


def _located(path: Path, record: Record, error: ValueError) -> FormatError:
    if record.line is None:
        return FormatError(path, f"record {examples([record.id])}: {error}")
    return FormatError(path, str(error), record.line + (1 + error.offset if isinstance(error, _BadLine) else 0))


def _read_proteins(path: Path) -> Iterator[Protein]:
    in_alignment = cache(lambda: _is_alignment(read_records(path)))
    for record in read_records(path):
        try:
            protein = make_protein(record.id, record.text, record.description, in_alignment)
        except ValueError as error:
            raise _located(path, record, error) from None
        if protein.id:
            yield protein
        elif protein.sequence:
            raise FormatError(path, "the header has no id", record.line)


def clean_lines(path: Path) -> Iterator[tuple[int | None, str]]:
    """For a search database, in one pass: each record's header, then its residues and stops, with its line."""
    is_empty = True
    for record in read_records(path):
        try:
            residues = _residues(record.text, in_alignment=lambda: True)
        except ValueError as error:
            raise _located(path, record, error) from None
        if residues:
            is_empty = False
            yield record.line, f">{record.id}"
            yield record.line, residues
    if is_empty:
        raise FormatError(path, "is empty: it holds no sequences")


def holds_protein(protein: Protein) -> bool:
    """Whether a record shows its file to be one of proteins. A file needs at least one such record."""
    return Flag.EMPTY not in protein.flags and Flag.NUCLEOTIDE not in protein.flags


class Fasta:
    """The proteins of one or more files, in order. They are checked whole, and can then be streamed."""

    def __init__(self, *paths: Path) -> None:
        self.paths = paths
        self.residues = 0
        ids: Counter[str] = Counter()
        for path in paths:
            self._check(path, ids)
        self._count = ids.total()
        self.repeated_ids = {identifier for identifier, count in ids.items() if count > 1}

    def _check(self, path: Path, ids: Counter[str]) -> None:
        protein, has_proteins, residues_before = None, False, self.residues
        for protein in _read_proteins(path):
            ids[protein.id] += 1
            self.residues += len(protein.sequence)
            has_proteins = has_proteins or holds_protein(protein)
        if protein is None:
            raise FormatError(path, "is empty: it holds no sequences")
        if self.residues == residues_before:
            on_header_line = re.search(r"[A-Za-z]{20}", f"{protein.id} {protein.description}")
            hint = "; each sequence must start on the line after its header" if on_header_line else ""
            raise FormatError(path, f"no record has any residues{hint}")
        if not has_proteins:
            raise FormatError(path, "holds nucleotide sequences; translate them to proteins first")

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Protein]:
        for path in self.paths:
            for protein in _read_proteins(path):
                repeated = protein.id in self.repeated_ids
                yield replace(protein, flags=(*protein.flags, Flag.DUPLICATE_ID)) if repeated else protein


def note_repeated_ids(repeated_ids: Iterable[str]) -> None:
    """Tell the user, in a command's closing summary, if some rows cannot be told apart by their ids."""
    if shown := examples(sorted(repeated_ids)):
        log.info("several records share an id (%s): it is the header's first word, so make that unique", shown)


def write_fasta(stream: TextIO, proteins: Iterable[Protein]) -> None:
    """Write proteins so that they read back the same, flags included."""
    for protein in proteins:
        sequence = protein.sequence
        if Flag.INTERNAL_STOP in protein.flags:
            # A stop and an unknown residue are both X by now; one * is enough to bring the flag back.
            sequence = sequence.replace("X", "*", 1)
        stream.write(f">{protein.id} {protein.description}".rstrip() + f"\n{sequence}\n")


def write_numbered_fasta(path: Path, sequences: Iterable[str]) -> None:
    """For BLAST and MMseqs2, which rewrite ids: record i is named s<i>."""
    with path.open("w") as stream:
        stream.writelines(f">s{number}\n{sequence}\n" for number, sequence in enumerate(sequences))


def record_number(numbered_id: str) -> int:
    """The position of a record that `write_numbered_fasta` named."""
    return int(numbered_id[1:])


def require_scorable(proteins: Iterable[Protein], source: str) -> None:
    """An error that names the records which no model can learn from."""
    reasons = (
        (p.id, min(UNSCORABLE_FLAGS.intersection(p.flags), default=Flag.SHORT)) for p in proteins if not p.scorable
    )
    if unusable := [f"{identifier} ({reason})" for identifier, reason in reasons]:
        raise SubmitoError(
            f"{source}: remove the records that are too short or not protein sequences: {examples(unusable)}"
        )
