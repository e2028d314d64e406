import numpy as np
import pytest
from conftest import EXAMPLE, refusal, rows, run
from hypothesis import given
from hypothesis import strategies as st

from submito_tools import api
from submito_tools.features.descriptors import describe
from submito_tools.features.esm_encoder import Encoder
from submito_tools.io.fasta import Fasta
from submito_tools.recipes.loading import load_recipe
from submito_tools.records import AMINO_ACIDS, COMPARTMENTS

PROTEINS = {protein.id.split("|")[2]: protein.sequence for protein in Fasta(EXAMPLE)}
SCREEN = load_recipe("default").screen
CHANCES = [f"p_{name}" for name in COMPARTMENTS]


@pytest.fixture(scope="module")
def table():
    return api.predict(PROTEINS).set_index("id")


@given(st.text(AMINO_ACIDS + "XBZJUO", min_size=1, max_size=200))
def test_any_sequence_has_finite_descriptors(sequence):
    values = describe(sequence)
    assert values.shape == (163,) and np.isfinite(values).all()


def test_only_clear_negatives_lose_their_probabilities(table):
    clear = table["p_matrix"].isna()
    assert clear["CATA_HUMAN"] and not clear["CISY_HUMAN"]
    assert set(table.loc[clear, "compartment"]) == {"not_mitochondrial"}
    assert table.loc[clear, "p_mitochondrial"].max() <= SCREEN.first_pass.threshold
    full = api.predict(PROTEINS, first_pass=False).set_index("id")
    assert full[CHANCES].notna().all(axis=None)
    assert full[~clear].equals(table[~clear])


def test_clear_negatives_never_reach_the_encoder(monkeypatch):
    seen, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, batch: seen.extend(batch) or encode(self, batch))
    api.predict([PROTEINS["CATA_HUMAN"], PROTEINS["CISY_HUMAN"], PROTEINS["CISY_HUMAN"]])
    assert seen == [PROTEINS["CISY_HUMAN"]]


def test_assuming_changes_no_p_mitochondrial_and_names_every_compartment(table):
    assumed = api.predict(PROTEINS, assume_mitochondrial=True).set_index("id")
    assert assumed["p_mitochondrial"].equals(table["p_mitochondrial"])
    assert set(assumed["compartment"]) <= set(COMPARTMENTS)


def test_a_lower_threshold_loosens_the_first_pass():
    assert set(api.predict(PROTEINS, mito_threshold=0)["compartment"]) <= set(COMPARTMENTS)
    assert SCREEN.clear_negative_below(SCREEN.threshold / 2) == pytest.approx(SCREEN.first_pass.threshold / 2)
    assert SCREEN.clear_negative_below(1) == SCREEN.first_pass.threshold


def test_a_clear_negative_is_explained_only_on_request():
    catalase = [PROTEINS["CATA_HUMAN"]]
    assert api.explain(catalase)["value"].isna().all()
    assert api.explain(catalase, first_pass=False)["value"].count() == 512 + 5


def test_uncertain_marks_compartments_below_the_recipes_limit():
    table = rows(run("predict", EXAMPLE, "--assume-mitochondrial").stdout)
    flagged = ["uncertain" in row["flags"] for row in table]
    assert flagged == [float(row["score"]) < 0.8 for row in table] and set(flagged) == {True, False}
    assert not any("uncertain" in row["flags"] for row in rows(run("predict", EXAMPLE, "--mito-threshold", 1).stdout))


def test_cuda_is_refused_clearly_without_a_gpu(monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "device cuda" in refusal("predict", EXAMPLE, "--device", "cuda")
    assert "device cuda" in refusal("features", EXAMPLE, "--device", "cuda", "-o", tmp_path / "out")
    assert "language-model" in refusal("predict", EXAMPLE, "--model", "pspcp", "--device", "cuda", status=2)
    assert not list(tmp_path.iterdir())
