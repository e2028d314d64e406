import numpy as np
import pytest
from conftest import refusal, rows, run
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats.contingency import association
from sklearn import metrics as reference

from submito_tools import confusion as metrics
from submito_tools.records import COMPARTMENTS

OUTER, INNER, SPACE, MATRIX = COMPARTMENTS


@pytest.fixture
def evaluate(tmp_path):
    def evaluate(predictions, labels, *options):
        (tmp_path / "p.tsv").write_text(predictions)
        (tmp_path / "l.tsv").write_text(labels)
        table = rows(run("eval", tmp_path / "p.tsv", "--labels", tmp_path / "l.tsv", *options).stdout)
        return {(row["group"], row["metric"], row["class"]): row for row in table}

    return evaluate


def table(header, cells):
    return f"id\t{header}\n" + "".join(f"p{number}\t{cell}\n" for number, cell in enumerate(cells))


def values(found, group="all"):
    return {key[1:]: float(row["value"] or "nan") for key, row in found.items() if key[0] == group}


def test_executable_agrees_with_scikit_learn(evaluate):
    random = np.random.default_rng(1)
    truth = random.choice(COMPARTMENTS, 300, p=[0.2, 0.4, 0.1, 0.3])
    calls = np.where(random.random(300) < 0.6, truth, random.choice(COMPARTMENTS, 300))
    found = evaluate(table("compartment", calls), table("compartment", truth))
    matrix = reference.confusion_matrix(truth, calls, labels=COMPARTMENTS)
    expected = {("accuracy", ""): reference.accuracy_score(truth, calls), ("gcc", ""): association(matrix)}
    for index, name in enumerate(COMPARTMENTS):
        expected["mcc", name] = reference.matthews_corrcoef(truth == name, calls == name)
        expected["precision", name] = reference.precision_score(truth == name, calls == name)
        expected["recall", name] = reference.recall_score(truth == name, calls == name)
        expected |= {("confusion", f"{name}>{call}"): n for call, n in zip(COMPARTMENTS, matrix[index], strict=True)}
    assert {key: values(found)[key] for key in expected} == pytest.approx(expected, abs=1e-4)
    # The bootstrap interval of a proportion is close to the normal one.
    accuracy, p = found["all", "accuracy", ""], expected["accuracy", ""]
    assert float(accuracy["ci_high"]) - float(accuracy["ci_low"]) == pytest.approx(
        3.92 * (p * (1 - p) / 300) ** 0.5, 0.15
    )


def test_worked_example(evaluate):
    # Rows outer, inner, matrix: [2 1 0] [0 3 1] [0 0 3]. Chi-squared is 10 * (2/3 + 1/12 + 9/16 + 1/16 + 3/4 - 1).
    truth = [OUTER] * 3 + [INNER] * 4 + [MATRIX] * 3
    calls = [OUTER] * 2 + [INNER] * 4 + [MATRIX] * 4
    found = values(evaluate(table("compartment", calls), table("compartment", truth)))
    assert found["gcc", ""] == pytest.approx((11.25 / (10 * 2)) ** 0.5, abs=1e-4)
    assert found["q2mem", ""] == pytest.approx(6 / 7, abs=1e-4)
    assert found["mcc", OUTER] == pytest.approx(14 / (2 * 3 * 7 * 8) ** 0.5, abs=1e-4)
    assert ("mcc", SPACE) not in found


def test_screen_groups_and_training_proteins(evaluate):
    predictions = table(
        "compartment\tp_mitochondrial\tp_matrix\tp_inner_membrane\tflags",
        [
            "matrix\t0.9\t0.8\t0.2\t",
            "matrix\t0.1\t0.8\t0.2\tbelow_threshold",
            "not_mitochondrial\t0.1\t0.2\t0.8\t",
            "\t\t\t\tempty",
            "matrix\t0.9\t0.8\t0.2\tin_training",
            "matrix\t0.9\t0.8\t0.2\t",
            *["not_mitochondrial\t0.1\t0.8\t0.2\t"] * 4,
        ],
    )
    labels = table(
        "compartment\tKingdom",
        ["matrix\ta", "matrix\ta", "MIM\tb", "MIM\tb", "matrix\tb", *["not_mitochondrial\tb"] * 5],
    )
    found = evaluate(predictions, labels, "--by", "Kingdom", "--prevalence", "0.5")
    overall = values(found)
    assert (overall["accuracy", ""], overall["unscored", ""]) == (0.75, 1)
    assert (overall["screen_recall", ""], overall["screen_recall", MATRIX]) == (0.25, 0.5)
    assert overall["screen_false_positive_rate", ""] == 0.2
    assert overall["proteome_precision", ""] == pytest.approx(0.25 / 0.45, abs=1e-4)
    assert overall["calibration_error", ""] == pytest.approx(0.2, abs=1e-4)
    assert (values(found, "a")["accuracy", ""], values(found, "b")["accuracy", ""]) == (1, 0.5)
    assert found["in_training", "accuracy", ""]["n"] == "1"


def test_confident_calls(evaluate):
    calls = ["matrix\t", "matrix\t", "matrix\t", "matrix\tuncertain", "not_mitochondrial\t"]
    found = values(evaluate(table("compartment\tflags", calls), table("compartment", [MATRIX, MATRIX, *[INNER] * 3])))
    assert found["confident_share", ""] == 0.6
    assert found["confident_accuracy", ""] == pytest.approx(2 / 3, abs=1e-4)


def test_resampling_clusters_widens_the_interval(evaluate, tmp_path):
    calls, truth = table("compartment", [MATRIX] * 50 + [INNER] * 50), table("compartment", [MATRIX] * 100)
    (tmp_path / "f.tsv").write_text(table("cluster\tfold", [f"{n // 25}\t{n // 25}" for n in range(100)]))
    by_protein = evaluate(calls, truth)["all", "accuracy", ""]
    by_cluster = evaluate(calls, truth, "--folds", tmp_path / "f.tsv")["all", "accuracy", ""]
    assert float(by_cluster["ci_low"]) < 0.3 < float(by_protein["ci_low"])


def test_labels_without_predictions_need_subset(evaluate, tmp_path):
    found = evaluate(table("compartment", [MATRIX]), table("compartment", [MATRIX, INNER]), "--subset")
    assert found["all", "accuracy", ""]["n"] == "1"
    assert "'p1'" in refusal("eval", tmp_path / "p.tsv", "--labels", tmp_path / "l.tsv")


def test_predictions_are_not_labels(tmp_path):
    (tmp_path / "p").write_text(table("compartment\tgo_term\tp_mitochondrial", ["matrix\tGO:0005759\t0.9"]))
    assert "table of predictions" in refusal("eval", tmp_path / "p", "--labels", tmp_path / "p")


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=60), st.permutations(range(4)))
def test_gcc_is_bounded_and_ignores_class_order(pairs, order):
    truth, calls = np.array([(0, 0), (1, 1), *pairs]).T
    matrix = metrics.confusion_matrix(truth, calls, 4)
    assert 0 <= metrics.gcc(matrix) <= 1 + 1e-9
    assert metrics.gcc(matrix[np.ix_(order, order)]) == pytest.approx(metrics.gcc(matrix))
    assert metrics.gcc(metrics.confusion_matrix(truth, truth, 4)) == pytest.approx(1)
    assert metrics.mcc(matrix)[0] == pytest.approx(reference.matthews_corrcoef(truth == 0, calls == 0))
