import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.errors import SubmitoError
from submito_tools.io.folds import Placement, read_folds
from submito_tools.io.ids import join
from submito_tools.io.labels import read_labels
from submito_tools.io.predictions import Prediction, read_predictions, write_tsv

CLEAN = "id\tcompartment\n0012\tinner_membrane\nNA\tintermembrane_space\n1e5\tmatrix\n"
EXPECTED = {"0012": ("inner_membrane",), "NA": ("intermembrane_space",), "1e5": ("matrix",)}


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (tmp_path / "table").write_bytes(text.encode())
        return tmp_path / "table"

    return saved


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN,
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ", "),
        CLEAN.replace("\t", ";").replace("\n", ";;\r\n"),
        "\ufeffMy proteins, 2nd try\n\n" + CLEAN + "\t\n\n",
        '"' + CLEAN.replace("\t", '","').replace("\n", '"\n"')[:-1],
        CLEAN.replace("id\tcompartment", "Entry\tCompartment "),
        "ID\tlabel\n0012\tInner Membrane\nNA\tIMS\n1e5\tMitochondrion matrix\n",
        "id\tcompartment\n0012\tMIM\nNA\tGO:0005758\n1e5\tSL-0170\n",
    ],
)
def test_label_tables_as_people_save_them(saved, variant):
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
        ('id,compartment\n"a,matrix\nb,matrix\n', "quoted"),
        ("a\tmatrix\n", "no header"),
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


def test_a_cluster_in_two_folds_is_refused(saved):
    with pytest.raises(SubmitoError, match="leak"):
        read_folds(saved("id\tcluster\tfold\na\t0\t0\nb\t0\t1\n"))


@given(st.text("=+-@\"'aé,;|0", min_size=1, max_size=6), st.integers(0, 10_000))
def test_ids_survive_the_table_and_never_become_formulas(saved, identifier, ten_thousandths):
    p = ten_thousandths / 10_000
    prediction = Prediction(identifier, 7, "matrix", p, p, (0.0, 0.0, 0.0, p), ("short",), "default:0")
    text = io.StringIO()
    write_tsv(text, [prediction])
    assert text.getvalue().splitlines()[1][0] not in '=+-@"'
    assert list(read_predictions(saved(text.getvalue()))) == [prediction]
