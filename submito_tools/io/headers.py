"""What a FASTA header says about its protein, in the styles of the main databases."""

import re
from typing import NamedTuple

from submito_tools.io.ids import GENCODE_ID, accession, is_decoy

_UNIPROT_FIELD = re.compile(r"(?:^| )(OS|OX|GN|PE|SV)=")
_ENSEMBL_FIELD = re.compile(r"(?:^| )(gene|transcript|gene_biotype|transcript_biotype|gene_symbol|description):")
# A value may hold brackets of its own: [protein=superoxide dismutase [Mn]].
_NCBI_FIELD = re.compile(r"\[(\w+)=((?:[^\[\]]|\[[^\[\]]*\])*)\]")
_NCBI_ORGANISM = re.compile(r"\[((?:[A-Z]|\[[A-Z]\w+\])[\w.]* [^\[\]]+)\]$")
_SGD = re.compile(r"(\S+) SGDID:\w+,")
_NO_SYMBOL = ("no symbol available", "no_symbol_available")


class Header(NamedTuple):
    """A protein's names. Each is empty if the header does not give it."""

    accession: str = ""
    gene: str = ""
    product: str = ""
    organism: str = ""


def parse_header(identifier: str, description: str = "") -> Header:
    """Read a header's first word and its remainder. A description in no known style is taken as the product."""
    if is_decoy(identifier):
        # Its description is that of the protein which was reversed.
        return Header(identifier)
    if gencode := GENCODE_ID.fullmatch(identifier):
        return Header(gencode[1], gencode[2], description)
    # No real header is this long, and the patterns' cost grows faster than the text.
    text = description[:5000].strip()
    styles = (_tair, _veupathdb, _sgd, _uniprot, _ensembl, _ncbi_fields, _ncbi_title)
    header = next(filter(None, (style(text) for style in styles)), Header(product=text))
    return header._replace(accession=header.accession or accession(identifier))


def uniprot_description(names: Header) -> str:
    """A description that `parse_header` reads back, for records whose names come from columns or annotations."""
    fields = [f"{key}={value}" for key, value in (("OS", names.organism), ("GN", names.gene)) if value]
    return " ".join(" ".join([names.product, *fields]).split())


def _fields(marker: re.Pattern[str], text: str) -> tuple[str, dict[str, str]]:
    """The text before the first marker, and the text after each."""
    lead, *rest = marker.split(text)
    return lead.strip(), {key: value.strip() for key, value in zip(rest[::2], rest[1::2], strict=True)}


def _uniprot(text: str) -> Header | None:
    """`Citrate synthase OS=Homo sapiens OX=9606 GN=CS PE=1`"""
    product, fields = _fields(_UNIPROT_FIELD, text)
    return Header("", fields.get("GN", ""), product, fields.get("OS", "")) if fields else None


def _ensembl(text: str) -> Header | None:
    """`pep chromosome:GRCh38:... gene:ENSG... gene_symbol:CS description:citrate synthase [Source:HGNC Symbol;...]`"""
    _, fields = _fields(_ENSEMBL_FIELD, text)
    if "gene" not in fields or "transcript" not in fields:
        return None
    return Header("", fields.get("gene_symbol", ""), fields.get("description", "").partition(" [Source:")[0])


def _ncbi_fields(text: str) -> Header | None:
    """`CS [organism=Homo sapiens] [GeneID=1431]`, or `[gene=CS] [protein=citrate synthase] [protein_id=NP_004068.2]`"""
    fields = dict(_NCBI_FIELD.findall(text))
    if not fields:
        return None
    lead = _NCBI_FIELD.sub("", text).strip()
    gene, product = (lead, "") if "GeneID" in fields and " " not in lead else ("", lead)
    return Header(
        fields.get("protein_id", ""),
        fields.get("gene", gene),
        fields.get("protein", product),
        fields.get("organism", ""),
    )


def _ncbi_title(text: str) -> Header | None:
    """`citrate synthase, mitochondrial precursor [Homo sapiens]`"""
    organism = _NCBI_ORGANISM.search(text)
    return Header("", "", text[: organism.start()].strip(), organism[1]) if organism else None


def _veupathdb(text: str) -> Header | None:
    """`| gene=PF3D7_1022500 | organism=Plasmodium_falciparum_3D7 | gene_product=citrate synthase | length=562`"""
    fields = {key: value for key, _, value in (part.strip().partition("=") for part in text.split("|"))}
    product = fields.get("gene_product", fields.get("product"))
    if product is None or "organism" not in fields:
        return None
    return Header("", fields.get("gene", ""), product, fields["organism"].replace("_", " "))


def _tair(text: str) -> Header | None:
    """`| Symbols: ATCS, CSY4 | Citrate synthase family protein | chr2:18316673-18320524 FORWARD LENGTH=474`"""
    if not text.startswith("| Symbols:"):
        return None
    symbols, product, *_ = (part.strip() for part in f"{text.removeprefix('| Symbols:')}|".split("|"))
    return Header("", "" if symbols in _NO_SYMBOL else symbols.partition(",")[0], product, "Arabidopsis thaliana")


def _sgd(text: str) -> Header | None:
    """`CIT1 SGDID:S000005284, Chr XIV from 631061-629622, Verified ORF, "Mitochondrial citrate synthase; ..."`"""
    named = _SGD.match(text)
    if not named:
        return None
    return Header("", named[1], text.partition('"')[2].rstrip('"').partition(";")[0], "Saccharomyces cerevisiae")
