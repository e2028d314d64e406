"""Protein FASTA as people save it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from submito_tools.errors import SubmitoError, examples
from submito_tools.io.files import FormatError, read_lines
from submito_tools.records import AMINO_ACIDS, Flag, Protein

MAX_RESIDUES = 100_000
SHORT_LENGTH = 20
MANY_UNKNOWN_SHARE = 0.2
NUCLEOTIDE_SHARE = 0.95

_LAYOUT = re.compile(r"[\s\d.\-\ufeff\u200b]+")
_FOREIGN = re.compile(r"[^A-Za-z*]")


def make_protein(identifier: str, text: str, description: str = "") -> Protein:
    """Clean a sequence as it was typed and flag what is odd about it. ValueError if it is no sequence."""
    with_stops = _residues(text).rstrip("*")
    sequence = with_stops.replace("*", "")
    if len(sequence) > MAX_RESIDUES:
        raise _too_long(identifier)
    return Protein(identifier, sequence, _flags(sequence, "*" in with_stops), description)


def _too_long(identifier: str) -> ValueError:
    return ValueError(f"{examples([identifier])} is longer than the limit of {MAX_RESIDUES:,} residues")


def _residues(text: str) -> str:
    if text.isascii() and text.isalpha():
        return text.upper()
    residues = _LAYOUT.sub("", text)
    if foreign := _FOREIGN.search(residues):
        hint = "; a header must start its own line" if foreign.group() == ">" else ""
        raise ValueError(f"{foreign.group()!r} is not an amino acid{hint}")
    return residues.upper()


def _flags(sequence: str, has_internal_stop: bool) -> tuple[str, ...]:
    length = len(sequence)
    if not length:
        return (Flag.EMPTY,)
    # A peptide of a few residues can be all A, C, G and T by chance.
    if length >= 10 and sum(map(sequence.count, "ACGTUN")) >= NUCLEOTIDE_SHARE * length:
        return (Flag.NUCLEOTIDE,)
    unknown = length - sum(map(sequence.count, AMINO_ACIDS))
    if unknown == length:
        return (Flag.ALL_UNKNOWN,)
    found = {
        Flag.INTERNAL_STOP: has_internal_stop,
        Flag.MANY_UNKNOWN: unknown > MANY_UNKNOWN_SHARE * length,
        Flag.SHORT: length < SHORT_LENGTH,
        Flag.NO_INITIAL_METHIONINE: sequence[0] != "M",
    }
    return tuple(flag for flag, applies in found.items() if applies)


def clean_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines, each a header or nothing but residues and stops. The first is a header."""
    started = False
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if line.startswith(">"):
            if line == ">":
                raise FormatError(path, "the header has no id", number)
            started = True
            yield number, line
        elif not line or line.startswith((";", "#")):
            continue
        elif not started and line.startswith("@"):
            raise FormatError(path, "this looks like FASTQ; protein FASTA is needed", number)
        elif not started:
            raise FormatError(path, "not FASTA: a header line such as '>name' must come before the sequence", number)
        else:
            try:
                residues = _residues(line)
            except ValueError as error:
                raise FormatError(path, str(error), number) from None
            if residues:
                yield number, residues
    if not started:
        raise FormatError(path, "is empty: it holds no sequences")


def _parse(path: Path) -> Iterator[Protein]:
    header: list[str] = []
    pieces: list[str] = []
    length = header_line = 0
    try:
        for number, line in clean_lines(path):
            if line.startswith(">"):
                if header:
                    yield make_protein(header[0], "".join(pieces), *header[1:])
                header, pieces, length, header_line = line[1:].split(maxsplit=1), [], 0, number
            else:
                pieces.append(line)
                length += len(line)
                # With room for stops, which do not count.
                if length > 2 * MAX_RESIDUES:
                    raise _too_long(header[0])
        yield make_protein(header[0], "".join(pieces), *header[1:])
    except ValueError as error:
        raise FormatError(path, str(error), header_line) from None


class Fasta:
    """A file that has been checked whole, and can then be streamed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        ids: Counter[str] = Counter()
        nucleotides = self.residues = 0
        for protein in _parse(path):
            ids[protein.id] += 1
            nucleotides += Flag.NUCLEOTIDE in protein.flags
            self.residues += len(protein.sequence)
        self._count = ids.total()
        self.repeated_ids = {identifier for identifier, count in ids.items() if count > 1}
        if nucleotides == self._count:
            raise FormatError(path, "holds nucleotide sequences; translate them to proteins first")

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Protein]:
        for protein in _parse(self.path):
            repeated = protein.id in self.repeated_ids
            yield replace(protein, flags=(*protein.flags, Flag.DUPLICATE_ID)) if repeated else protein


def write_fasta(stream: TextIO, proteins: Iterable[Protein]) -> None:
    for protein in proteins:
        sequence = protein.sequence
        if Flag.INTERNAL_STOP in protein.flags:
            # The position is not kept, but the flag must survive the round trip.
            sequence = "*" + sequence
        stream.write(f">{protein.id} {protein.description}".rstrip() + f"\n{sequence}\n")


def write_numbered_fasta(path: Path, sequences: Iterable[str]) -> None:
    """For BLAST and MMseqs2, which rewrite ids: record i is named s<i>."""
    with path.open("w") as stream:
        stream.writelines(f">s{number}\n{sequence}\n" for number, sequence in enumerate(sequences))


def record_number(numbered_id: str) -> int:
    return int(numbered_id[1:])


def require_scorable(proteins: Iterable[Protein], source: str) -> None:
    if unusable := [f"{protein.id} ({protein.flags[0]})" for protein in proteins if not protein.scorable]:
        raise SubmitoError(f"{source}: remove the records that are not protein sequences: {examples(unusable)}")
