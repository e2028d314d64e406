"""Proteins from whatever the Python API is given."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from submito_tools.errors import SubmitoError, UsageError
from submito_tools.io.chunks import flag_duplicate_ids
from submito_tools.io.fasta import Fasta, make_protein
from submito_tools.io.sequence_files import Record, from_biopython
from submito_tools.records import Protein

# A folder's separator, or an ending such as .fa or .FASTA. In a sequence, a dot is followed by capitals.
_FILE_NAME = re.compile(r"[/\\_]|\.[a-z][a-z0-9]{0,7}$|\.(FA|FAA|FASTA|TXT|CSV|TSV|GZ)$")


def given_proteins(given: object) -> Fasta | list[Protein]:
    """From file names, a dict or Series from id to sequence, sequences, or Biopython's records and sequences."""
    if isinstance(given, pd.DataFrame):
        raise UsageError("give one column of the DataFrame, such as table.set_index('id')['sequence']")
    if isinstance(given, str) and given.isalpha() and given.isupper() and not os.path.lexists(given):
        raise UsageError("a string is taken as a file name; put a single sequence in a list")
    if isinstance(given, str | os.PathLike):
        return Fasta(Path(given))
    if isinstance(given, io.IOBase):
        raise UsageError("give the file's name, not the open file")
    if isinstance(given, Mapping | pd.Series):
        named = [(str(name), item) for name, item in given.items()]
        if any(_is_file_name(item) for _, item in named):
            raise UsageError("a dict or Series holds sequences; give file names in a list")
        return _proteins(_record(name, item)._replace(id=name) for name, item in named)
    items = _items(given)
    paths = [Path(str(item)) for item in items if _is_file_name(item)]
    if not paths:
        return _proteins(_record(str(number), item) for number, item in enumerate(items, 1))
    if len(paths) < len(items):
        raise UsageError(f"the list holds both sequences and file names, such as {str(paths[0])[:60]}; give one kind")
    return Fasta(*paths)


def _items(given: object) -> list[object]:
    # Biopython's SeqRecord and Seq can be iterated too, but residue by residue.
    if hasattr(given, "seq") or hasattr(given, "translate"):
        return [given]
    if not isinstance(given, Iterable):
        raise UsageError(f"cannot read proteins from {type(given).__name__}; give file names, sequences or records")
    return list(given)


def _is_file_name(item: object) -> bool:
    if isinstance(item, str):
        return item.upper() != "N/A" and (os.path.lexists(item) or ("\n" not in item and bool(_FILE_NAME.search(item))))
    return isinstance(item, os.PathLike)


def _record(name: str, item: object) -> Record:
    if hasattr(item, "seq") and hasattr(item, "id"):
        return from_biopython(item)
    if isinstance(item, bytes):
        return Record(name, "", item.decode(errors="replace"))
    # A missing value would otherwise be read as the peptide NAN or NONE.
    is_missing = item is None or item is pd.NA or item != item
    return Record(name, "", "" if is_missing else str(item))


def _proteins(records: Iterator[Record]) -> list[Protein]:
    proteins = []
    for record in records:
        try:
            proteins.append(make_protein(record.id, record.text, record.description))
        except ValueError as error:
            raise SubmitoError(f"sequence {record.id}: {error}") from None
    return flag_duplicate_ids(proteins)
