"""What holds for any content: writers against readers, and metrics against other implementations."""

import io
import json
from urllib.parse import unquote

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats.contingency import association
from sklearn.metrics import accuracy_score, precision_score, recall_score

from submito_tools import confusion
from submito_tools.io.arrays import ArraySet, concatenate, read_arrays, write_arrays
from submito_tools.io.fasta import make_protein
from submito_tools.io.files import text_output
from submito_tools.io.folds import Placement, read_folds, write_folds
from submito_tools.io.metrics import Metric, read_metrics, write_metrics
from submito_tools.io.predictions import write_gff3, write_json
from submito_tools.io.pssm import read_pssm
from submito_tools.records import AMINO_ACIDS, COMPARTMENTS, NOT_MITOCHONDRIAL, Prediction

IDS = st.text("aN0é=+-@\"',;|%#>~\\", min_size=1, max_size=6) | st.sampled_from(["NA", "nan", "id", "0012"])
FOUR_DECIMALS = st.integers(-10_000, 10_000).map(lambda number: number / 10_000)
PROTEINS = st.builds(make_protein, IDS, st.text(AMINO_ACIDS + "X*", max_size=30))


def round_trip(folder, write, read, content):
    with text_output(folder / "table") as stream:
        write(stream, content)
    return read(folder / "table")


@given(st.dictionaries(IDS, st.integers(0, 20) | st.frozensets(st.integers(0, 20), max_size=3), max_size=8))
def test_folds_read_back(tmp_path, drawn):
    folds = {"tested": Placement("0", 0)}
    for name, value in drawn.items():
        folds[name] = Placement(str(value), value) if isinstance(value, int) else Placement("", None, value)
    assert round_trip(tmp_path, write_folds, read_folds, folds.items()) == folds


@given(
    st.lists(
        st.builds(
            Metric, IDS, st.just("mcc"), st.sampled_from(["", "matrix"]), *[FOUR_DECIMALS] * 3, st.integers(0, 10**6)
        )
    )
)
def test_metrics_read_back(tmp_path, figures):
    assert round_trip(tmp_path, write_metrics, read_metrics, figures) == figures


@given(st.lists(PROTEINS, min_size=1, max_size=5), st.booleans(), st.data())
def test_arrays_read_back_whole_or_in_parts(tmp_path, proteins, per_residue, data):
    values = [data.draw(arrays(np.int8, (len(p.sequence), 2) if per_residue else 2)) for p in proteins]
    size, parts = data.draw(st.integers(1, len(proteins))), []
    for start in range(0, len(proteins), size):
        write_arrays(tmp_path / "part", "features", ArraySet(proteins[start:][:size], values[start:][:size], {}))
        parts.append(read_arrays(tmp_path / "part"))
    whole = concatenate(parts)
    assert whole.proteins == proteins
    assert [found.tolist() for found in whole.values] == [written.tolist() for written in values]


@given(
    arrays(np.int8, st.tuples(st.integers(1, 5), st.just(20)), elements=st.integers(-20, 20)), st.sampled_from([3, 4])
)
def test_matrices_read_back_at_either_column_width(tmp_path, scores, width):
    lines = ["  ".join(["", *AMINO_ACIDS * 2])]
    for position, row in enumerate(scores, 1):
        lines.append(f"{position:5} M  " + "".join(f"{score:{width}}" for score in row) + " 100" * 20 + "  0.35 0.00")
    (tmp_path / "matrix").write_text("\n".join(lines))
    np.testing.assert_array_equal(read_pssm(tmp_path / "matrix")[1], scores)


@given(IDS, st.sampled_from([*COMPARTMENTS, NOT_MITOCHONDRIAL, ""]), st.floats(0, 1) | st.just(np.nan))
def test_gff3_and_json_are_valid_and_keep_the_id(identifier, compartment, score):
    gff3, document, prediction = io.StringIO(), io.StringIO(), Prediction(identifier, 7, compartment, score)
    write_gff3(gff3, [prediction])
    write_json(document, [prediction])
    assert json.loads(document.getvalue(), parse_constant=pytest.fail)[0]["accession"] == identifier
    _, line = gff3.getvalue().splitlines()
    cells = line.split("\t") if compartment in COMPARTMENTS else line.removeprefix("# ").split()
    assert unquote(cells[0]) == identifier and not set(cells[0]) & set("é=\"',;#>~\\")
    assert compartment not in COMPARTMENTS or (len(cells) == 9 and (cells[5] == "." or 0 <= float(cells[5]) <= 1))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=60))
def test_metrics_agree_with_scikit_learn_and_scipy(pairs):
    truth, calls = np.array([(0, 1), (1, 2), (2, 3), (3, 0), *pairs]).T
    matrix = confusion.confusion_matrix(truth, calls, 4)
    assert confusion.accuracy(matrix) == pytest.approx(accuracy_score(truth, calls))
    assert confusion.recall(matrix) == pytest.approx(recall_score(truth, calls, average=None))
    assert confusion.precision(matrix) == pytest.approx(precision_score(truth, calls, average=None))
    assert confusion.gcc(matrix) == pytest.approx(association(matrix.astype(int)))
    # Bootstrap replicates are stacked, and must not affect one another.
    assert confusion.mcc(np.stack([matrix.T, matrix]))[1] == pytest.approx(confusion.mcc(matrix))
