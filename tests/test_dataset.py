import gzip
import json

import pytest
from conftest import DATA, refusal, rows, run

from submito_tools.datasets.annotation import annotate
from submito_tools.io.fasta import Fasta
from submito_tools.io.uniprot import Entry, parse_location_comments

SEQUENCE = "MKVLAAGIVALLLAAGCSSHEEPRWQ"
SEEN = "{ECO:0000269|PubMed:1, ECO:0000269|Ref.2}"
# One made-up entry in each format: only its displayed isoform is in the inner membrane.
COMMENT = (
    f"SUBCELLULAR LOCATION: [Isoform Long]: Mitochondrion inner membrane {SEEN}; Multi-pass membrane protein "
    f"{{ECO:0000255}}. Note=Not in the Mitochondrion matrix. {SEEN}.; "
    f"SUBCELLULAR LOCATION: [Isoform 2]: Nucleus {SEEN}."
)
PRODUCTS = (
    "ALTERNATIVE PRODUCTS: Name=2; IsoId=P00001-2; Sequence=VSP_1; Name=Long; IsoId=P00001-1; Sequence=Displayed;"
)
FEATURE_CELLS = {
    "Entry Name": "TEST_YEAST",
    "Gene Names": "TST1 YAL001C",
    "Organism": "Saccharomyces cerevisiae (strain S288c) (Baker's yeast)",
    "Transit peptide": 'TRANSIT 1..4; /note="Mitochondrion"; /evidence="ECO:0000269|PubMed:1"',
    "Signal peptide": "SIGNAL P00001-2:1..9",
    "Transmembrane": 'TRANSMEM 6..12; /note="Helical"; /evidence="ECO:0000255"; TRANSMEM 15..20; /note="Beta stranded"',
    "Topological domain": 'TOPO_DOM 21..26; /note="Mitochondrial matrix"; TOPO_DOM ?..5; /note="Cytoplasmic"',
}
TSV = (
    "Entry\t{}\tSubcellular location [CC]\tAlternative products (isoforms)\t{}\tProtein existence\tFragment\t"
    + "\t".join([*FEATURE_CELLS, "Sequence\n"])
    + f"P00001\treviewed\t{{}}\t{PRODUCTS}\t{{}}\tEvidence at protein level\t\t"
    + "\t".join([*FEATURE_CELLS.values(), f"{SEQUENCE}\n"])
)
FLAT_FILE = f"""ID   TEST_YEAST              Reviewed;          26 AA.
AC   P00001;
DE   RecName: Full=Test;
GN   Name=TST1 {{ECO:0000305}}; OrderedLocusNames=YAL001C;
OS   Saccharomyces cerevisiae (strain S288c) (Baker's yeast).
OC   Eukaryota; Fungi.
CC   -!- SUBCELLULAR LOCATION: [Isoform Long]: Mitochondrion inner
CC       membrane {SEEN}; Multi-
CC       pass membrane protein. Note=Not in the Mitochondrion matrix.
CC   -!- SUBCELLULAR LOCATION: [Isoform 2]: Nucleus {SEEN}.
CC   -!- {PRODUCTS}
PE   1: Evidence at protein level;
FT   TRANSIT         1..4
FT                   /note="Mitochondrion"
FT                   /evidence="ECO:0000255,
FT                   ECO:0000269|PubMed:1"
FT   SIGNAL          P00001-2:1..9
FT   CHAIN           5..26
FT                   /note="Test"
FT   TOPO_DOM        ?..5
FT                   /note="Cytoplasmic"
FT   TRANSMEM        6..12
FT                   /note="Helical"
FT   TRANSMEM        15..20
FT                   /note="Beta stranded"
FT   TOPO_DOM        21..26
FT                   /note="Mitochondrial
FT                   matrix"
SQ   SEQUENCE   26 AA;  2700 MW;  0000000000000000 CRC64;
     {SEQUENCE}
//
"""
XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<uniprot xmlns="https://uniprot.org/uniprot"><entry dataset="Swiss-Prot"><accession>P00001</accession>
<name>TEST_YEAST</name><gene><name type="primary">TST1</name></gene>
<organism><name type="scientific">Saccharomyces cerevisiae (strain S288c)</name>
<lineage><taxon>Eukaryota</taxon><taxon>Fungi</taxon></lineage></organism>
<comment type="subcellular location"><molecule>Isoform Long</molecule><subcellularLocation>
<location evidence="2 1">Mitochondrion inner membrane</location><topology>Multi-pass membrane protein</topology>
</subcellularLocation><text>Not in the Mitochondrion matrix.</text></comment>
<comment type="subcellular location"><molecule>Isoform 2</molecule>
<subcellularLocation><location evidence="1">Nucleus</location></subcellularLocation></comment>
<comment type="alternative products"><isoform><name>Long</name><sequence type="displayed"/></isoform></comment>
<feature type="transit peptide" description="Mitochondrion" evidence="1">
<location><begin position="1"/><end position="4"/></location></feature>
<feature type="signal peptide">
<location sequence="P00001-2"><begin position="1"/><end position="9"/></location></feature>
<feature type="topological domain" description="Cytoplasmic">
<location><begin status="unknown"/><end position="5"/></location></feature>
<feature type="transmembrane region" description="Helical">
<location><begin position="6"/><end position="12"/></location></feature>
<feature type="transmembrane region" description="Beta stranded">
<location><begin position="15"/><end position="20"/></location></feature>
<feature type="topological domain" description="Mitochondrial matrix">
<location><begin position="21"/><end position="26"/></location></feature>
<proteinExistence type="evidence at protein level"/><evidence type="ECO:0000269" key="1"/>
<sequence length="26">{SEQUENCE}</sequence></entry></uniprot>"""


def json_comment(molecule, place):
    location = {"value": place, "evidences": [{"evidenceCode": "ECO:0000269"}]}
    statement = {"location": location, "topology": {"value": "Multi-pass membrane protein"}}
    return {"commentType": "SUBCELLULAR LOCATION", "molecule": molecule, "subcellularLocations": [statement]}


def json_feature(kind, start, end, note="", isoform=None):
    ends = [{"value": value, "modifier": "EXACT" if value else "UNKNOWN"} for value in (start, end)]
    return {"type": kind, "description": note, "location": {"start": ends[0], "end": ends[1], "sequence": isoform}}


JSON_ENTRY = {
    "entryType": "UniProtKB reviewed (Swiss-Prot)",
    "primaryAccession": "P00001",
    "uniProtkbId": "TEST_YEAST",
    "genes": [{"geneName": {"value": "TST1"}}],
    "features": [
        json_feature("Transit peptide", 1, 4, "Mitochondrion") | {"evidences": [{"evidenceCode": "ECO:0000269"}]},
        json_feature("Signal", 1, 9, isoform="P00001-2"),
        json_feature("Topological domain", None, 5, "Cytoplasmic"),
        json_feature("Transmembrane", 6, 12, "Helical"),
        json_feature("Transmembrane", 15, 20, "Beta stranded"),
        json_feature("Topological domain", 21, 26, "Mitochondrial matrix"),
    ],
    "organism": {"scientificName": "Saccharomyces cerevisiae (strain S288c)", "lineage": ["Eukaryota", "Fungi"]},
    "proteinExistence": "1: Evidence at protein level",
    "proteinDescription": {},
    "comments": [
        json_comment("Isoform Long", "Mitochondrion inner membrane"),
        json_comment("Isoform 2", "Nucleus"),
        {
            "commentType": "ALTERNATIVE PRODUCTS",
            "isoforms": [{"name": {"value": "Long"}, "isoformSequenceStatus": "Displayed"}],
        },
    ],
    "sequence": {"value": SEQUENCE},
}
DOWNLOADS = {
    "tsv": TSV.format("Reviewed", "Taxonomic lineage", COMMENT, "Eukaryota (domain), Fungi (kingdom)"),
    "older tsv": TSV.format("Status", "Taxonomic lineage (ALL)", COMMENT, "Eukaryota, Fungi"),
    "flat file": FLAT_FILE,
    "xml": XML,
    "json": json.dumps({"results": [JSON_ENTRY]}),
}


@pytest.fixture
def arguments(tmp_path):
    def arguments(text):
        (tmp_path / "download.dat").write_bytes(gzip.compress(text.encode()))
        return tmp_path / "download.dat", "--fasta", tmp_path / "out.fasta", "--labels", tmp_path / "out.tsv"

    return arguments


@pytest.mark.parametrize("form", DOWNLOADS)
def test_every_format_gives_the_same_label(arguments, tmp_path, form):
    assert "could not check" not in run("dataset", *arguments(DOWNLOADS[form])).stderr
    assert (tmp_path / "out.fasta").read_text() == f">P00001\n{SEQUENCE}\n"
    [row] = rows(tmp_path / "out.tsv")
    assert list(row.values()) == [
        *("P00001", "inner_membrane", "experimental", "fungi", "multi_pass", "", "download"),
        *("", "TST1", "Saccharomyces cerevisiae", ""),
        *("presequence", "experimental", "4", "experimental"),
        *("helix:6-12;strand:15-20", "inferred", "mitochondrial_matrix:21-26"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FLAT_FILE.replace("Test;", "Test;\nDE   Flags: Fragment;"), "1 fragment"),
        (XML.replace('length="26"', 'fragment="single"'), "1 fragment"),
        (FLAT_FILE.replace("PE   1", "PE   3"), "1 no evidence at protein level"),
        (DOWNLOADS["tsv"].replace("\treviewed", "\tunreviewed"), "1 not reviewed"),
        (FLAT_FILE.replace("Mitochondrion inner", "Nucleus. Mitochondrion inner"), "1 also located outside"),
        (XML[:-40], "not a complete UniProt download"),
        (DOWNLOADS["json"][:-9], "not a complete UniProt download"),
        (FLAT_FILE[:-3], "not a complete UniProt download"),
        ("Entry\tSequence\nP1\tMKV\n", "Subcellular location"),
        (f">a\n{SEQUENCE}\n", "is FASTA"),
    ],
    ids=range(10),
)
def test_refusals(arguments, tmp_path, text, cause):
    assert cause in refusal("dataset", *arguments(text))
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize(
    ("comment", "experimental", "any_evidence"),
    [
        (f"Mitochondrion matrix, mitochondrion nucleoid {SEEN}.", "matrix", "matrix"),
        ("Mitochondrion matrix {ECO:0000250}. Note=Seen. " + SEEN, None, "matrix"),
        (f"Mitochondrion {SEEN}. Mitochondrion matrix {{ECO:0000305}}.", "mitochondrion", "matrix"),
        (f"Mitochondrion inner membrane; Peripheral membrane protein {SEEN}; Matrix side.", None, "inner_membrane"),
        (f"Mitochondrion matrix {SEEN}. Mitochondrion outer membrane {SEEN}.", *["outer_membrane;matrix"] * 2),
        (f"[Isoform 2]: Mitochondrion matrix {SEEN}.", None, None),
        (f"Isoform 2: Mitochondrion matrix {SEEN}.", None, None),
        (f"Cytoplasm {SEEN}. Note=Mitochondrion matrix.", *["not_mitochondrial"] * 2),
    ],
)
def test_location_comments(comment, experimental, any_evidence):
    entry = Entry("P1", SEQUENCE, *parse_location_comments("SUBCELLULAR LOCATION: " + comment))
    found = [annotate(entry, experimental_only) for experimental_only in (True, False)]
    assert [known and ";".join(known.compartments) for known in found] == [experimental, any_evidence]


def test_filters_are_counted_and_the_longest_relative_stays(arguments, tmp_path):
    dismutase = next(p.sequence for p in Fasta(DATA / "queries.fasta") if "SODM" in p.id)
    others = [protein.sequence for protein in Fasta(DATA / "training.fasta")]
    entries = {
        "short": (f"Mitochondrion matrix {SEEN}.", dismutase[:-20].replace("L", "I")),
        "long": (f"Mitochondrion matrix {SEEN}.", dismutase),
        "twin": (f"Cytoplasm {SEEN}.", dismutase[24:]),
        "dual": (f"Mitochondrion matrix {SEEN}. Nucleus.", others[0]),
        "unplaced": (f"Mitochondrion {SEEN}.", others[10]),
        "suspect": (f"Nucleus {SEEN}. Note=Moves to mitochondria.", others[20]),
    }
    text = "Entry\tSubcellular location [CC]\tSequence\n" + "".join(f"{k}\t{c}\t{s}\n" for k, (c, s) in entries.items())
    summary = run("dataset", *arguments(text)).stderr
    assert [row["id"] for row in rows(tmp_path / "out.tsv")] == ["long", "twin"]
    assert summary.count("dropped 1: ") == 4
    run("dataset", *arguments(text), "--max-identity", 1, "--keep-dual", "--keep-unplaced", "--max-negatives", 0)
    assert [row["id"] for row in rows(tmp_path / "out.tsv")] == ["dual", "long", "short", "unplaced"]


def test_go_terms_count_only_as_any_evidence(arguments, tmp_path):
    download = arguments((DATA / "uniprot.tsv").read_text())
    assert "no experimental location" in refusal("dataset", *download)
    run("dataset", *download, "--evidence", "any", "--max-identity", 1)
    labels, expected = (
        {r["id"]: r["compartment"] for r in rows(p)} for p in (tmp_path / "out.tsv", DATA / "training.tsv")
    )
    assert labels == expected
