import subprocess
from collections import Counter
from unittest.mock import patch

import pytest
from conftest import DATA, refusal, rows, run
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from submito_tools.homology import searches as homology
from submito_tools.homology.folds import Relatives, balanced_folds, find_relatives, place_proteins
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


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), min_size=10, max_size=40), st.integers(1, 3))
def test_no_one_way_hit_is_lost_by_leaving_out_known_clusters(hits, threads):
    class Search:
        def __init__(self, folder, subjects, *settings):
            self.subjects = subjects

        def search(self, sequences, queries):
            return {(query, subject) for query, subject in hits if query in queries and subject in self.subjects}

    with patch.multiple(homology, _Blast=Search, _CHUNK=2, _LARGE_CLUSTER=2):
        clusters = homology.blast_clusters(list(map(str, range(20))), threads, 0.3, 1000)
    assert clusters == homology.connected_components(20, hits)


def test_clusters_are_those_of_all_against_all():
    sequences = [protein.sequence for protein in Fasta(DATA / "database.fasta")]
    wanted = homology.connected_components(
        len(sequences), homology.blast_homologues(sequences, sequences, 2, 0.3, 9000)
    )
    with patch.multiple(homology, _CHUNK=20, _LARGE_CLUSTER=8):
        assert homology.blast_clusters(sequences, 2, 0.3, 9000) == wanted


def test_copies_too_short_for_blastp_are_relatives():
    tested = ["MK", "MWCHYFPDE", "MK"]
    assert find_relatives(tested, ["MK"], min_identity=0.3, threads=1) == Relatives([0, 1, 0], {(0, 0), (2, 0)}, 1)


@settings(derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 15), st.sampled_from("abc"), st.sets(st.integers(0, 5))), min_size=8),
    st.sampled_from(["homology", "jackknife", "holdout"]),
    st.integers(2, 4),
    st.integers(0, 99),
)
def test_no_fold_trains_on_a_relative_of_what_it_tests(proteins, method, count, seed):
    clusters, classes, extra = zip(*proteins, strict=True)
    assume(len(set(clusters)) >= count)
    relatives = Relatives(list(clusters), {(main, other) for main, some in enumerate(extra) for other in some}, 6)
    places = place_proteins(relatives, classes, method=method, count=count, seed=seed)
    assert places == place_proteins(relatives, classes, method=method, count=count, seed=seed)
    for fold in {place.fold for place in places} - {None}:
        tested = [number for number, place in enumerate(places) if place.fold == fold]
        barred = {number for number, cluster in enumerate(clusters) if cluster in {clusters[main] for main in tested}}
        barred |= {len(clusters) + other for main in tested for other in extra[main]}
        assert {number for number, place in enumerate(places) if not place.trains(fold)} == barred
