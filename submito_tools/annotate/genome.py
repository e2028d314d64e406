"""Adding GO terms to the transcripts of a genome's GFF3."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO
from urllib.parse import unquote

from submito_tools.annotate.calls import place, shared_term
from submito_tools.annotate.hits import Hit, Match
from submito_tools.errors import examples
from submito_tools.io.files import FormatError, read_lines
from submito_tools.io.names import NameIndex, Route
from submito_tools.records import Prediction

_FEATURE = re.compile(r"(?:[^\t]*\t){2}([^\t]*)\t(\d{1,12})\t(\d{1,12})\t[^\t]*\t[-+.?]\t[012.]\t([^\t\r\n]*)")
_EXISTING_TERMS = re.compile(r"((?:^|;) *Ontology_term=)([^;]*)")
# Ensembl writes transcript:ENST…, NCBI rna-NM_… and gnl|WGS|…, SGD UniProtKB:P….
_PREFIX = re.compile(r"^(?:(?:gene|rna|cds)-|gnl\|[^|]*\||[^:]*:)")
# Names of this very protein or transcript, and names that its gene's other isoforms may have too.
_OWN_NAMES = ("protein_id", "transcript_id", "ID", "Name", "orig_protein_id")
_SHARED_NAMES = ("Dbxref", "gene", "gene_name", "locus_tag", "gene_id")
_KEPT = frozenset({*_OWN_NAMES, *_SHARED_NAMES, "Parent", "Derives_from"})
_NEVER_PARENTS = frozenset({"exon", "intron", "five_prime_UTR", "three_prime_UTR", "start_codon", "stop_codon"})
_PROTEIN_TYPES = ("polypeptide", "protein")

Attributes = dict[str, list[str]]


@dataclass
class _Coding:
    """What a transcript's CDS and protein lines say of it."""

    bases: int = 0
    own_names: dict[str, None] = field(default_factory=dict)
    shared_names: dict[str, None] = field(default_factory=dict)

    def add_names(self, attributes: Attributes) -> None:
        self.own_names |= dict.fromkeys(_values(attributes, _OWN_NAMES))
        self.shared_names |= dict.fromkeys(_values(attributes, _SHARED_NAMES))

    def encodes(self, prediction: Prediction) -> bool:
        """Whether the lengths agree, with or without the stop codon."""
        return prediction.length in (self.bases // 3, self.bases // 3 - 1)


def is_gff(path: Path) -> bool:
    """By content, because Galaxy names every file .dat."""
    for line in read_lines(path):
        if line.startswith("##gff-version"):
            return True
        if line.strip() and not line.startswith("#"):
            return bool(_FEATURE.match(line))
    return False


class Genome:
    """A GFF3 file whose coding transcripts have been matched to predictions."""

    def __init__(self, path: Path, index: NameIndex[Prediction]) -> None:
        self._path = path
        coding, features = _read_transcripts(path)
        hits = {name: _match(name, parts, features, index) for name, parts in coding.items()}
        if not hits:
            raise FormatError(path, "has no coding transcripts (CDS lines); give a genome's annotation")
        if not any(hit.predictions for hit in hits.values()):
            raise FormatError(
                path, f"no transcript matches the predictions ({examples(hits)}); predict this annotation's proteins"
            )
        self.hits = list(hits.values())
        self._terms = {
            name: term for name, hit in hits.items() if hit.predictions and (term := shared_term(hit.predictions))
        }

    def term_counts(self) -> Counter[str]:
        """How many transcripts get each GO term."""
        return Counter(self._terms.values())

    def write(self, stream: TextIO) -> None:
        """Every line as it was read, apart from the terms."""
        for line in read_lines(self._path):
            feature = None if line.startswith("#") else _FEATURE.match(line)
            if feature and feature[1] not in _NEVER_PARENTS and (term := self._terms.get(_identifier(feature[4]))):
                line = line[: feature.start(4)] + _with_term(feature[4], term) + line[feature.end(4) :]
            stream.write(line)


def _identifier(text: str) -> str:
    found = re.search(r"(?:^|;) *ID=([^;]*)", text)
    return unquote(found[1].strip()) if found else ""


def _attributes(text: str) -> Attributes:
    pairs = (pair.strip().partition("=") for pair in text.split(";"))
    return {key: list(map(unquote, values.split(","))) for key, _, values in pairs if key in _KEPT}


def _values(attributes: Attributes, keys: Iterable[str]) -> Iterator[str]:
    return (value for key in keys for value in attributes.get(key, ()))


def _read_transcripts(path: Path) -> tuple[dict[str, _Coding], dict[str, str]]:
    """The coding transcripts, and the attributes of whatever may be a transcript or a gene, both by ID.

    A transcript is whatever a CDS hangs from: organelle genes have no mRNA line, and a lone CDS stands for itself.
    """
    coding: dict[str, _Coding] = defaultdict(_Coding)
    features: dict[str, str] = {}
    proteins = []
    for number, line in enumerate(read_lines(path), 1):
        if line.startswith(("##FASTA", ">")):
            break
        if line.startswith("#") or not line.strip():
            continue
        if not (feature := _FEATURE.match(line)):
            raise FormatError(path, "is not a GFF3 line of nine columns between tabs", number)
        kind, start, end, text = feature.groups()
        if re.match(r'\w+ "', text):
            raise FormatError(path, "this is GTF; convert it to GFF3, for example with gffread", number)
        if kind == "CDS":
            attributes = _attributes(text)
            for parent in _values(attributes, ["Parent" if "Parent" in attributes else "ID"]):
                coding[parent].bases += int(end) - int(start) + 1
                coding[parent].add_names(attributes)
            if "Parent" not in attributes:
                features[_identifier(text)] = text
        elif kind in _PROTEIN_TYPES:
            proteins.append(_attributes(text))
        elif kind not in _NEVER_PARENTS:
            features[_identifier(text)] = text
    for attributes in proteins:
        for parent in coding.keys() & _values(attributes, ["Derives_from", "Parent"]):
            coding[parent].add_names(attributes)
    # TAIR gives each CDS its protein as a second parent.
    return {name: parts for name, parts in coding.items() if name and name in features}, features


def _match(name: str, coding: _Coding, features: dict[str, str], index: NameIndex[Prediction]) -> Hit:
    """Isoforms differ most at the N terminus, so a name that is not this protein's alone needs the right length too."""
    transcript = _attributes(features[name])
    coding.add_names(transcript)
    for own in _spellings(coding.own_names):
        if (found := index.find(own)) and found.route == Route.ID and len(found.items) == 1:
            return _hit(name, found.items)
    genes = [_attributes(features.get(parent, "")) for parent in transcript.get("Parent", ())]
    gene_names = (value for gene in genes for value in _values(gene, _OWN_NAMES + _SHARED_NAMES))
    for shared in _spellings(itertools.chain(coding.own_names, coding.shared_names, gene_names)):
        if (found := index.find(shared)) and (fitting := list(filter(coding.encodes, found.items))):
            return _hit(name, fitting)
    return Hit(name, Match.UNMATCHED)


def _spellings(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield name
        if (bare := _PREFIX.sub("", name)) != name:
            yield bare


def _hit(name: str, predictions: list[Prediction]) -> Hit:
    places = set(map(place, predictions))
    match = Match.AMBIGUOUS if len(places) > 1 else Match.MATCHED if any(places) else Match.UNSCORED
    return Hit(name, match, tuple(predictions))


def _with_term(text: str, term: str) -> str:
    if existing := _EXISTING_TERMS.search(text):
        if term in existing[2].split(","):
            return text
        return text[: existing.end()] + ("," if existing[2] else "") + term + text[existing.end() :]
    return text + ("" if text.endswith(";") else ";") + f"Ontology_term={term}"
