"""mito-annotate on GFF3. The annotations are invented, in the layouts of the databases that they are named after."""

import re
from pathlib import Path

import pytest
from conftest import call
from test_annotate import OTHER, annotated, save_predictions

from submito_tools import api
from submito_tools.records import Prediction

MATRIX, MITOCHONDRION = "GO:0005759", "GO:0005739"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def gff(*features):
    """Each feature is a type, a length in bases and the attributes."""
    lines = (
        f"chr1\ttest\t{kind}\t1\t{bases}\t.\t+\t{0 if kind == 'CDS' else '.'}\t{text}\n"
        for kind, bases, text in features
    )
    return "##gff-version 3\n" + "".join(lines)


def matrix(identifier, length=99, gene=""):
    return Prediction(identifier, length, "matrix", 0.95, 0.99, gene=gene)


def terms(text, *predictions):
    """The term that each ID gained, having checked that nothing else changed."""
    save_predictions(predictions)
    result = annotated(text)
    assert re.sub(r";Ontology_term=GO:\d+$", "", result, flags=re.MULTILINE) == text
    return dict(re.findall(r"ID=([^;]+).*;Ontology_term=(GO:\d+)$", result, flags=re.MULTILINE))


ENSEMBL = gff(
    ("gene", 900, "ID=gene:ENSG01;Name=FH;description=fumarase [Source:HGNC Symbol%3BAcc:HGNC:1];gene_id=ENSG01"),
    ("mRNA", 900, "ID=transcript:ENST01;Parent=gene:ENSG01;Name=FH-201;transcript_id=ENST01;version=2"),
    ("exon", 900, "Parent=transcript:ENST01;Name=ENSE01"),
    ("CDS", 100, "ID=CDS:ENSP01;Parent=transcript:ENST01;protein_id=ENSP01"),
    ("CDS", 200, "ID=CDS:ENSP01;Parent=transcript:ENST01;protein_id=ENSP01"),
    ("mRNA", 900, "ID=transcript:ENST02;Parent=gene:ENSG01;Name=FH-202;transcript_id=ENST02"),
    ("CDS", 210, "ID=CDS:ENSP02;Parent=transcript:ENST02;protein_id=ENSP02"),
    ("lnc_RNA", 900, "ID=transcript:ENST03;Parent=gene:ENSG01;Name=FH-203"),
)


@pytest.mark.parametrize(
    "predictions",
    [
        [matrix("ENSP01.3", gene="FH"), Prediction("ENSP02.1", 69, OTHER, 0.9, 0.1, gene="FH")],
        [matrix("transcript:ENST01")],
        [matrix("ENST01.2")],
        [matrix("sp|P07954|FUMH_HUMAN", gene="FH")],
    ],
)
def test_ensembl_isoforms_do_not_borrow_each_others_calls(predictions):
    assert terms(ENSEMBL, *predictions) == {"transcript:ENST01": MATRIX}


def test_ncbi_with_an_organelle_gene_that_has_no_mrna():
    text = gff(
        ("gene", 900, "ID=gene-CS;Dbxref=GeneID:1;Name=CS;gene=CS"),
        ("mRNA", 900, "ID=rna-NM_01.3;Parent=gene-CS;Name=NM_01.3;gene=CS;transcript_id=NM_01.3"),
        ("CDS", 300, "ID=cds-NP_01.2;Parent=rna-NM_01.3;Dbxref=GeneID:1,GenBank:NP_01.2;protein_id=NP_01.2"),
        ("gene", 300, "ID=gene-COX1;Name=COX1"),
        ("CDS", 300, "ID=cds-YP_02.1;Parent=gene-COX1;protein_id=YP_02.1"),
    )
    inner = Prediction("YP_02.1", 99, "inner_membrane", 0.9, 0.9)
    assert terms(text, matrix("NP_01.2"), inner) == {"rna-NM_01.3": MATRIX, "gene-COX1": "GO:0005743"}


@pytest.mark.parametrize("identifier", ["YNR001C", "sp|P00890|CISY1_YEAST"])
def test_sgd_with_a_shared_cds_before_its_transcripts_and_sequence_at_the_end(identifier):
    text = gff(
        ("gene", 300, "ID=YNR001C;Name=YNR001C;gene=CIT1;Ontology_term=GO:0004108,SO:0000704;dbxref=SGD:S01"),
        ("CDS", 300, "Parent=YNR001C_id001,YNR001C_id002;Name=YNR001C_CDS;protein_id=UniProtKB:P00890"),
        ("mRNA", 400, "ID=YNR001C_id001;Name=YNR001C_id001;Parent=YNR001C"),
        ("mRNA", 500, "ID=YNR001C_id002;Name=YNR001C_id002;Parent=YNR001C"),
    )
    found = terms(text + "###\n##FASTA\n>chr1\nACGT\n", matrix(identifier))
    assert found == {"YNR001C_id001": MATRIX, "YNR001C_id002": MATRIX}


def test_a_protein_line_names_its_transcript():
    text = gff(
        ("mRNA", 400, "ID=FBtr01"),
        ("CDS", 300, "Parent=FBtr01,FBpp01"),
        ("protein", 300, "ID=FBpp01;Derives_from=FBtr01"),
    )
    assert terms(text, matrix("FBpp01")) == {"FBtr01": MATRIX}


ONE = gff(("mRNA", 400, "ID=g1%2Ct1"), ("CDS", 300, "Parent=g1%2Ct1"))


@pytest.mark.parametrize(
    ("compartment", "p_mitochondrial", "flags", "candidates", "term"),
    [
        ("matrix", 0.99, (), ("matrix",), MATRIX),
        ("matrix", 0.99, ("uncertain",), ("matrix", "inner_membrane"), MITOCHONDRION),
        ("matrix", 0.85, ("uncertain",), ("matrix", OTHER), None),
        ("matrix", 0.6, ("uncertain",), ("matrix", "inner_membrane"), None),
        # As release 0.2.0 wrote them, with a flag that ignores the screen.
        ("matrix", 0.27, (), (), None),
        ("matrix", 0.95, ("uncertain",), (), MITOCHONDRION),
        ("matrix", 0.85, ("below_threshold",), (), None),
        ("matrix", float("nan"), (), (), MATRIX),
        ("mitochondrion", 0.99, (), (), MITOCHONDRION),
        (OTHER, 0.1, ("uncertain",), (OTHER, "matrix"), None),
        ("", float("nan"), ("empty",), (), None),
    ],
)
def test_a_term_says_only_what_is_sure(compartment, p_mitochondrial, flags, candidates, term):
    prediction = Prediction("g1,t1", 99, compartment, 0.9, p_mitochondrial, flags=flags, candidates=candidates)
    assert terms(ONE, prediction).get("g1%2Ct1") == term


def test_proteins_that_disagree_give_only_what_they_share():
    inner = Prediction("b", 99, "inner_membrane", 0.9, 0.9, gene="FH")
    assert terms(ENSEMBL, matrix("a", gene="FH"), inner) == {"transcript:ENST01": MITOCHONDRION}
    assert terms(ENSEMBL, matrix("a", gene="FH"), Prediction("b", 99, OTHER, gene="FH")) == {}


def test_existing_terms_are_kept_and_a_second_run_adds_nothing():
    save_predictions([matrix("a"), matrix("b")])
    text = gff(
        ("mRNA", 400, "ID=a;Ontology_term=GO:0004108;Note=x"),
        ("CDS", 300, "Parent=a"),
        ("CDS", 300, "ID=b;"),
    )
    once = annotated(text)
    assert f"ID=a;Ontology_term=GO:0004108,{MATRIX};Note=x\n" in once
    assert f"ID=b;Ontology_term={MATRIX}\n" in once
    assert annotated(once) == once
    Path("genome").write_text(text)
    api.annotate_genome("genome", "predictions", "from_python")
    assert Path("from_python").read_text() == once


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENSEMBL, "no transcript matches the predictions"),
        (gff(("gene", 9, "ID=a")), "no coding transcripts"),
        (ONE + "chr1\ttest\tCDS\t1", "line 4: is not a GFF3 line"),
        ('chr1\ttest\tCDS\t1\t9\t.\t+\t0\tgene_id "a"; transcript_id "a";\n', "this is GTF"),
    ],
)
def test_refusals(text, cause):
    save_predictions([matrix("a")])
    Path("genome").write_text(text)
    assert cause in call("annotate genome --predictions predictions -o out", status=1)
    assert not Path("out").exists()
