"""mito-annotate on tables. They are invented, in the layouts of the programs that they are named after."""

import csv
import gzip
import io
import math
from pathlib import Path

import pandas as pd
import pytest
from conftest import call, refusal, rows, run
from hypothesis import given
from hypothesis import strategies as st

from submito_tools import api
from submito_tools.annotate.hits import ADDED_COLUMNS
from submito_tools.io.predictions import write_tsv
from submito_tools.records import Prediction

OTHER = "not_mitochondrial"
PROTEOME = [
    Prediction("sp|O75390|CISY_HUMAN", 466, "matrix", 0.95, 0.99, gene="CS"),
    Prediction("sp|P07954|FUMH_HUMAN", 510, "matrix", 0.9, 0.98, gene="FH"),
    Prediction("sp|P07954-2|FUMH_HUMAN", 467, OTHER, 0.9, 0.1, gene="FH"),
    Prediction("sp|P21796|VDAC1_HUMAN", 283, "outer_membrane", 0.9, 0.9, gene="VDAC1"),
    Prediction("sp|P02768|ALBU_HUMAN", 609, OTHER, 0.99, 0.01, gene="ALB"),
    Prediction("sp|P04040|CATA_HUMAN", 527, OTHER, 0.9, 0.1, gene="CAT"),
    Prediction("sp|P04618|REV_HV1H2", 116, OTHER, 0.9, 0.1, gene="rev"),
    Prediction("ENSP00000000001.4", 200, "inner_membrane", 0.9, 0.9, gene="NKX2"),
    Prediction("0012", 90, "matrix", 0.9, 0.9),
    Prediction("=evil,id", 90, "matrix", 0.9, 0.9, gene="EVIL"),
    Prediction("blank", 0, flags=("empty",)),
]


def save_predictions(predictions):
    with Path("predictions").open("w") as stream:
        write_tsv(stream, predictions)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_predictions(PROTEOME)


def annotated(text, options=""):
    Path("hits").write_bytes(text if isinstance(text, bytes) else text.encode())
    call(f"annotate hits --predictions predictions -o out {options}")
    return Path("out").read_text()


def calls(text, delimiter="\t", options=""):
    """Each row's match and compartment, having checked that every line starts as it did."""
    result = annotated(text, options)
    assert all(new.startswith(old) for old, new in zip(text.splitlines(), result.splitlines(), strict=True))
    return [(row["match"], row["compartment"]) for row in csv.DictReader(io.StringIO(result), delimiter=delimiter)]


@pytest.mark.parametrize(
    ("name", "match", "compartment"),
    [
        ("sp|O75390|CISY_HUMAN", "matched", "matrix"),
        (">sp|O75390|CISY_HUMAN Citrate synthase", "matched", "matrix"),
        ("O75390", "matched", "matrix"),
        ("CISY_HUMAN", "matched", "matrix"),
        (" Cs ", "matched", "matrix"),
        ("P07954", "matched", "matrix"),
        ("P07954-2", "matched", OTHER),
        ("O75390-3", "other_isoform", "matrix"),
        ("ENSP00000000001", "matched", "inner_membrane"),
        ("ENSP00000000001.2", "other_isoform", "inner_membrane"),
        ("NKX2-1", "unmatched", ""),
        ("0012", "matched", "matrix"),
        ("12", "unmatched", ""),
        ("FH", "ambiguous", "matrix"),
        ("CAT;VDAC1", "ambiguous", "outer_membrane"),
        ("Q99999;CS", "matched", "matrix"),
        ("blank", "unscored", ""),
        ("REV_HV1H2", "matched", OTHER),
        ("REV__O75390", "decoy", ""),
        ("rev_sp|O75390|CISY_HUMAN", "decoy", ""),
        ("O75390;REV__P04040", "matched", "matrix"),
        ("P02768;CON__P02768-1", "contaminant", ""),
        ("sp|Cont_P02769|ALBU_BOVIN", "contaminant", ""),
    ],
)
def test_names(name, match, compartment):
    assert calls(f"Hits\nVDAC1\n{name}\n")[1] == (match, compartment)


def test_several_proteins_say_whether_any_is_mitochondrial_and_whether_they_disagree():
    table = rows(annotated("gene\nFH\nALB;CAT\nCS;0012\nCS;VDAC1\nnothing\n"))
    answers = [(row["any_mitochondrial"], row["calls_disagree"]) for row in table]
    assert answers == [("yes", "yes"), ("no", "no"), ("yes", "no"), ("yes", "yes"), ("", "")]
    assert table[0]["matched_ids"] == "sp|P07954|FUMH_HUMAN;sp|P07954-2|FUMH_HUMAN"


def test_a_list_without_a_header_gains_one_and_keeps_its_first_name():
    table = rows(annotated("UNKNOWN1\nCS;FH\n\nALB\n"))
    assert [(row["id"], row["match"]) for row in table] == [
        ("UNKNOWN1", "unmatched"),
        ("CS;FH", "ambiguous"),
        ("ALB", "matched"),
    ]


MAXQUANT = """\
Protein IDs\tMajority protein IDs\tGene names\tFasta headers\tScore\tReverse\tPotential contaminant\tid
O75390;P04040\tO75390\tCS\t"5' end\t1.50E+02\t\t\t0012
P02768\tP02768\tALB\tAlbumin\t323.31\t\t+\t1
REV__P21796\tREV__P21796\t\t\t-2\t+\t\t2
CON__P00761\tCON__P00761\tCAT\t\tNaN\t\t\t3
"""


@pytest.mark.parametrize("options", ["", "--column gene_names", "--column 2"])
def test_maxquant(options):
    table = rows(annotated(MAXQUANT, options))
    assert [row["match"] for row in table] == ["matched", "contaminant", "decoy", "contaminant"]
    assert [row["compartment"] for row in table] == ["matrix", "", "", ""]
    first = table[0]
    assert (first["Fasta headers"], first["Score"], first["id"]) == ("\"5' end", "1.50E+02", "0012")
    assert first["mito_score"] == "0.9500"


def test_diann():
    text = "Protein.Group\tProtein.Names\tGenes\tD:\\a.raw\n"
    text += "P21796\tVDAC1_HUMAN\tVDAC1\t1e5\ncRAP-P02769\tALBU_BOVIN\tALB\t\n"
    assert calls(text) == calls(text, options="--column Genes") == [("matched", "outer_membrane"), ("contaminant", "")]


def test_fragpipe_with_its_spare_tab_and_its_groups_in_two_columns():
    text = (
        "Protein\tProtein ID\tGene\tIndistinguishable Proteins\n"
        "sp|P04040|CATA_HUMAN\tP04040\tCAT\tsp|P02768|ALBU_HUMAN, sp|O75390|CISY_HUMAN\t\n"
        "contam_sp|P02768|ALBU_HUMAN\tP02768\tALB\t\t\n"
    )
    assert calls(text) == calls(text, options="--column protein_id") == [("ambiguous", "matrix"), ("contaminant", "")]


def test_perseus_gets_a_type_for_each_added_column():
    text = (
        "LFQ 1\tReverse\tMajority protein IDs\n#!{Type}E\tC\tT\n#!{C:Group}bait\t\t\n23.1\t\tO75390\nNaN\t+\tP04040\n"
    )
    types, group, first, second = rows(annotated(text))
    assert [types[name] for name in ("LFQ 1", "compartment", "score", "matched_ids")] == ["#!{Type}E", "C", "N", "T"]
    assert [group[name] for name in ADDED_COLUMNS] == [""] * len(ADDED_COLUMNS)
    assert (first["compartment"], second["match"]) == ("matrix", "decoy")


def test_an_unknown_layout_is_read_by_its_content():
    text = '"fold, log2",bait,prey\n"1,5",BirA,"CS"\n2,BirA,EVIL\n3,CAT,ALB\n4\n'
    assert calls(text, ",") == [("matched", "matrix"), ("matched", "matrix"), ("matched", OTHER), ("unmatched", "")]
    assert ',"\'=evil,id",' in Path("out").read_text()


def test_titles_and_comments_stay_as_they_are():
    lines = annotated("# made by us\nTable S1,\nprey,ratio\nCS,2\n,\n# the end\n").splitlines()
    assert [*lines[:2], *lines[4:]] == ["# made by us", "Table S1,", ",", "# the end"]
    assert lines[2].startswith("prey,ratio,match,")
    assert lines[3].startswith("CS,2,matched,")


def test_decimal_commas_are_answered_with_decimal_commas():
    assert calls('Gen;Wert\nCS;1,5\n"ALB;CAT";0,25\n', ";") == [("matched", "matrix"), ("matched", OTHER)]
    assert ";0,9500;0,9900;" in Path("out").read_text()


def test_r_row_names_keep_their_missing_heading():
    header, row = (line.split("\t") for line in annotated('"logFC"\t"p"\n"CS"\t2\t0.01\n').splitlines())
    assert dict(zip(header, row[1:], strict=True))["compartment"] == "matrix"


def test_compressed_and_windows_files_give_the_clean_result():
    clean = annotated(MAXQUANT)
    assert annotated(gzip.compress(MAXQUANT.encode())) == clean
    assert annotated("\ufeff" + MAXQUANT.replace("\n", "\r\n").rstrip("\r\n")) == clean


def test_annotating_twice_keeps_the_headings_apart():
    headings = annotated(annotated(MAXQUANT)).partition("\n")[0].lower().split("\t")
    assert len(set(headings)) == len(headings)


CELL = st.text('ab01 ,;."=é\n', max_size=6)


@given(st.lists(st.tuples(CELL, st.sampled_from(["CS", "ALB;FH", "x", ""]), CELL), max_size=8), st.sampled_from("\t,"))
def test_every_cell_comes_back_in_its_place(body, delimiter):
    table = [("note", "Genes", "other"), ("0012", "VDAC1", "1e5"), *(row for row in body if row[1])]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(table)
    result = list(csv.reader(io.StringIO(annotated(text.getvalue())), delimiter=delimiter))
    assert [tuple(row[:3]) for row in result] == table
    assert {len(row) for row in result} == {3 + len(ADDED_COLUMNS)}


def test_enrichment_counts_each_gene_once():
    places = ["matrix"] * 4 + [OTHER] * 16
    save_predictions(
        Prediction(f"g{gene}.t{form}", 99, place, gene=f"G{gene}")
        for gene, place in enumerate(places)
        for form in range(1 + 2 * (place == "matrix"))
    )
    Path("hits").write_text("G0\nG0\ng0.t1\nG1\nG2\nG9;G3\nCON__G3\nnone\n")
    done = run("annotate", "hits", "--predictions", "predictions", "--enrichment", "enrichment")
    found = {row["compartment"]: row for row in rows(Path("enrichment"))}
    matrix = found["matrix"]
    assert [matrix[name] for name in ("hits", "all_hits", "proteome", "all_proteome")] == ["3", "4", "4", "20"]
    assert float(matrix["fold"]) == 3.75
    assert float(matrix["p_value"]) == pytest.approx((4 * 16 + 1) / math.comb(20, 4), rel=0.01)
    assert (found["mitochondrion"]["hits"], found["outer_membrane"]["fold"]) == ("3", "")
    assert "8 rows, by column 1: 5 matched, 1 ambiguous, 1 unmatched, 1 contaminant" in done.stderr
    assert "3.8-fold, p = 0.013" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("gene\nYAL001C\n", "", "nothing in column 'gene' matches the predictions ('YAL001C')"),
        ("gene\tratio\nCS\t2\n", "--column ratio", "nothing in column 'ratio'"),
        ("gene\tratio\nCS\t2\n", "--column prey", "no column 'prey'; it has 'gene', 'ratio'"),
        ("gene\tratio\n", "", "has a header but no rows"),
        ("\n", "", "is empty"),
        ('gene,note\nCS,"open\nFH,x\n', "", "line 2: badly quoted"),
        (">CS\nMALLTAAARLL\n", "", "is FASTA"),
    ],
)
def test_refusals(text, options, cause):
    Path("hits").write_text(text)
    assert cause in call(f"annotate hits --predictions predictions -o out {options}", status=1)
    assert not Path("out").exists()


def test_a_pipe_is_read_and_the_input_is_never_overwritten():
    assert rows(run("annotate", "-", "--predictions", "predictions", input="CS\n").stdout)[0]["compartment"] == "matrix"
    Path("hits").write_text("CS\n")
    assert "overwrite" in refusal("annotate", "hits", "--predictions", "predictions", "-o", "hits", status=2)


def test_workbooks_and_excels_unicode_text_keep_their_cells():
    clean = "Genes\tnote\nCS\t0012\nALB\tµM\n"
    pd.read_csv(io.StringIO(clean), sep="\t", dtype=str).to_excel("book.xlsx", index=False)
    assert annotated(Path("book.xlsx").read_bytes()) == annotated(clean.encode("utf-16")) == annotated(clean)
    assert "name it .tsv" in call("annotate book.xlsx --predictions predictions -o out.xlsx", status=2)


def test_the_api_takes_files_frames_and_lists():
    command_line = rows(annotated(MAXQUANT))
    from_file = api.annotate("hits", "predictions")
    assert list(from_file.columns) == list(command_line[0])
    assert list(from_file["match"]) == [row["match"] for row in command_line]
    assert (from_file["id"][0], from_file["p_mitochondrial"][0]) == ("0012", 0.99)

    predictions = pd.read_csv("predictions", sep="\t", dtype={"id": str})
    frame = pd.DataFrame({"ratio": [2.5, None, 1]}, index=["CS", "ALB", "CS"])
    result = api.annotate(frame, predictions)
    assert result[["ratio"]].equals(frame)
    assert list(result.compartment) == ["matrix", OTHER, "matrix"]
    assert list(api.annotate(["FH", "none"], predictions).any_mitochondrial) == ["yes", ""]
    assert list(api.enrichment(frame, predictions).hits) == [1, 0, 0, 0, 1]
