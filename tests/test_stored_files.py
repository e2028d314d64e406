"""What users stored with a release must open in every later one. Never regenerate these files."""

import pytest
from conftest import DATA, rows, run

from submito_tools.io.explanations import read_explanations

STORED = DATA / "format-1"


@pytest.mark.parametrize("source", [["features.npz"], [DATA / "queries.fasta", "--pssm", "profiles.npz"]])
def test_model_features_and_profiles(source):
    table = rows(run("predict", *source, "--model", "model.zip", cwd=STORED).stdout)
    for row, stored in zip(table, rows(STORED / "predictions.tsv"), strict=True):
        assert (row["id"], row["compartment"]) == (stored["id"], stored["compartment"])
        assert float(row["score"]) == pytest.approx(float(stored["score"]), abs=2e-4)


def test_explanations():
    found = read_explanations(STORED / "explanations.npz")
    assert [(len(item.evidence), len(item.neighbours)) for item in found] == [(153, 5), (90, 5), (222, 5)]


def test_model_with_a_first_pass():
    folder = DATA / "format-2"
    table = rows(run("predict", DATA / "training.fasta", "--model", folder / "model.zip").stdout)
    assert {bool(row["p_matrix"]) for row in table} == {True, False}
    for row, stored in zip(table, rows(folder / "predictions.tsv"), strict=True):
        assert row["compartment"] == stored["compartment"]
        # That release set `uncertain` by the compartment alone, so only that flag can be new.
        flags, stored_flags = (set(cells["flags"].split(";")) - {""} for cells in (row, stored))
        assert flags in (stored_flags, stored_flags | {"uncertain"})
        assert float(row["p_mitochondrial"]) == pytest.approx(float(stored["p_mitochondrial"]), abs=2e-4)


def test_model_with_heads_and_a_reference():
    folder = DATA / "format-3"
    table = rows(run("predict", folder / "features.npz", "--model", folder / "model.zip").stdout)
    words = ("id", "compartment", "basis", "signal", "cleavage_site", "membrane", "relative")
    for row, stored in zip(table, rows(folder / "predictions.tsv"), strict=True):
        assert [row[column] for column in words] == [stored[column] for column in words]
        assert float(row["confidence"]) == pytest.approx(float(stored["confidence"]), abs=2e-4)
    explained = read_explanations(folder / "explanations.npz")
    assert [item.relatives[0].accession for item in explained] == [row["relative"] for row in table]
