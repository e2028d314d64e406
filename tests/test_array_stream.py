"""NPZ files that are written and read one protein at a time."""

from unittest import mock

import numpy as np
import pytest
from conftest import DATA
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.io import array_stream, arrays
from submito_tools.io.array_stream import array_writer
from submito_tools.io.arrays import read_arrays
from submito_tools.records import AMINO_ACIDS, Protein

WORDS = st.text("abcé字", max_size=8)
PROTEINS = st.builds(Protein, WORDS, st.text(AMINO_ACIDS, max_size=6), st.sampled_from([(), ("short", "decoy")]))


@given(st.lists(st.tuples(PROTEINS, WORDS), min_size=1, max_size=7), st.integers(1, 4), st.booleans())
def test_batches_join_into_what_numpy_would_store(tmp_path, records, batch, per_residue):
    proteins, words = map(list, zip(*records, strict=True))
    values = [np.full((len(p.sequence), 2) if per_residue else 2, n, np.float16) for n, p in enumerate(proteins)]
    with (
        mock.patch.object(array_stream, "PROTEINS_PER_BATCH", batch),
        array_writer(tmp_path / "out", "features", {"note": "é"}) as writer,
    ):
        for protein, value, word in zip(proteins, values, words, strict=True):
            writer.add(protein, value, {"pairs": [word, "x"]})
    with np.load(tmp_path / "out") as stored:
        expected = np.concatenate(values) if per_residue else np.stack(values)
        np.testing.assert_array_equal(stored["values"], expected, strict=True)
        assert stored["pairs"].tolist() == [[word, "x"] for word in words]
    with mock.patch.object(arrays, "PROTEINS_PER_BATCH", batch):
        found = read_arrays(tmp_path / "out")
    assert found.columns["pairs"].tolist() == [[word, "x"] for word in words]
    assert (found.proteins, found.meta["note"]) == (proteins, "é")
    assert [value.tolist() for value in found.values] == [value.tolist() for value in values]


def test_a_failure_half_way_leaves_no_file(tmp_path):
    with pytest.raises(KeyError), array_writer(tmp_path / "out", "features", {}) as writer:
        writer.add(Protein("one", "M"), np.zeros(2))
        raise KeyError
    assert not list(tmp_path.iterdir())


def test_values_that_numpy_stored_by_columns(tmp_path):
    with np.load(DATA / "format-1" / "profiles.npz") as stored:
        values = stored["values"]
        np.savez(tmp_path / "columns.npz", **{**stored, "values": np.asfortranarray(values)})
    with mock.patch.object(arrays, "PROTEINS_PER_BATCH", 2):
        np.testing.assert_array_equal(np.vstack(read_arrays(tmp_path / "columns.npz").values), values)
