"""Training the profile models on the profiles of several databases."""

from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, call, refusal, rows
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.io.arrays import read_arrays, write_arrays
from submito_tools.io.labels import Label
from submito_tools.methods.examples import Example

RECIPES = {
    "deepmito": "model: {filters: 16, width: 3, hidden_units: 16, max_epochs: 60, learning_rate: 0.02, ensemble: 2}",
    "pspcp": "model: {lags: 1}",
}


def with_values(source, target, values):
    features = read_arrays(Path(source), "features")
    write_arrays(Path(target), "features", replace(features, values=values(features.values)))


@pytest.fixture(scope="module", params=RECIPES)
def workspace(request, tmp_path_factory):
    """One column gives the class away in the `deep` features, and another, the other way round, in the `shallow`."""
    folder = tmp_path_factory.mktemp(request.param)
    ids = [row["id"] for row in rows(DATA / "training.tsv")]
    lines = (f"{name}\t{('matrix', 'inner_membrane')[number % 2]}\n" for number, name in enumerate(ids))
    (folder / "labels").write_text("id\tcompartment\n" + "".join(lines))
    (folder / "recipe").write_text(f"extends: {request.param}\n{RECIPES[request.param]}\n")
    (folder / "none").mkdir()
    with chdir(folder):
        Path("fasta").write_text((DATA / "training.fasta").read_text())
        call("pssm fasta --import none --allow-missing -o profiles")
        call("features fasta --recipe recipe --pssm profiles -o features")
        call("cluster-cv fasta --labels labels -k 2 -o folds")
        for name, column in (("deep", 0), ("shallow", 1)):

            def marked(values, column=column):
                marks = np.eye(values[0].shape[-1], dtype=np.float32)[column]
                return [
                    np.full_like(row, 0.5) + 0.4 * marks * (-1) ** (number + column)
                    for number, row in enumerate(values)
                ]

            with_values("features", name, marked)
    return folder


def test_a_model_learns_every_depth(workspace):
    def accuracy(options, tested):
        call(f"train deep --labels labels {options} -o model")
        call(f"predict {tested} --model model --assume-mitochondrial -o calls")
        pairs = zip(rows(Path("calls")), rows(Path("labels")), strict=True)
        return np.mean([row["compartment"] == label["compartment"] for row, label in pairs])

    with chdir(workspace):
        assert accuracy("--other-depths shallow", "deep") == accuracy("--other-depths shallow", "shallow") == 1
        assert accuracy("", "shallow") < 1


def test_a_test_fold_is_not_trained_on_at_another_depth(workspace):
    with chdir(workspace):
        folds = [row["fold"] for row in rows(Path("folds"))]

        def calls_with_noise_in(fold):
            with_values(
                "features", "noisy", lambda values: [v + (f == fold) for v, f in zip(values, folds, strict=True)]
            )
            call("train features --labels labels --other-depths noisy --folds folds --fold 0 --oof calls")
            return Path("calls").read_text()

        assert calls_with_noise_in("none") == calls_with_noise_in("0") != calls_with_noise_in("1")


def test_refusals(workspace):
    with chdir(workspace):
        Path("few.fasta").write_text((DATA / "queries.fasta").read_text())
        call("pssm few.fasta --import none --allow-missing -o few.profiles")
        call("features few.fasta --recipe recipe --pssm few.profiles -o few")
        common = ("train", "deep", "--labels", "labels", "-o", "refused", "--other-depths")
        assert "of the training proteins, such as" in refusal(*common, "few")
        assert "uses no profiles" in refusal(*common, "shallow", "--recipe", "default", status=2)
        assert not Path("refused").exists()


@given(st.integers(1, 400), st.integers(0, 1000))
def test_a_deletion_is_one_stretch_that_spares_both_ends(length, seed):
    from submito_tools.methods.convolution.fitting import _vary

    positions = np.arange(length)
    kept = _vary([Example(0, positions[:, None], 0, 0, Label(("matrix",)))], 1, np.random.default_rng(seed))[:, 0]
    assert list(kept[:50]) == list(positions[:50]) and list(kept[-30:]) == list(positions[-30:])
    assert np.count_nonzero(np.diff(kept) != 1) <= 1
