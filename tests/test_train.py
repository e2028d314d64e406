import json
import zipfile

import numpy as np
import onnx
import pytest
import yaml
from conftest import DATA, EXAMPLE, refusal, rows, run
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from submito_tools.bundle.archive import load_model
from submito_tools.errors import SubmitoError
from submito_tools.graphs.ensemble import Ensemble
from submito_tools.io.labels import Label
from submito_tools.methods.examples import Example, weights
from submito_tools.methods.svm.machine import fit_svm
from submito_tools.recipes.loading import load_recipe
from submito_tools.recipes.schema import Weighting

FASTA, LABELS = DATA / "training.fasta", DATA / "training.tsv"
TINY_NETWORK = (
    "extends: deepmito\nfeatures: {encodings: [seq, prop]}\n"
    "model: {filters: 8, width: 5, hidden_units: 8, max_epochs: 3, batch_size: 2, optimizer: sgd, patience: 1}\n"
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    (folder / "recipe").write_text("extends: svm\nscreen: {least_proteins: 8}\n")
    run("features", FASTA, "--recipe", "recipe", "-o", "features", cwd=folder)
    run("cluster-cv", FASTA, "--labels", LABELS, "-k", 4, "-o", "folds", cwd=folder)
    run("train", "features", "--labels", LABELS, "--folds", "folds", "--oof", "oof", "-o", "model", cwd=folder)
    return folder


def relabelled(path, change):
    path.write_text("id\tcompartment\n" + "".join(f"{row['id']}\t{change(row)}\n" for row in rows(LABELS)))
    return path


def test_model_card_and_out_of_fold_rows(trained):
    truth, oof = rows(LABELS), rows(trained / "oof")
    assert [row["id"] for row in oof] == [row["id"] for row in truth]
    pairs = [(label["compartment"], row["compartment"]) for label, row in zip(truth, oof, strict=True)]
    assert all(call != "not_mitochondrial" for label, call in pairs if label != "not_mitochondrial")
    card = yaml.safe_load(zipfile.ZipFile(trained / "model").read("card.yaml"))
    assert (card["format_version"], card["screen"], card["recipe"]["name"]) == (3, "own", "svm-custom")
    assert len(card["training"].splitlines()) == 40
    accuracy = np.mean([label == call for label, call in pairs if label != "not_mitochondrial"])
    assert card["validation"]["accuracy"] == pytest.approx(accuracy, abs=1e-4) and accuracy > 0.4

    recalled = rows(run("predict", FASTA, "--model", trained / "model").stdout)
    assert {row["flags"].removesuffix(";uncertain") for row in recalled} == {"in_training"}
    scored = rows(run("eval", trained / "oof", "--labels", LABELS, "--model", trained / "model").stdout)
    assert {row["group"] for row in scored if row["metric"] != "proteins"} == {"in_training"}


def test_training_repeats_and_folds_can_run_apart(trained, tmp_path):
    common = ("features", "--labels", LABELS, "--folds", "folds")
    run("train", *common, "-o", tmp_path / "model", "--threads", 1, cwd=trained)
    assert (tmp_path / "model").read_bytes() == (trained / "model").read_bytes()
    run("train", *common, "--fold", 0, 3, "--oof", tmp_path / "a", cwd=trained)
    run("train", *common, "--fold", 1, 2, "--oof", tmp_path / "b", cwd=trained)
    assert run("merge", "a", "b", "--fasta", FASTA, cwd=tmp_path).stdout == (trained / "oof").read_text()


def test_labels_of_a_test_fold_and_of_its_homologues_cannot_reach_it(trained, tmp_path):
    table = rows(trained / "folds")
    barred = {row["id"] for row in table if row["fold"] == "1"}
    hidden = barred | {row["id"] for row in table if row["fold"] == "0"}
    (tmp_path / "folds").write_text(
        "id\tfold\texcluded_from\n"
        + "".join(f"{r['id']}\t\t0\n" if r["id"] in barred else f"{r['id']}\t{r['fold']}\t\n" for r in table)
    )
    # The labels only change places, so that there are still enough on each side for a screen.
    truth = {row["id"]: row["compartment"] for row in rows(LABELS) if row["id"] in hidden}
    swapped = dict(zip(truth, reversed(truth.values()), strict=True))
    assert sum(swapped[name] != truth[name] for name in truth) > len(truth) / 2
    changed = relabelled(tmp_path / "labels", lambda row: swapped.get(row["id"], row["compartment"]))

    def probabilities(labels, fold):
        arguments = (trained / "features", "--labels", labels, "--folds", tmp_path / "folds", "--fold", fold)
        return [
            (row["p_matrix"], row["p_mitochondrial"]) for row in rows(run("train", *arguments, "--oof", "-").stdout)
        ]

    assert probabilities(changed, 0) == probabilities(LABELS, 0)
    assert probabilities(changed, 2) != probabilities(LABELS, 2)


def test_evidence_adds_up_to_the_lead_over_a_typical_protein():
    values = np.random.default_rng(0).normal(size=(60, 10)).astype(np.float32)
    examples = [Example(i, row, int(row[0] > 0), i, Label(("matrix",), {})) for i, row in enumerate(values)]
    scorer = Ensemble([fit_svm(load_recipe("svm").model, examples, 2, 0, priors=np.array([0.5, 0.5])).graph])
    for row in values[:5]:
        gradient, typical = scorer.run(row, "gradient", "typical")
        here, there = (np.diff(np.log(scorer.output(point, "probabilities", 2)))[0] for point in (row, typical))
        assert (gradient[1] - gradient[0]) @ (row - typical) == pytest.approx(here - there, abs=0.02)


def test_mitochondrial_columns_leave_negatives_alone():
    labels = [Label((name,), {"evidence": "go"}) for name in ("matrix", "not_mitochondrial")]
    examples = [Example(index, None, index, index, label) for index, label in enumerate(labels)]
    factors = {"evidence": {"go": 0.25}}
    assert list(weights(examples, Weighting(mitochondrial_columns=factors))) == [0.4, 1.6]
    assert list(weights(examples, Weighting(columns=factors))) == [1, 1]


def test_three_classes_without_negatives(trained, tmp_path):
    merged = {"intermembrane_space": "inner_membrane", "not_mitochondrial": "matrix;outer_membrane"}
    labels = relabelled(tmp_path / "labels", lambda row: merged.get(row["compartment"], row["compartment"]))
    run("train", trained / "features", "--labels", labels, "-o", tmp_path / "model")
    done = run("predict", EXAMPLE, "--model", tmp_path / "model")
    assert {(row["p_mitochondrial"], row["p_intermembrane_space"]) for row in rows(done.stdout)} == {("", "")}
    assert "cannot predict intermembrane_space" in done.stderr


def test_a_screen_alone(trained, tmp_path):
    labels = relabelled(
        tmp_path / "labels", lambda row: row["compartment"] if "not" in row["compartment"] else "mitochondrion"
    )
    run("train", trained / "features", "--labels", labels, "-o", tmp_path / "model")
    table = rows(run("predict", FASTA, "--model", tmp_path / "model", "--mito-threshold", 0).stdout)
    assert {(row["compartment"], row["p_matrix"]) for row in table} == {("mitochondrion", "")}


def test_refusals(trained, tmp_path):
    common = (trained / "features", "--labels", LABELS, "-o", tmp_path / "model")
    (tmp_path / "folds").write_text("".join((trained / "folds").read_text().splitlines(keepends=True)[:-1]))
    assert "are missing from" in refusal("train", *common, "--folds", tmp_path / "folds")
    assert "differ from those of pspcp" in refusal("train", *common, "--recipe", "pspcp")
    assert "unique" in refusal("train", trained / "features", *common)
    assert not (tmp_path / "model").exists()


def test_network_with_a_grid(trained, tmp_path):
    (tmp_path / "recipe").write_text(TINY_NETWORK + "grid: {width: [3, 6]}\n")
    run("features", FASTA, "--recipe", "recipe", "-o", "features", cwd=tmp_path)
    for name in ("first", "second"):
        run("train", "features", "--labels", LABELS, "--folds", trained / "folds", "-o", name, cwd=tmp_path)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    model = load_model(str(tmp_path / "first"))
    assert len(model.parts["compartments"]) == len(model.card.chosen) == 4
    for graph, chosen in zip(model.parts["compartments"], model.card.chosen, strict=True):
        assert [8, 30, chosen["width"]] in [
            list(tensor.dims) for tensor in onnx.load_from_string(graph).graph.initializer
        ]
    borrowed, default = (
        rows(run("predict", EXAMPLE, *options).stdout) for options in (("--model", tmp_path / "first"), ())
    )
    assert [row["p_mitochondrial"] for row in borrowed] == [row["p_mitochondrial"] for row in default]


@pytest.mark.parametrize("width", [4, 19])
def test_exported_network_equals_keras(width):
    from submito_tools.methods.convolution.network import Network, export_network

    random = np.random.default_rng(0)
    spec = load_recipe("deepmito").model.model_copy(update={"width": width})
    network = Network(spec, random.random(30, np.float32), 4, 0)
    for variable in network.variables:
        variable.assign_add(random.normal(0, 0.02, variable.shape))
    scorer = Ensemble([export_network(network.parameters())])
    proteins = [random.random((length, 30), np.float32) for length in (1, 7, 200, 3)]
    expected = 1 / (1 + np.exp(-network.logits(*network.pack(proteins)).numpy()))
    np.testing.assert_allclose([scorer.output(one, "probabilities", 4) for one in proteins], expected, atol=1e-4)


def test_pspcp_graph_votes_as_libsvm_on_the_papers_vector():
    random = np.random.default_rng(0)
    targets = random.integers(3, size=400)
    terms = np.hstack([random.dirichlet(np.ones(20), 400), random.normal(0, 0.05, (400, 180))]).astype(np.float32)
    terms[:, 20:30] += 0.04 * targets[:, None]
    vector = np.hstack([terms[:, :20], 0.15 * terms[:, 20:119]])
    vector /= vector.sum(axis=1, keepdims=True)
    scaled = MinMaxScaler((-1, 1)).fit(vector[:300]).transform(vector)
    expected = SVC(C=8, gamma=0.125).fit(scaled[:300], targets[:300]).predict(scaled[300:])

    examples = [Example(i, terms[i], targets[i], i, Label(("matrix",))) for i in range(300)]
    scorer = Ensemble([fit_svm(load_recipe("pspcp").model, examples, 3, 0).graph])
    assert len(set(expected)) == 3
    assert [scorer.output(row, "probabilities", 3).argmax() for row in terms[300:]] == list(expected)


def test_svm_grid_picks_by_validation(tmp_path):
    # With so large a gamma, no protein resembles another and validation is at chance.
    (tmp_path / "recipe").write_text("extends: pspcp\nfeatures: {profiles: false}\ngrid: {gamma: [1000, 0.03, 2000]}\n")
    run("features", FASTA, "--recipe", "recipe", "-o", "features", cwd=tmp_path)
    run("train", "features", "--labels", LABELS, "-o", "model", cwd=tmp_path)
    assert load_model(str(tmp_path / "model")).card.chosen == [{"gamma": 0.03}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extends: default\nmodel: {cots: 1}", "cots"),
        ("extends: svm\ngrid: {cots: [1]}", "cots"),
        ("extends: deepmito\nfeatures: {kind: pspcp}", "only go together"),
        ("extends: /etc/hostname", "must be one of"),
        ("name: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("name: " + "[" * 5000, "nest"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("", "mapping"),
    ],
    ids=range(8),
)
def test_bad_recipes(tmp_path, text, cause):
    (tmp_path / "recipe").write_text(text)
    with pytest.raises(SubmitoError, match=cause):
        load_recipe(str(tmp_path / "recipe"))


def external_data(graph):
    model = onnx.load_from_string(graph)
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], "secret.bin")
    return model.SerializeToString()


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("card.yaml", lambda card: card.replace(b"format_version: 3", b"format_version: 99"), "format version 99"),
        ("first_pass-0.onnx", external_data, "external file"),
        ("screen-0.onnx", external_data, "external file"),
        ("screen-0.onnx", lambda graph: graph.replace(b"Gemm", b"Loop"), "operators"),
        ("screen-0.onnx", lambda graph: graph[:999], "not ONNX"),
    ],
)
def test_foreign_models(trained, tmp_path, member, change, cause):
    with zipfile.ZipFile(trained / "model") as source, zipfile.ZipFile(tmp_path / "model", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, change(source.read(name)) if name == member else source.read(name))
    assert cause in refusal("predict", EXAMPLE, "--model", tmp_path / "model")


def test_foreign_arrays(trained, tmp_path):
    stored = dict(np.load(trained / "features"))
    newer = np.array(json.dumps(json.loads(str(stored["meta"])) | {"format_version": 2}))
    changes = {"format version 2": {"meta": newer}, "allow_pickle": {"ids": stored["ids"].astype(object)}}
    for cause, change in changes.items():
        np.savez(tmp_path / "bad.npz", **(stored | change))
        assert cause in refusal("predict", tmp_path / "bad.npz")
    (tmp_path / "cut").write_bytes((trained / "features").read_bytes()[:9000])
    assert "truncated" in refusal("predict", tmp_path / "cut")
    assert "not a model" in refusal("predict", EXAMPLE, "--model", trained / "features")
