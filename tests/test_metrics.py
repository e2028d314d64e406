import gzip
from pathlib import Path

import numpy as np
import pytest
from conftest import call, refusal, rows, run
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats.contingency import association
from sklearn import metrics as reference

from submito_tools import confusion as metrics
from submito_tools.evaluation import tables
from submito_tools.evaluation.membranes import same_helix
from submito_tools.records import COMPARTMENTS, Region

OUTER, INNER, SPACE, MATRIX = COMPARTMENTS


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def evaluate(predictions, labels, *options):
        (tmp_path / "p.tsv").write_text(predictions)
        (tmp_path / "l.tsv").write_text(labels)
        call(f"eval p.tsv --labels l.tsv -o m.tsv {' '.join(options)}")
        found = {(row["group"], row["metric"], row["class"]): row for row in rows(tmp_path / "m.tsv")}
        assert len(found) == len(rows(tmp_path / "m.tsv"))
        return found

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
    assert (overall["accuracy", ""], overall["unscored", ""]) == (0.5, 1)
    assert (overall["screen_recall", ""], overall["screen_recall", MATRIX]) == (0.25, 0.5)
    assert overall["screen_false_positive_rate", ""] == 0.2
    assert overall["proteome_precision", ""] == pytest.approx(0.25 / 0.45, abs=1e-4)
    assert (values(found, "a")["accuracy", ""], values(found, "b")["accuracy", ""]) == (1, 0)
    assert found["in_training", "accuracy", ""]["n"] == "1"


def test_confident_calls(evaluate):
    calls = ["matrix\t", "matrix\t", "matrix\t", "matrix\tuncertain", "not_mitochondrial\t"]
    found = values(evaluate(table("compartment\tflags", calls), table("compartment", [MATRIX, MATRIX, *[INNER] * 3])))
    assert found["confident_share", ""] == 0.8
    assert found["confident_accuracy", ""] == 0.5


def test_resampling_clusters_widens_the_interval(evaluate, tmp_path):
    calls, truth = table("compartment", [MATRIX] * 50 + [INNER] * 50), table("compartment", [MATRIX] * 100)
    (tmp_path / "f.tsv").write_text(table("cluster\tfold", [f"{n // 25}\t{n // 25}" for n in range(100)]))
    by_protein = evaluate(calls, truth)["all", "accuracy", ""]
    by_cluster = evaluate(calls, truth, "--folds f.tsv")["all", "accuracy", ""]
    assert float(by_cluster["ci_low"]) < 0.3 < float(by_protein["ci_low"])


def test_labels_without_predictions_need_subset(evaluate, tmp_path):
    found = evaluate(table("compartment", [MATRIX]), table("compartment", [MATRIX, INNER]), "--subset")
    assert found["all", "accuracy", ""]["n"] == "1"
    assert found["all", "proteins", "unpredicted"]["value"] == "1"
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


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), max_size=40), st.integers(0, 3), st.integers(0, 3))
def test_a_missing_call_never_scores_better_than_any_call(pairs, truth, any_call):
    def gcc(last_call):
        return metrics.gcc(metrics.confusion_matrix(*np.array([(0, 0), (1, 1), *pairs, (truth, last_call)]).T, 5)[:4])

    assert 0 <= gcc(4) <= gcc(any_call) + 1e-7


def test_rejecting_a_whole_class_lowers_the_gcc(evaluate, tmp_path):
    truth = list(COMPARTMENTS) * 10
    calls = ["not_mitochondrial" if name == OUTER else name for name in truth]
    found = values(evaluate(table("compartment", calls), table("compartment", truth)))
    assert found["gcc", ""] == pytest.approx((0.5 / 3) ** 0.5, abs=1e-4)
    assert found["confusion", f"{OUTER}>none"] == 10
    assert "--assume-mitochondrial" in run("eval", "p.tsv", "--labels", "l.tsv").stderr


def test_no_figure_depends_on_whether_a_rejected_protein_has_compartment_probabilities(evaluate):
    header = "compartment\tscore\tp_mitochondrial\tp_matrix\tp_inner_membrane"
    labels = table("compartment", [MATRIX, INNER, MATRIX, f"{MATRIX};{INNER}"])
    called = ["matrix\t0.8\t0.9\t0.8\t0.2", "inner_membrane\t0.8\t0.9\t0.2\t0.8"]
    full, shortcut = (
        evaluate(table(header, [*called, *[f"not_mitochondrial\t0.99\t0.01\t{rest}"] * 2]), labels)
        for rest in ("0.8\t0.2", "\t")
    )
    assert full == shortcut
    assert values(full)["accuracy", ""] == pytest.approx(2 / 3, abs=1e-4)


def test_the_whole_call_out_of_fold(evaluate):
    cells = [
        "matrix\t0.95\t\tmatrix\trelatives",
        "matrix\t0.55\tuncertain\tmatrix;inner_membrane\tsequence",
        "matrix\t0.95\tbelow_threshold\tnot_mitochondrial\tsequence",
        "not_mitochondrial\t0.95\t\tnot_mitochondrial\tsequence",
        "matrix\t0.55\tuncertain\tmatrix;not_mitochondrial\tsequence",
        "matrix\t0.95\tsignal_missing\tmatrix\trelatives",
        "matrix\t0.95\t\tmatrix\tsequence",
        *["matrix\t0.05\t\tmatrix\tknown"] * 2,
    ]
    header = "compartment\tconfidence\tflags\tcandidates\tbasis\tmodel"
    labels = table("compartment", [MATRIX, INNER, MATRIX, *["not_mitochondrial"] * 4, "mitochondrion", "unlocated"])
    found = values(evaluate(table(header, [f"{cell}\tmine:out-of-fold" for cell in cells]), labels))
    expected = {
        ("accuracy", ""): 2 / 3,
        ("call_accuracy", ""): 2 / 7,
        ("call_accuracy", "mitochondrial"): 1 / 3,
        ("confident_share", ""): 5 / 7,
        ("confident_accuracy", ""): 2 / 5,
        ("confident_accuracy", "mitochondrial"): 1 / 2,
        ("calibration_error", ""): (5 * 0.95 - 2 + 2 * 0.55) / 7,
        ("calibration_error", "mitochondrial"): (2 * 0.95 - 1 + 0.55) / 3,
        ("bin_accuracy", "mitochondrial:0.9-1.0"): 1 / 2,
        ("candidates_coverage", ""): 4 / 7,
        ("candidates_coverage", "mitochondrial"): 2 / 3,
        ("candidates_size", ""): 9 / 7,
        ("basis_count", "sequence"): 5,
        ("basis_accuracy", "relatives"): 1 / 2,
        ("basis_accuracy", "mitochondrial:relatives"): 1,
        ("screen_recall", ""): 3 / 4,
        ("screen_false_positive_rate", ""): 3 / 4,
        ("confident_false_positive_rate", ""): 1 / 4,
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("model", "right", "confidence"), [("old:out-of-fold", 0, 0.85), ("old:1234", 1, 0.65)])
def test_a_rejected_protein_in_a_table_without_confidence(evaluate, model, right, confidence):
    header, row = "compartment\tscore\tp_mitochondrial\tflags\tmodel", f"matrix\t0.65\t0.15\tbelow_threshold\t{model}"
    found = values(evaluate(table(header, [row]), table("compartment", [MATRIX])))
    assert (found["accuracy", ""], found["call_accuracy", ""]) == (1, right)
    assert found["calibration_error", ""] == pytest.approx(abs(confidence - right))


def test_signals_from_a_model_that_predicts_nothing_else(evaluate):
    pairs = [
        ("presequence\t30", "presequence\t30\t\t"),
        ("presequence\t35", "presequence\t30\texperimental\texperimental"),
        ("presequence\t36", "presequence\t30\t\t"),
        ("plastid_transit\t30", "presequence\t30\t\t"),
        ("presequence\t30", "presequence\t\t\t"),
        ("presequence\t30", "presequence\t30\texperimental\tinferred"),
        *[("presequence\t30", "none\t\t\t")] * 2,
        ("none\t", "presequence\t30\tinferred\tinferred"),
        ("presequence\t30", "\t\t\t"),
    ]
    predictions = table("compartment\tsignal\tcleavage_site", [f"\t{row}" for row, _ in pairs])
    header = "compartment\tsignal\tcleavage_site\tsignal_evidence\tsite_evidence"
    found = values(evaluate(predictions, table(header, [f"matrix\t{label}" for _, label in pairs])))
    expected = {"signal_precision": 5 / 7, "signal_recall": 5 / 6, "signal_f1": 10 / 13}
    expected |= {"cleavage_exact": 1 / 4, "cleavage_within_5": 2 / 4}
    expected |= {"cleavage_exact_detected": 1 / 3, "cleavage_within_5_detected": 2 / 3}
    assert {name: found[name, "presequence"] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert not {name for name, _ in found} & {"gcc", "call_accuracy", "unscored"}


def test_helices_and_barrels(evaluate):
    pairs = [
        ("multi_pass\t3", "helix:10-30;helix:50-70;unresolved:95-200\t"),
        ("single_pass\t1", "none\t"),
        ("single_pass\t1", "unresolved:1-40\t"),
        ("beta_barrel\t0", "none\t"),
        ("beta_barrel\t0", "strand:5-14\t"),
        ("none\t0", "strand:5-14\t"),
        ("none\t0", "helix:10-30\tinferred"),
        ("\t", "helix:10-30\t"),
    ]
    predictions = table("compartment\tmembrane\thelices", [f"not_mitochondrial\t{row}" for row, _ in pairs])
    labels = table("compartment\tsegments\tsegments_evidence", [f"unlocated\t{label}" for _, label in pairs])
    regions = "id,kind,start,end\np0,helix,15,35\np0,helix,56,70\np0,helix,90,110\np1,helix,5,25\n"
    Path("regions").write_text(regions + "p2,helix,5,25\np2,presequence,1,4\n")
    found = {name: value for (name, _), value in values(evaluate(predictions, labels, "--regions regions")).items()}
    expected = {"barrel_recall": 1 / 2, "barrel_false_positive_rate": 1 / 4, "membrane_unscored": 1, "proteins": 0}
    helices = {"helix_recall": 1 / 2, "helix_precision": 1 / 2, "soluble_with_helix": 1 / 3}
    assert found == pytest.approx(expected | helices, abs=1e-4)
    assert {name for name, _ in values(evaluate(predictions, labels))} == set(expected)
    Path("regions").write_text(regions)
    assert "disagree on 'p2'" in call("eval p.tsv --labels l.tsv --regions regions", 1)


@given(*[st.tuples(st.integers(1, 15), st.integers(0, 12))] * 2)
def test_the_helix_rule_agrees_with_sets_of_residues(first, second):
    one, other = (set(range(start, start + length + 1)) for start, length in (first, second))
    ends = abs(min(one) - min(other)) <= 5 and abs(max(one) - max(other)) <= 5
    regions = (Region("helix", min(residues), max(residues)) for residues in (one, other))
    assert same_helix(*regions) == (ends and len(one & other) / len(one | other) >= 0.5)


@pytest.mark.parametrize(("model", "near"), [("mine:1234", 2), ("mine:out-of-fold", 0)])
def test_groups_by_identity_and_near_copies_of_training_proteins(evaluate, model, near):
    identities = ["", 0.29, 0.3, 0.5, 0.89, 0.94, 0.95, 0.998, 0.4]
    predictions = table("compartment\trelative_identity\tmodel", [f"matrix\t{i}\t{model}" for i in identities])
    found = evaluate(predictions, table("compartment", [MATRIX] * 8))
    sizes = {group: int(row["n"]) for (group, metric, _), row in found.items() if metric == "accuracy"}
    expected = {f"identity:{span}": 1 for span in ("none", "<30", "30-50", "50-70", "70-90")}
    expected |= {"all": 8 - near, "identity:>=90": 3 - near} | ({"near_training": near} if near else {})
    assert sizes == expected
    counts = values(found)
    assert [counts["proteins", name] for name in ("scored", "near_training", "unlabelled")] == [8 - near, near, 1]


def test_a_paired_interval_sees_a_difference_that_separate_ones_hide(evaluate):
    Path("other").write_text(table("compartment", [MATRIX] * 50 + [INNER] * 50))
    labels = table("compartment", [MATRIX] * 100)
    found = evaluate(table("compartment", [MATRIX] * 58 + [INNER] * 42), labels, "--compare other")
    ours, theirs, difference = (found["all", f"{kind}accuracy", ""] for kind in ("", "other_", "difference_"))
    assert [float(row["value"]) for row in (ours, theirs, difference)] == [0.58, 0.5, 0.08]
    assert float(ours["ci_low"]) < float(theirs["ci_high"])
    assert 0 < float(difference["ci_low"]) < 0.08 < float(difference["ci_high"]) < 0.16


def test_comparing_with_the_default_keeps_the_proteins_that_are_fair_to_both(evaluate, monkeypatch):
    shipped = "id,length,compartment,flags\nP1,9,matrix,\nP2,9,matrix,in_training\nP3,8,matrix,\nP9,9,matrix,\n"
    Path("shipped").write_bytes(gzip.compress(shipped.encode()))
    monkeypatch.setitem(tables.SHIPPED_TABLES, "default", Path("shipped"))
    predictions = "id,length,compartment\n" + "".join(f"sp|P{n}|X,9,{INNER}\n" for n in range(1, 5))
    labels = "id,compartment\n" + "".join(f"P{n},matrix\n" for n in range(1, 5))
    found = values(evaluate(predictions, labels, "--compare default"))
    assert found["difference_accuracy", ""] == -1
    assert [found["proteins", name] for name in ("scored", "in_training", "not_compared")] == [1, 1, 2]
    call("eval default --labels l.tsv --subset -o alone")
    assert ("all", "accuracy", "2") in {(row["group"], row["metric"], row["n"]) for row in rows(Path("alone"))}
    Path("other").write_text(table("compartment", [MATRIX]))
    assert "match nothing" in call("eval p.tsv --labels l.tsv --compare other", 1)
