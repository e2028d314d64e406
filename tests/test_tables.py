import io
import json
from pathlib import Path

import pytest
from conftest import call
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.errors import SubmitoError
from submito_tools.io.folds import Placement, read_folds
from submito_tools.io.ids import join
from submito_tools.io.labels import read_labels
from submito_tools.io.predictions import read_predictions, write_tsv
from submito_tools.records import Prediction

CLEAN = "id\tcompartment\n0012\tinner_membrane\nNA\tintermembrane_space\n1e5\tmatrix\n"
EXPECTED = {"0012": ("inner_membrane",), "NA": ("intermembrane_space",), "1e5": ("matrix",)}


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (tmp_path / "table").write_bytes(text.encode())
        return tmp_path / "table"

    return saved


@pytest.mark.parametrize(
    "variant", [CLEAN, CLEAN.replace("id\tcompartment", "Protein ID\tLabel").replace("1e5", "1e5\u200b")]
)
def test_ids_are_text(saved, variant):
    assert {name: label.compartments for name, label in read_labels([saved(variant)]).items()} == EXPECTED


def test_several_compartments_and_an_empty_middle_cell(saved):
    label = read_labels([saved("id\tnote\tcompartment\na\t\tMatrix; MIM\n")])["a"]
    assert (label.compartments, label.single, label.columns["note"]) == (("inner_membrane", "matrix"), None, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "x\tnucleus\n", "line 5: unknown label 'nucleus'"),
        (CLEAN + "x\t\n", "unknown label"),
        (CLEAN + "NA\tmatrix\n", "'NA' is labelled more than once"),
        (CLEAN + "x\tmatrix;not_mitochondrial\n", "contradicts"),
        ("id;compartment\na;matrix;inner_membrane\n", "3 cells under 2 headings"),
        ("id,compartment,ID\n", "'id' appears twice"),
        ("id\tcompartment\n", "no labels"),
    ],
)
def test_bad_label_tables(saved, text, cause):
    with pytest.raises(SubmitoError, match=cause):
        read_labels([saved(text)])


def test_accessions_join_in_both_directions():
    assert join(["sp|P1|A_HUMAN", "P2"], "x", {"tr|P2|B": 2, "P1": 1}, "y") == {0: 1, 1: 2}


@pytest.mark.parametrize(
    ("ids", "table", "cause"),
    [
        (["sp|P1|A", "tr|P1|B"], {"P1": 1}, "ambiguous"),
        (["a", "a"], {"a": 1}, "unique.*'a'"),
        (["a"], {"a": 1, "b": 2}, "match nothing.*'b'"),
        (["a", "b"], {"a": 1}, "missing.*'b'"),
    ],
)
def test_joins_never_shrink_silently(ids, table, cause):
    with pytest.raises(SubmitoError, match=cause):
        join(ids, "x", table, "y")


def test_folds_saved_by_a_data_frame(saved):
    folds = read_folds(saved("id,cluster,fold,excluded_from\na,0,1.0,\nb,,,0;1\n"))
    assert folds == {"a": Placement("0", 1), "b": Placement("", None, frozenset({0, 1}))}


@pytest.mark.parametrize("length", ["1,234", "1.234", "1,000", "-5"])
def test_a_length_with_a_thousands_separator_is_not_guessed(saved, length):
    with pytest.raises(SubmitoError, match=r"line 2: .* is not a plain whole number"):
        list(read_predictions(saved(f"id\tlength\tcompartment\na\t{length}\tmatrix\n")))


def test_another_predictors_table_gives_valid_gff3_and_json(workspace):
    Path("calls").write_text("id,compartment,flags\nO82067,matrix,a=b c\n")
    assert "needs --fasta" in call("merge calls --format gff3 -o out", status=2)
    call("merge calls --fasta fasta --subset --format gff3 -o out")
    cells = Path("out").read_text().splitlines()[1].split("\t")
    assert cells[3:6] == ["1", "72", "."] and cells[8].endswith(";flags=a%3Db%20c")
    call("merge calls --fasta fasta --subset --format json -o out")
    assert json.loads(Path("out").read_text(), parse_constant=pytest.fail)[0]["prediction"]["score"] is None


def test_a_cluster_in_two_folds_is_refused(saved):
    with pytest.raises(SubmitoError, match="leak"):
        read_folds(saved("id\tcluster\tfold\na\t0\t0\nb\t0\t1\n"))


@given(st.text("=+-@\"'aé,;|0", min_size=1, max_size=6), st.integers(0, 10_000))
def test_ids_survive_the_table_and_never_become_formulas(saved, identifier, ten_thousandths):
    p = ten_thousandths / 10_000
    prediction = Prediction(identifier, 7, "matrix", p, p, (0.0, 0.0, 0.0, p), ("short",), "default:0", confidence=p)
    text = io.StringIO()
    write_tsv(text, [prediction])
    assert text.getvalue().splitlines()[1][0] not in '=+-@"'
    assert list(read_predictions(saved(text.getvalue()))) == [prediction]
