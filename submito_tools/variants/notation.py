"""Reading protein changes as people write them. The HGVS grammar is Mutalyzer's; the looser spellings are ours."""

import re
from enum import Enum, auto
from typing import Any, NamedTuple
from urllib.parse import unquote

from Bio.Data.IUPACData import protein_letters_3to1_extended

STOP = "*"
# The grammar's cost grows faster than its input.
LONGEST_CHANGE = 300
# A lone X is a stop in the older literature, as in R10X.
_LETTERS = {**protein_letters_3to1_extended, "Ter": STOP, "X": STOP}
_RESIDUE = re.compile(r"[A-Z][a-z]{2}|[A-Z*]")
_ANY_CASE_RESIDUE = f"({'|'.join(protein_letters_3to1_extended)}|Ter|[A-Z*])"
_SUBSTITUTION = re.compile(rf"{_ANY_CASE_RESIDUE}(\d+){_ANY_CASE_RESIDUE}", re.IGNORECASE)
_UNKNOWN_START = re.compile(r"(?:M|Met)1\?")
# Each pattern becomes what the grammar reads.
_RESPELLINGS = (
    (re.compile(r"(?:\u0394|\u2206|del)(\d+)[-\u2013_](\d+)$"), r"\1_\2del"),
    (re.compile(r"(?<=\d)[-\u2013](?=[A-Za-z]*\d+del)"), "_"),
    (re.compile(r"(?<=\d)stop$", re.IGNORECASE), STOP),
    # What follows a frameshift cannot be known from the protein, however it is written.
    (re.compile(r"(?<=\d)[A-Za-z]{0,3}fs.*"), "fs"),
)


class Kind(Enum):
    """What a change does to the residues from its start to its end."""

    REPLACE = auto()
    INSERT = auto()
    DUPLICATE = auto()
    KEEP = auto()
    FRAMESHIFT = auto()
    # An extension, p.0 or p.?: the residues are not given.
    UNKNOWN = auto()


class Change(NamedTuple):
    """One change. A deletion replaces with nothing, and an insertion goes between `start` and `end`."""

    kind: Kind
    start: int = 0
    end: int = 0
    inserted: str = ""
    # The positions and residues that the writer says the reference has.
    expected: tuple[tuple[int, str], ...] = ()


class NotationError(ValueError):
    """The text is not a protein change on one allele."""


def parse_variant(text: str) -> list[Change]:
    """The changes of one allele: `R10P`, `p.(Arg10Pro)`, `p.[Pro11Leu;Gly170Arg]`, `R15G R23G`, `Δ2-30`."""
    # VEP writes = as %3D. ClinVar and VEP put the transcript, and the change to it, before the protein's.
    text = unquote(text).split("p.", 1)[-1].replace("p.", "")
    if re.search(r"\]\s*;\s*\[|\(;\)", text):
        raise NotationError("give each allele a row of its own")
    if re.search(r"\b[cgmnr]\.", text):
        raise NotationError("give the protein change (p.), not the DNA change")
    words = [word for word in re.split(r"[\s;,+/()\[\]]+", text) if word and word != "and"]
    if not words:
        raise NotationError("it is empty")
    return [_parse_change(word) for word in words]


def _parse_change(word: str) -> Change:
    from mutalyzer_hgvs_parser import to_model
    from mutalyzer_hgvs_parser.exceptions import UnexpectedCharacter, UnexpectedEnd

    if _UNKNOWN_START.fullmatch(word):
        return Change(Kind.REPLACE, 1, 1, expected=((1, "M"),))
    if word in ("0", "0?", "?"):
        return Change(Kind.UNKNOWN)
    if len(word) > LONGEST_CHANGE:
        raise NotationError(f"a change has at most {LONGEST_CHANGE} characters; add the sequence to the FASTA file")
    for pattern, spelling in _RESPELLINGS:
        word = pattern.sub(spelling, word)
    if simple := _SUBSTITUTION.fullmatch(word):
        word = "".join(part.capitalize() for part in simple.groups())
    try:
        # The grammar wants the name of a reference sequence. A colon would start a second one.
        models = to_model(f"protein:p.{word.replace(':', '!')}")["variants"]
    except (UnexpectedCharacter, UnexpectedEnd):
        raise _not_a_change() from None
    return _from_model(models[0]) if models else Change(Kind.KEEP)


def _not_a_change() -> NotationError:
    return NotationError("write a change as R10P, p.Arg10Pro or p.Leu2_Ala9del")


def _from_model(model: dict[str, Any]) -> Change:
    kind, location = model.get("type"), model["location"]
    if kind == "extension":
        return Change(Kind.UNKNOWN)
    points = [location.get("start", location), location.get("end", location)]
    if not all("position" in point for point in points):
        raise _not_a_change()
    start, end = (int(point["position"]) for point in points)
    if not 1 <= start <= end:
        raise _not_a_change()
    expected = [(int(point["position"]), _letters(point["amino_acid"])) for point in points if "amino_acid" in point]
    inserted = _sequence(model.get("inserted", []))
    # Older descriptions repeat the residues that they delete or duplicate: Arg10_Lys11delArgLys.
    if repeated := inserted if kind == "duplication" else _sequence(model.get("deleted", [])):
        if len(repeated) != end - start + 1:
            raise _not_a_change()
        expected += enumerate(repeated, start)
    kinds = {"duplication": Kind.DUPLICATE, "equal": Kind.KEEP, "frame_shift": Kind.FRAMESHIFT}
    if kind in kinds:
        return Change(kinds[kind], start, end, expected=tuple(expected))
    if kind == "insertion" and end == start + 1:
        return Change(Kind.INSERT, start, end, inserted, tuple(expected))
    is_substitution = kind == "substitution" and start == end and len(inserted) == 1 and expected
    if is_substitution or kind in ("deletion", "deletion_insertion"):
        return Change(Kind.REPLACE, start, end, inserted, tuple(expected))
    raise _not_a_change()


def _sequence(parts: list[dict[str, Any]]) -> str:
    if not all("sequence" in part for part in parts):
        raise _not_a_change()
    return "".join(_letters(part["sequence"]) for part in parts)


def _letters(residues: str) -> str:
    """One-letter codes for one- or three-letter ones."""
    return "".join(_LETTERS.get(code, code) for code in _RESIDUE.findall(residues))
