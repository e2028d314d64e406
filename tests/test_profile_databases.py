"""Which database is searched, in how much memory, and what is believed of an earlier release's cache."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, call, run

from submito_tools.io.arrays import read_arrays
from submito_tools.io.fasta import Fasta
from submito_tools.profiles import prefilter, search
from submito_tools.records import AMINO_ACIDS
from submito_tools.system import run_program

DATABASE = (DATA / "database.fasta").read_text()
QUERY = list(Fasta(DATA / "queries.fasta"))[1].sequence
# As large as the database, but related to nothing.
REVERSED = "".join(f"{line if line.startswith('>') else line[::-1]}\n" for line in DATABASE.splitlines())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one").write_text(f">one\n{QUERY}\n")
    Path("db.fa").write_text(DATABASE)


def profile(options="--db db.fa --search exact"):
    call(f"pssm one {options} --cache cache -o out")
    return read_arrays(Path("out")).values[0]


def makeblastdb(*options, cwd=None):
    run_program("makeblastdb", "-in", "db.fa", "-dbtype", "prot", *options, cwd=cwd)


@pytest.mark.parametrize("indexed", [True, False])
def test_a_database_replaced_by_one_of_the_same_size_and_date(indexed):
    if indexed:
        makeblastdb()
    assert profile().any()
    before = Path("db.fa").stat()
    Path("db.fa").write_text(REVERSED)
    os.utime("db.fa", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not profile().any()


def test_an_index_with_the_right_sequences_is_used_whatever_its_date():
    Path("db.fa").write_text(f"{DATABASE}>empty\n>rare\nmkUOBZJX*AC*\n")
    makeblastdb()
    os.utime("db.fa.pin", (0, 0))
    expected = profile()
    assert expected.any() and not list(Path("cache").glob("*/indexes"))
    Path("db.fa.pin").write_bytes(b"damaged")
    np.testing.assert_array_equal(profile(), expected)


def test_an_alias_of_volumes_is_found_through_blastdb_or_a_link(monkeypatch):
    expected = profile()
    shelf = Path("my shelf").absolute()
    (shelf / "aliases").mkdir(parents=True)
    Path("db.fa").rename(shelf / "db.fa")
    makeblastdb("-out", "parts", "-max_file_sz", "4KB", cwd=shelf)
    alias = ("-dblist", "../parts", "-dbtype", "prot", "-out", "all", "-title", "all")
    run_program("blastdb_aliastool", *alias, cwd=shelf / "aliases")
    assert "$BLASTDB" in call("pssm --db all --index-only", status=1)

    monkeypatch.setenv("BLASTDB", f"{shelf}:{shelf / 'aliases'}")
    np.testing.assert_array_equal(profile("--db all --search exact"), expected)
    monkeypatch.delenv("BLASTDB")
    Path("all.pal").symlink_to(shelf / "aliases/all.pal")
    np.testing.assert_array_equal(profile("--db all --search exact"), expected)
    listed = run("pssm", "--db", "all", "--list-files").stdout.splitlines()
    assert set(map(Path, listed)) == {*shelf.glob("aliases/all.pal"), *shelf.glob("parts.0*")}


def make_old(matrix):
    """Releases up to 0.2.0 kept the same files under v1. The profile is replaced, to show whether it is believed."""
    Path("cache/v2").rename("cache/v1")
    shutil.rmtree("cache/v1/checksums")
    np.save(next(Path("cache").rglob("*.npy")), matrix)


def halve(pattern):
    """What a full disk left behind."""
    damaged = next(Path("cache/v1/indexes").glob(pattern))
    os.truncate(damaged, damaged.stat().st_size // 2)


def test_an_old_profile_is_believed_only_if_its_index_is_whole():
    options = "--db db.fa --search exact"
    expected = profile(options)
    make_old(np.ones_like(expected))
    assert (profile(options) == 1).all() and not Path("cache/v2/indexes").exists()
    halve("blast-*/db.psq")
    np.testing.assert_array_equal(profile(options), expected)


def test_an_old_fast_search_is_repeated_in_its_index_if_that_is_whole(monkeypatch):
    options = "--db db.fa --memory 1"
    with monkeypatch.context() as release:
        release.setattr(prefilter, "REVISION", 1)
        expected = profile(options)
    make_old(np.ones_like(expected))
    np.testing.assert_array_equal(profile(options), expected)
    assert not Path("cache/v2/indexes").exists()
    shutil.rmtree("cache/v2")
    halve("mmseqs-*/db.index")
    np.testing.assert_array_equal(profile(options), expected)
    assert list(Path("cache/v2/indexes").glob("mmseqs-*/db.index"))


def test_an_old_search_without_hits_is_repeated():
    expected = profile()
    make_old(expected[:0])
    np.testing.assert_array_equal(profile(), expected)


def test_an_old_index_that_read_gaps_as_residues_is_rebuilt():
    expected = profile()
    make_old(np.ones_like(expected))
    (index,) = Path("cache/v1/indexes").glob("blast-*/")
    # The name that every release has given to the index of this file.
    assert index.name == "blast-5a4db3f2327bcf33c17dff09d33a434afcd7f57d"
    Path("gapped").write_text(DATABASE.replace("L", "-L"))
    run_program("makeblastdb", "-in", "gapped", "-dbtype", "prot", "-out", index / "db", "-blastdb_version", 4)
    np.testing.assert_array_equal(profile(), expected)


def test_more_proteins_than_a_batch(monkeypatch):
    shutil.copy(DATA / "queries.fasta", "three")
    call("pssm three --db db.fa --search exact --cache first -o whole")
    monkeypatch.setattr(search, "_BATCH", 2)
    call("pssm three --db db.fa --search exact --cache second -o batched")
    assert Path("whole").read_bytes() == Path("batched").read_bytes()


def test_with_little_memory_the_database_is_searched_in_parts(monkeypatch):
    filler = np.random.default_rng(0).choice(np.frombuffer(AMINO_ACIDS.encode(), np.uint8), (2500, 1000))
    Path("db.fa").write_text(DATABASE + "".join(f">filler\n{row.tobytes().decode()}*\n" for row in filler))
    printed = []

    def verbosely(program, *arguments, **options):
        printed.append(run_program(program, *arguments[:-1], 3, **options))

    monkeypatch.setattr(prefilter, "run_program", verbosely)
    in_parts = profile("--db db.fa --memory 1 --threads 1")
    assert "Target split mode. Searching through" in "".join(printed)
    assert read_arrays(Path("out")).meta["search"]["short_of_memory"]
    assert np.corrcoef(in_parts.ravel(), profile().ravel())[0, 1] > 0.9
