"""Training the default recipe, on real proteins with made-up signals and helices that are easy to learn."""

import random
from contextlib import chdir

import numpy as np
import pytest
from conftest import DATA, call, rows, run

from submito_tools.bundle.archive import load_model
from submito_tools.graphs.ensemble import Ensemble
from submito_tools.io.fasta import Fasta
from submito_tools.recipes.loading import load_recipe

QUICK = """\
extends: default
features: {layers: [1], first_residues: 48, last_residues: 16}
model:
  members: 2
  signal: {channels: 16, least_steps: 80, batch_size: 16, learning_rate: 0.01}
  membrane: {channels: 16, widths: [9], least_steps: 80, batch_size: 4, learning_rate: 0.01}
  screen: {hidden_units: 16, least_steps: 40, batch_size: 32}
"""
COLUMNS = "id\tcompartment\tsignal\tcleavage_site\tsegments\tkingdom\n"


def made_up_proteins():
    """Four relatives in each family: two of the matrix or inner membrane, and two that lack their presequence."""
    draw = random.Random(0)
    for family, protein in enumerate(Fasta(DATA / "training.fasta")):
        core = "".join(residue for residue in protein.sequence[30:] if residue not in "ILVFR")[:70].ljust(70, "G")
        for copy in range(4):
            mature = "".join(draw.choice("DEGNQ") if draw.random() < 0.15 else residue for residue in core)
            helix = "".join(draw.choices("ILVF", k=20)) if family % 2 else ""
            signal = "M" + ("".join(draw.choices("RLSA", k=draw.randint(12, 25))) + "WW" if copy < 2 else "")
            start = len(signal) + 41
            place = ("inner_membrane" if helix else "matrix") if copy < 2 else "not_mitochondrial"
            targets = ("presequence", len(signal)) if copy < 2 else ("none", "")
            segments = f"helix:{start}-{start + 19}" if helix else "none"
            yield f"p{family}.{copy}", signal + mature[:40] + helix + mature[40:], (place, *targets, segments, "fungi")


PROTEINS = list(made_up_proteins())


def fold_of(name):
    return int(name[1:].split(".")[0]) // 2 % 4


def write_labels(path, change=lambda name, cells: cells):
    lines = ("\t".join(map(str, (name, *change(name, cells)))) + "\n" for name, _, cells in PROTEINS)
    path.write_text(COLUMNS + "".join(lines))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("heads")
    (folder / "recipe").write_text(QUICK)
    (folder / "fasta").write_text("".join(f">{name}\n{sequence}\n" for name, sequence, _ in PROTEINS))
    write_labels(folder / "labels")
    # Fold 0 is tested. Of each of its families, the last copy only trains, and is barred from that fold.
    places = ((name, fold_of(name) == 0, name.endswith(".3")) for name, _, _ in PROTEINS)
    lines = (
        f"{name}\t{'0' if held and not last else ''}\t{'0' if held and last else ''}\n" for name, held, last in places
    )
    (folder / "folds").write_text("id\tfold\texcluded_from\n" + "".join(lines))
    run("features", "fasta", "--recipe", "recipe", "-o", "features", cwd=folder)
    outputs = ("--oof", "oof", "--oof-regions", "regions", "--oof-organism", "told", "-o", "model")
    run("train", "features", "--labels", "labels", "--folds", "folds", *outputs, cwd=folder)
    return folder


def test_the_heads_learn_their_targets(trained):
    table = rows(
        run("eval", "oof", "--labels", "labels", "--folds", "folds", "--regions", "regions", cwd=trained).stdout
    )
    figures = {(row["metric"], row["class"]): float(row["value"] or "nan") for row in table if row["group"] == "all"}
    for figure in ("signal_f1", "cleavage_exact"):
        assert figures[figure, "presequence"] >= 0.8
    for figure in ("helix_recall", "helix_precision", "screen_recall", "accuracy"):
        assert figures[figure, ""] >= 0.8
    assert figures["screen_false_positive_rate", ""] <= 0.2
    assert [row["id"] for row in rows(trained / "told")] == [row["id"] for row in rows(trained / "oof")]


@pytest.mark.parametrize("options", [(), ("--share-heads",)])
def test_falsifying_the_hidden_labels_moves_no_call(trained, tmp_path, options):
    """The hidden proteins are the tested ones and their barred relatives, in the heads and in the reference alike."""

    def falsified(name, cells):
        if fold_of(name):
            return cells
        place = "not_mitochondrial" if cells[0] != "not_mitochondrial" else "matrix"
        return place, "signal_peptide", 9, "helix:3-22", "fungi"

    write_labels(tmp_path / "labels", falsified)
    arguments = ("features", "--labels", tmp_path / "labels", "--folds", "folds", "--oof", "-", *options)
    table = rows(run("train", *arguments, cwd=trained).stdout)
    # An out-of-fold row is completed according to its label, so the call itself is the first candidate.
    columns = ("p_mitochondrial", "confidence", "candidates", "p_presequence", "cleavage_site", "relative", "basis")
    assert [[row[name] for name in columns] for row in table] == [
        [row[name] for name in columns] for row in rows(trained / "oof")
    ]
    assert not any(fold_of(row["relative"]) == 0 for row in table if row["relative"])


def test_a_users_labels_become_the_reference(trained):
    name, sequence, _ = PROTEINS[4]
    fasta = f">same\n{sequence}\n>mutant\n{sequence[:-1]}W\n>cut\nM{sequence[PROTEINS[4][2][2] :]}\n"
    same, mutant, cut = rows(run("predict", "-", "--model", trained / "model", input=fasta).stdout)
    assert (same["basis"], same["known_location"], same["relative"]) == ("known", "inner_membrane", name)
    assert (mutant["basis"], mutant["known_location"], mutant["compartment"]) == ("relatives", "", "inner_membrane")
    assert cut["compartment"] == "not_mitochondrial" and "signal_missing" in cut["flags"]
    assert same["model"].startswith("default-custom:")


def test_training_repeats_on_any_number_of_threads(trained, tmp_path):
    run("train", "features", "--labels", "labels", "-o", tmp_path / "model", "--threads", 1, cwd=trained)
    first, second = (load_model(str(folder / "model")) for folder in (trained, tmp_path))
    assert (first.parts, first.card.calibration) == (second.parts, second.card.calibration)


@pytest.mark.parametrize("negatives", [1, 8])
def test_a_handful_of_negatives_borrows_the_default_screen(tmp_path, negatives):
    table = rows(DATA / "training.tsv")
    others = [row["id"] for row in table if row["compartment"] == "not_mitochondrial"]
    lines = (f"{row['id']}\t{'matrix' if row['id'] in others[negatives:] else row['compartment']}\n" for row in table)
    (tmp_path / "labels").write_text("id\tcompartment\n" + "".join(lines))
    run("features", DATA / "training.fasta", "--recipe", "svm", "-o", "features", cwd=tmp_path)
    assert "needs 30" in run("train", "features", "--labels", "labels", "-o", "model", cwd=tmp_path).stderr
    calls = rows(run("predict", "features", "--model", "model", cwd=tmp_path).stdout)
    assert np.mean([row["compartment"] != "not_mitochondrial" for row in calls if row["id"] not in others]) > 0.8


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ("screen: {threshold: 0.4}", "heads"),
        ("screen: {first_pass: null}\nuncertain_below: 0", "heads"),
        ("model: {cost: 3}", "projected_svm"),
        ("grid: {gamma: [1, 2]}", "projected_svm"),
        ("screen: {model: {components: 32}}", "projected_svm"),
    ],
)
def test_recipes_that_extend_default_keep_working(tmp_path, changes, kind):
    (tmp_path / "recipe").write_text(f"extends: default\n{changes}\n")
    assert load_recipe(str(tmp_path / "recipe")).model.kind == kind


def test_features_of_another_recipe_are_computed_from_the_sequences(workspace):
    with chdir(workspace):
        (workspace / "longer").write_text((workspace / "recipe").read_text().replace("max_lag: 2", "max_lag: 3"))
        call("features fasta --recipe longer -o longer.npz")
        call("predict longer.npz --model model -o first")
        call("predict fasta --model model -o second")
    assert (workspace / "first").read_text() == (workspace / "second").read_text()


def test_exported_heads_equal_keras():
    from submito_tools.methods.heads.membrane_network import MembraneNetwork
    from submito_tools.methods.heads.network import padded
    from submito_tools.methods.heads.screen_network import ScreenNetwork
    from submito_tools.methods.heads.signal_network import SignalNetwork
    from submito_tools.numeric import softmax

    draw, spec = np.random.default_rng(0), load_recipe("default").model
    sample = draw.normal(3, 2, (50, 24)).astype(np.float32)
    signal, membrane = SignalNetwork(spec.signal, sample, 0), MembraneNetwork(spec.membrane, sample, 0)
    screen = ScreenNetwork(spec.screen, sample, 0)
    for variable in (*signal.layers.variables, *membrane.layers.variables, *screen.layers.variables):
        variable.assign_add(draw.normal(0, 0.02, variable.shape))
    states = sample[:20]
    batch = padded([states], 32)

    kinds, attention = Ensemble([signal.export(np.zeros(4))]).run(states, "kinds", "attention")
    wanted_kinds, log_sites = (tensor.numpy()[0] for tensor in signal(*batch))
    np.testing.assert_allclose(kinds, wanted_kinds, atol=1e-4)
    np.testing.assert_allclose(attention[:3].T, np.exp(log_sites[:20]), atol=1e-4)
    (chances,) = Ensemble([membrane.export()]).run(states, "probabilities")
    np.testing.assert_allclose(chances, softmax(membrane(*batch).numpy()[0, :20]), atol=1e-4)

    logits, gradient, typical = Ensemble([screen.export()]).run(states[0], "logits", "gradient", "typical")
    here, there = screen(np.stack([states[0], typical])).numpy()
    np.testing.assert_allclose(logits, here, atol=1e-4)
    assert gradient[1] @ (states[0] - typical) == pytest.approx(np.diff(here - there)[0], abs=0.02)
