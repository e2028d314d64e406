import subprocess
from collections import Counter

import pytest
from conftest import DATA, refusal, rows, run
from hypothesis import assume, given
from hypothesis import strategies as st

from submito_tools.evaluation.folds import balanced_folds
from submito_tools.io.fasta import Fasta, write_fasta

TRAINING = (DATA / "training.fasta", "--labels", DATA / "training.tsv")


def test_no_blastp_hit_crosses_folds(tmp_path):
    proteins = list(Fasta(DATA / "database.fasta"))
    for name, part in (("tested", proteins[::2]), ("extra", proteins[1::2])):
        with (tmp_path / name).open("w") as stream:
            write_fasta(stream, part)
    (tmp_path / "labels").write_text("id\tcompartment\n" + "".join(f"{p.id}\tmatrix\n" for p in proteins[::2]))
    arguments = ("tested", "--labels", "labels", "--extra", "extra", "-k", 4)
    table = run("cluster-cv", *arguments, cwd=tmp_path).stdout
    assert table == run("cluster-cv", *arguments, "--threads", 1, cwd=tmp_path).stdout
    places = {row["id"]: row for row in rows(table)}
    assert {places[p.id]["fold"] for p in proteins[::2]} == set("0123")
    assert {places[p.id]["fold"] for p in proteins[1::2]} == {""}

    search = f"BLAST_USAGE_REPORT=false blastp -query '{DATA}/database.fasta' -subject tested -evalue 0.001 -outfmt 6"
    hits = subprocess.run(search, shell=True, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    pairs = [(places[q], places[s]) for q, s, identity, *_ in map(str.split, hits.splitlines()) if float(identity) > 30]
    assert len(pairs) > 2 * len(proteins)
    for query, subject in pairs:
        assert subject["fold"] in (query["fold"] or query["excluded_from"]).split(";")


@pytest.mark.parametrize(
    ("method", "sizes"),
    [
        ("random", {str(fold): 10 for fold in range(4)}),
        ("jackknife", {str(n): 1 for n in range(40)}),
        ("holdout", {"0": 10, "": 30}),
    ],
)
def test_other_methods(method, sizes):
    table = rows(run("cluster-cv", *TRAINING, "-k", 4, "--method", method).stdout)
    assert Counter(row["fold"] for row in table) == sizes


def test_the_seed_changes_the_split():
    first, second = (run("cluster-cv", *TRAINING, "--method", "random", "-k", 4, "--seed", s).stdout for s in (1, 2))
    assert first != second


def test_too_many_folds_and_a_missing_program():
    assert "cannot make 99 folds" in refusal("cluster-cv", *TRAINING, "-k", 99)
    assert "ncbi-blast+" in refusal("cluster-cv", *TRAINING, env={"PATH": "/nonexistent"})


@given(
    st.lists(st.tuples(st.integers(0, 30), st.sampled_from("abc")), min_size=2), st.integers(2, 5), st.integers(0, 9)
)
def test_groups_stay_whole_and_no_fold_is_empty(items, count, seed):
    groups, classes = zip(*items, strict=True)
    assume(len(set(groups)) >= count)
    folds = balanced_folds(groups, classes, count, seed)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert set(folds) == set(range(count))


@given(st.lists(st.sampled_from("abc"), min_size=5, max_size=80), st.integers(2, 5))
def test_singletons_spread_each_class_evenly(classes, count):
    found = Counter(zip(classes, balanced_folds(range(len(classes)), classes, count, 0), strict=True))
    for name in "abc":
        sizes = [found[name, fold] for fold in range(count)]
        assert max(sizes) - min(sizes) <= 1
