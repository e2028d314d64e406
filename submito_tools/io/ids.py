"""Joining files on protein ids."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from submito_tools.errors import SubmitoError, examples

Value = TypeVar("Value")
_UNIPROT_ID = re.compile(r"(?:sp|tr)\|([^|]+)(?:\|.*)?")
_NCBI_ID = re.compile(r"(?:gi\|\d+\|)?(?:ref|gb|emb|dbj|sp|tpg|tpe|tpd)\|([^|]+)(?:\|.*)?")
# Its groups are the protein and the gene name.
GENCODE_ID = re.compile(r"(ENS[A-Z]*[PT]\d[^|]*)\|(?:[^|]*\|){4,5}([^|]*)\|\d+\|?")
# As FragPipe, MaxQuant, Comet, OpenMS, MS-GF+, Mascot and SearchGUI write them. REV_HV1H2 and
# Reverse_transcriptase are real proteins, so those words count only before a UniProt id.
_DECOY_ID = re.compile(
    r"((sp|tr)\|)?(rev_|REV__|(?i:decoy)[_-]|XXX_|###(REV|RND)###)"
    r"|(?i:rev|reversed?|random|shuffled?|rrrrr|##)[_-]*(sp|tr)\|"
    r"|[^ ]*_(REVERSED|DECOY)(\||$)"
)


def is_decoy(identifier: str) -> bool:
    """Whether a search engine for mass spectra made this record up, by reversing or shuffling a protein."""
    return bool(_DECOY_ID.match(identifier))


def accession(identifier: str) -> str:
    """`sp|P12345|NAME` gives `P12345`, and so for NCBI's and GENCODE's ids; any other id is its own accession."""
    match = _UNIPROT_ID.fullmatch(identifier) or _NCBI_ID.fullmatch(identifier) or GENCODE_ID.fullmatch(identifier)
    return match[1] if match else identifier


def _loosely(identifier: str) -> str:
    # Some programs store an accent apart from its letter, and an id from a table of sequences has _ for a space.
    return unicodedata.normalize("NFC", accession(identifier)).replace(" ", "_")


def require_unique(ids: Iterable[str], source: str) -> None:
    """An error if any id appears twice."""
    if repeated := [identifier for identifier, count in Counter(ids).items() if count > 1]:
        raise SubmitoError(f"{source}: ids must be unique, but {examples(repeated)} appears more than once")


def join(
    ids: Sequence[str],
    source: str,
    table: Mapping[str, Value],
    table_name: str,
    *,
    spare_ids: bool = False,
    spare_rows: bool = False,
) -> dict[int, Value]:
    """The table's value for each position in `ids`. Leftovers on a side are an error unless it may have spares."""
    require_unique(ids, source)
    position = {identifier: index for index, identifier in enumerate(ids)}
    by_accession = defaultdict(list)
    for identifier in ids:
        if identifier not in table:
            by_accession[_loosely(identifier)].append(position[identifier])
    joined: dict[int, Value] = {}
    unmatched = []
    for key, value in table.items():
        matches = [position[key]] if key in position else by_accession.get(_loosely(key), [])
        if len(matches) > 1 or (matches and matches[0] in joined):
            raise SubmitoError(f"{table_name}: {examples([key])} is ambiguous; use the full ids of {source}")
        if matches:
            joined[matches[0]] = value
        else:
            unmatched.append(key)
    if unmatched and not (spare_rows and joined):
        raise SubmitoError(
            f"{len(unmatched)} ids of {table_name} match nothing in {source}: {examples(unmatched)} "
            f"(its ids look like {examples(ids[:2])})"
        )
    if len(joined) < len(ids) and not spare_ids:
        missing = [identifier for index, identifier in enumerate(ids) if index not in joined]
        raise SubmitoError(f"{len(missing)} proteins of {source} are missing from {table_name}: {examples(missing)}")
    return dict(sorted(joined.items()))
