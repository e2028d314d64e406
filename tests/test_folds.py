import subprocess
from collections import Counter
from contextlib import nullcontext
from unittest.mock import patch

import pytest
from conftest import DATA, call, refusal, rows, run
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from submito_tools.homology import blast
from submito_tools.homology.folds import Relatives, balanced_folds, find_relatives, place_proteins
from submito_tools.homology.searches import connected_components
from submito_tools.io.fasta import Fasta, write_fasta

TRAINING = (DATA / "training.fasta", "--labels", DATA / "training.tsv")
HALVES = "cluster-cv tested --labels labels --extra extra -k 2"


@pytest.fixture
def halves(tmp_path, monkeypatch):
    """The working folder, with related proteins dealt into the files `tested` and `extra`."""
    proteins = list(Fasta(DATA / "database.fasta"))
    for name, part in (("tested", proteins[::2]), ("extra", proteins[1::2])):
        with (tmp_path / name).open("w") as stream:
            write_fasta(stream, part)
    (tmp_path / "labels").write_text("id\tcompartment\n" + "".join(f"{p.id}\tmatrix\n" for p in proteins[::2]))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("search", ["fast", "exact"])
def test_no_blastp_hit_crosses_folds(halves, search):
    proteins = list(Fasta(DATA / "database.fasta"))
    arguments = ("tested", "--labels", "labels", "--extra", "extra", "-k", 4, "--extra-search", search)
    table = run("cluster-cv", *arguments, cwd=halves).stdout
    assert table == run("cluster-cv", *arguments, "--threads", 1, cwd=halves).stdout
    places = {row["id"]: row for row in rows(table)}
    assert {places[p.id]["fold"] for p in proteins[::2]} == set("0123")
    assert {places[p.id]["fold"] for p in proteins[1::2]} == {""}

    search = f"BLAST_USAGE_REPORT=false blastp -query '{DATA}/database.fasta' -subject tested -evalue 0.001 -outfmt 6"
    hits = subprocess.run(search, shell=True, cwd=halves, capture_output=True, text=True, check=True).stdout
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
    class Database(dict):
        def search(self, sequences, queries):
            return [blast._Alignment(*hit, 0.5, 0) for hit in hits if hit[0] in queries and hit[1] in self]

    with patch.multiple(blast, _database=lambda held, _: nullcontext(Database(held)), _CHUNK=2, _LARGE_CLUSTER=2):
        found = blast.connecting_hits(list(map(str, range(20))), threads, 1000, 0.3)
    assert connected_components(20, found) == connected_components(20, hits)


def test_clusters_are_those_of_all_against_all():
    sequences = [protein.sequence for protein in Fasta(DATA / "database.fasta")]
    wanted = [pair for pair, identity in blast.all_hits(sequences, 2, 9000).items() if identity > 0.3]
    with patch.multiple(blast, _CHUNK=20, _LARGE_CLUSTER=8):
        found = blast.connecting_hits(sequences, 2, 9000, 0.3)
    assert connected_components(len(sequences), found) == connected_components(len(sequences), wanted)


def test_components_are_numbered_in_order_of_appearance():
    assert connected_components(5, [(4, 1), (3, 0)]) == [0, 1, 2, 0, 1]


def test_saved_hits_give_the_folds_of_a_new_search_at_any_identity(halves):
    call(f"{HALVES} --min-identity 0.9 --save-hits hits -o strict")
    tables = set()
    for identity in (0, 0.7):
        call(f"{HALVES} --min-identity {identity} -o searched")
        with patch.dict("os.environ", PATH="/nonexistent"):
            call(f"{HALVES} --min-identity {identity} --hits hits -o reused")
        assert (halves / "reused").read_text() == (halves / "searched").read_text()
        tables.add((halves / "reused").read_text())
    assert len(tables) == 2


def test_hits_that_could_let_a_homologue_through_are_refused(halves):
    call(f"{HALVES} --method random --save-hits hits -o folds")
    assert "no hits among the tested" in call(f"{HALVES} --hits hits -o out", 1)
    (halves / "cut").write_text("".join((halves / "hits").read_text().splitlines(keepends=True)[:-1]))
    assert "cut short" in call(f"{HALVES} --method random --hits cut -o out", 1)
    assert "--save-hits" in call(f"{HALVES} --hits folds -o out", 1)
    (halves / "extra").write_text((halves / "extra").read_text() + "W\n")
    assert "other sequences" in call(f"{HALVES} --method random --hits hits -o out", 1)
    assert not (halves / "out").exists()


@pytest.mark.parametrize("search", ["fast", "exact", "mmseqs"])
def test_given_folds_are_kept_and_close_homologues_stay_out_of_them(halves, search):
    tested, extra = list(Fasta(halves / "tested")), list(Fasta(halves / "extra"))
    given = {protein.id: str(number % 5 + 1) for number, protein in enumerate(tested)}
    (halves / "given").write_text("id,fold\n" + "".join(f"{key},{fold}\n" for key, fold in given.items()))
    call(f"cluster-cv tested --keep-folds given --extra extra --extra-search {search} -o folds")
    table = rows(halves / "folds")
    assert {row["id"]: row["fold"] for row in table if row["fold"]} == given
    hits = blast.hits_both_ways([p.sequence for p in tested], [p.sequence for p in extra], 1, 9000)
    close = [pair for pair, identity in hits.items() if identity > 0.6]
    assert len(close) > 20
    for main, other in close:
        assert given[tested[main].id] in table[len(tested) + other]["excluded_from"].split(";")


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
