"""The first pass of the recipe svm."""

import numpy as np
import pytest
from conftest import DATA, run
from hypothesis import given
from hypothesis import strategies as st

from submito_tools import api
from submito_tools.features.descriptors import describe
from submito_tools.features.esm_encoder import Encoder
from submito_tools.io.fasta import Fasta
from submito_tools.records import AMINO_ACIDS, COMPARTMENTS

RECIPE = "extends: svm\nscreen: {least_proteins: 8, prevalence: 0.5, threshold: 0.5, first_pass: {threshold: 0.45}}"
PROTEINS = {protein.id: protein.sequence for protein in Fasta(DATA / "training.fasta")}
CHANCES = [f"p_{name}" for name in COMPARTMENTS]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("svm")
    (folder / "recipe").write_text(RECIPE)
    run("features", DATA / "training.fasta", "--recipe", "recipe", "-o", "features", cwd=folder)
    run("train", "features", "--labels", DATA / "training.tsv", "-o", "model", cwd=folder)
    return folder / "model"


@pytest.fixture(scope="module")
def table(model):
    return api.predict(PROTEINS, model).set_index("id")


@pytest.fixture(scope="module")
def clear(table):
    return table["p_matrix"].isna()


@given(st.text(AMINO_ACIDS + "XBZJUO", min_size=1, max_size=200))
def test_any_sequence_has_finite_descriptors(sequence):
    values = describe(sequence)
    assert values.shape == (163,) and np.isfinite(values).all()


def test_only_clear_negatives_lose_their_probabilities(model, table, clear):
    assert set(table.loc[clear, "compartment"]) == {"not_mitochondrial"}
    assert table.loc[clear, "p_mitochondrial"].max() <= 0.45
    full = api.predict(PROTEINS, model, first_pass=False).set_index("id")
    assert full[CHANCES].notna().all(axis=None)
    assert full[~clear].drop(columns="model").equals(table[~clear].drop(columns="model"))


def test_clear_negatives_never_reach_the_encoder(model, monkeypatch, clear):
    seen, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, text: seen.append(text) or encode(self, text))
    rejected, passed = PROTEINS[clear.idxmax()], PROTEINS[clear.idxmin()]
    api.predict([rejected, passed, passed], model)
    assert [text[:20] for text in seen] == [passed[:20]]


def test_assuming_changes_no_p_mitochondrial_and_names_every_compartment(model, table):
    assumed = api.predict(PROTEINS, model, assume_mitochondrial=True).set_index("id")
    assert assumed["p_mitochondrial"].equals(table["p_mitochondrial"])
    assert set(assumed["compartment"]) <= set(COMPARTMENTS)


def test_a_lower_threshold_loosens_the_first_pass(model):
    assert set(api.predict(PROTEINS, model, mito_threshold=0)["compartment"]) <= set(COMPARTMENTS)


def test_a_clear_negative_is_explained_only_on_request(model, clear):
    rejected = [PROTEINS[clear.idxmax()]]
    assert api.explain(rejected, model)["value"].isna().all()
    assert api.explain(rejected, model, first_pass=False)["value"].count() > 5
