"""Our ESM-2 against `transformers`, and against the architecture written out in NumPy."""

import numpy as np
import pytest
from conftest import DATA
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import erf, softmax

from submito_tools.features.esm_encoder import Encoder
from submito_tools.features.esm_weights import load_weights
from submito_tools.features.pooling import pool_states, residue_contributions
from submito_tools.recipes.schema import Pool
from submito_tools.records import AMINO_ACIDS

VOCABULARY = ["<cls>", "<pad>", "<eos>", "<unk>", *"LAGVSERTIDPKQNFYMHWCXBUZO"]


def plain_esm2(sequence, layers):
    weights = {name.removeprefix("esm.encoder.layer."): value.astype(float) for name, value in load_weights().items()}
    tokens = [VOCABULARY.index(token) for token in ["<cls>", *sequence, "<eos>"]]
    x = weights["esm.embeddings.word_embeddings.weight"][tokens] * 0.88
    turn = np.exp(1j * np.outer(range(len(x)), weights["0.attention.self.rotary_embeddings.inv_freq"]))

    def norm(v, name):
        standard = (v - v.mean(1, keepdims=True)) / np.sqrt(v.var(1, keepdims=True) + 1e-5)
        return standard * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def linear(v, name):
        return v @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    for n in range(layers):
        normal = norm(x, f"{n}.attention.LayerNorm")
        q, k, v = (np.split(linear(normal, f"{n}.attention.self.{name}"), 20, 1) for name in ("query", "key", "value"))
        q, k = ([(head[:, :8] + 1j * head[:, 8:]) * turn for head in heads] for heads in (q, k))
        heads = [softmax((a @ b.conj().T).real / 4, axis=1) @ c for a, b, c in zip(q, k, v, strict=True)]
        x = x + linear(np.hstack(heads), f"{n}.attention.output.dense")
        wide = linear(norm(x, f"{n}.LayerNorm"), f"{n}.intermediate.dense")
        x = x + linear(wide * (1 + erf(wide / np.sqrt(2))) / 2, f"{n}.output.dense")
    return x[1:-1]


def test_matches_stored_output_of_transformers():
    stored = np.load(DATA / "esm2_transformers.npz")
    states = Encoder([1, 2, 3]).encode(str(stored["sequence"]))
    np.testing.assert_allclose(states[stored["positions"]], stored["states"], atol=2e-3)


@pytest.mark.parametrize("length", [1, 37, 1022])
def test_matches_the_written_out_architecture(length):
    random = np.random.default_rng(length)
    sequence = "".join(random.choice(list(AMINO_ACIDS + "XBUZO"), length))
    np.testing.assert_allclose(Encoder([3]).encode(sequence), plain_esm2(sequence, 3), atol=2e-3)


def test_rounding_moves_the_states_a_little():
    sequence = str(np.load(DATA / "esm2_transformers.npz")["sequence"])
    exact, rounded = (Encoder([2, 3], rounded=flag).encode(sequence) for flag in (False, True))
    assert 0 < np.linalg.norm(rounded - exact) / np.linalg.norm(exact - exact.mean(axis=0)) < 0.15


@pytest.mark.parametrize("length", [128, 129, 193, 700])
def test_windows_give_each_residue_its_own_state(length):
    sequence = "".join(np.random.default_rng(length).choice(list(AMINO_ACIDS), length))
    encoder = Encoder([1])
    windowed, direct = encoder.encode_whole(sequence, 128), encoder.encode(sequence)
    # A first-layer state is mostly its residue, so a shifted row would be nearest to another letter's.
    nearest = np.linalg.norm(windowed[:, None] - direct[:: 1 + length // 200], axis=2).argmin(axis=1)
    letters = np.array(list(sequence))
    assert np.mean(letters[:: 1 + length // 200][nearest] == letters) > 0.97


POOLS = st.builds(
    Pool,
    start=st.none() | st.integers(-40, 40),
    stop=st.none() | st.integers(-40, 40),
    reduce=st.sampled_from(["mean", "max", "min"]),
    window=st.integers(1, 20),
)


@given(st.lists(POOLS, min_size=1, max_size=3), st.integers(1, 60))
def test_residue_contributions_add_up_to_the_linear_score(pools, length):
    random = np.random.default_rng(length)
    states, (gradient, typical) = random.normal(size=(length, 4)), random.normal(size=(2, 4 * len(pools)))
    total = residue_contributions(states, pools, gradient, typical).sum()
    assert total == pytest.approx(gradient @ (pool_states(states, pools) - typical), abs=1e-9)


@given(st.integers(1, 30), st.integers(30, 60) | st.integers(250, 290) | st.integers(500, 600))
def test_window_maximum(window, length):
    states = np.random.default_rng(length).normal(size=(length, 50))
    expected = np.max([states[i : i + window].mean(axis=0) for i in range(length - window + 1)], axis=0)
    np.testing.assert_allclose(pool_states(states, [Pool(reduce="max", window=window)]), expected)
