import hashlib
import os
import re
import shutil
import subprocess
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, call, command, refusal, rows, run
from hypothesis import given
from hypothesis import strategies as st
from saved_forms import FASTA_FAULTS, FASTA_FORMS, TEXT_FORMS, save

from submito_tools.errors import SubmitoError
from submito_tools.features.pspcp import pspcp_terms
from submito_tools.features.residues import encode_residues
from submito_tools.io.arrays import read_arrays
from submito_tools.io.fasta import Fasta
from submito_tools.io.pssm import read_pssm
from submito_tools.profiles import search
from submito_tools.profiles.collection import Profiles, read_profiles, write_profiles
from submito_tools.profiles.store import MatrixStore
from submito_tools.records import AMINO_ACIDS, Protein

QUERIES, DATABASE = DATA / "queries.fasta", DATA / "database.fasta"
PROTEINS = list(Fasta(QUERIES))
ORPHAN = ">orphan\nMWHWCYPWMHCWYHPCMWYHCPWHMYCW\n"


def blast(folder, *arguments, **options):
    environment = {**os.environ, "BLAST_USAGE_REPORT": "false"}
    subprocess.run(list(map(str, arguments)), cwd=folder, env=environment, check=True, capture_output=True, **options)


def psiblast_matrices(folder, iterations, cutoffs=("-evalue", 0.001)):
    """As a user would make them, beside their reports."""
    blast(folder, "makeblastdb", "-dbtype", "prot", "-out", "db", "-title", "db", input=DATABASE.read_bytes())
    (folder / "matrices").mkdir()
    for number, protein in enumerate(PROTEINS):
        search = ("-db", "db", "-num_iterations", iterations, *cutoffs, "-num_alignments", 5000)
        outputs = ("-out", f"matrices/{number}.out", "-out_ascii_pssm", f"matrices/{number}.pssm")
        blast(folder, "psiblast", *search, *outputs, input=f">q\n{protein.sequence}\n".encode())
    return [read_pssm(folder / "matrices" / f"{number}.pssm")[1] for number in range(len(PROTEINS))]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("psiblast")
    return folder, psiblast_matrices(folder, 3)


@pytest.mark.parametrize("iterations", [2, 3, 5])
def test_exact_is_psiblast(tmp_path, iterations):
    expected = psiblast_matrices(tmp_path, iterations)
    run("pssm", QUERIES, "--db", "db", "--search", "exact", "--iterations", iterations, "-o", "out", cwd=tmp_path)
    with np.load(tmp_path / "out") as stored:
        np.testing.assert_array_equal(stored["values"], np.vstack(expected))
        assert list(np.diff(stored["offsets"])) == [len(protein.sequence) for protein in PROTEINS]


def test_a_looser_evalue_lets_weaker_hits_into_the_matrix(reference, workspace):
    expected = np.vstack(psiblast_matrices(workspace, 3, ("-evalue", 5, "-inclusion_ethresh", 5)))
    assert not np.array_equal(expected, np.vstack(reference[1]))
    shutil.copy(QUERIES, "queries")
    call("pssm queries --db db --search exact --evalue 5 -o out")
    found = read_arrays(Path("out"))
    np.testing.assert_array_equal(np.vstack(found.values), expected)
    # This sets the cache's key apart from that of releases which left the weaker hits out.
    assert found.meta["search"]["inclusion"] == 5


def test_fast_jobs_share_a_cache_and_odd_records_keep_their_place(reference, tmp_path):
    shutil.copy(DATABASE, tmp_path / "my db.fasta")
    (tmp_path / "all").write_text(f">blank\n{ORPHAN}{QUERIES.read_text()}")
    # The last is too long for MMseqs2.
    start, end = PROTEINS[1].sequence[:40], PROTEINS[1].sequence[40:]
    odd = f">rare\n{start}UOBZJX*{end}\n>tiny\nM\n>long\n{start}{end}{'X' * 66_000}\n"
    (tmp_path / "one").write_text(f">alone\n{PROTEINS[2].sequence}\n{odd}")
    common = ("--db", "my db.fasta", "--cache", "a cache", "--threads", 1)
    jobs = [
        subprocess.Popen(command("pssm", name, *common, "-o", f"{name}.npz"), cwd=tmp_path, stderr=subprocess.PIPE)
        for name in ("all", "one")
    ]
    messages = b"".join(job.communicate()[1] for job in jobs).decode()
    assert [job.returncode for job in jobs] == [0, 0], messages
    assert messages.count("indexing the database for MMseqs2") == 1
    found = read_arrays(tmp_path / "all.npz")
    assert [protein.flags for protein in found.proteins] == [("empty",), ("no_profile",), (), (), ()]
    alone, *others = read_arrays(tmp_path / "one.npz").values
    np.testing.assert_array_equal(found.values[4], alone)
    assert [(len(matrix), matrix.any()) for matrix in others] == [(97, True), (1, False), (66_090, True)]
    for fast, exact in zip(found.values[2:], reference[1], strict=True):
        assert np.corrcoef(fast.ravel(), exact.ravel())[0, 1] > 0.9


def test_the_cache_depends_on_database_and_settings(tmp_path):
    shutil.copy(DATABASE, tmp_path / "db")
    arguments = ("pssm", QUERIES, "--db", "db", "--search", "exact", "--cache", "cache", "-o", "out")
    assert "in the cache" not in run(*arguments, cwd=tmp_path).stderr
    next((tmp_path / "cache").rglob("*.npy")).write_bytes(b"damaged")
    assert "2 of 3 profiles are in the cache" in run(*arguments, cwd=tmp_path).stderr
    assert "in the cache" not in run(*arguments, "--evalue", 0.01, cwd=tmp_path).stderr
    (tmp_path / "db").write_text(ORPHAN)
    assert "3 without hits" in run(*arguments, cwd=tmp_path).stderr


def test_the_cache_depends_on_the_programs_version_and_keeps_its_keys(workspace, monkeypatch):
    save("one", ORPHAN)
    save("db", ORPHAN)
    for version in ("psiblast: 2.12.0+", "psiblast: 2.16.0+"):
        monkeypatch.setattr(search, "program_version", lambda _, version=version: version)
        call("pssm one --db db --search exact --cache cache -o out")
    keys = {path.stem for path in Path("cache").rglob("*.npy")}
    assert len(keys) == 2 and "8805141e7a131b002e2ca7d6eb9975b25e41975d" in keys


def test_a_cached_matrix_of_another_shape_is_searched_again(workspace):
    save("one", ORPHAN)
    call("pssm one --db one --search exact --cache cache -o first")
    np.save(next(Path("cache").rglob("*.npy")), np.ones((3, 20), np.int8))
    call("pssm one --db one --search exact --cache cache -o second")
    assert Path("first").read_bytes() == Path("second").read_bytes()


@pytest.mark.parametrize("form", ["crlf", "gzip", "position numbers", "gaps", "comments", "concatenated"])
def test_a_database_as_people_save_it(reference, workspace, form):
    save("db", FASTA_FORMS[form](DATABASE.read_text()))
    save("one", f">one\n{PROTEINS[1].sequence}")
    call("pssm one --db db --search exact -o out")
    np.testing.assert_array_equal(read_arrays(Path("out")).values[0], reference[1][1])


@pytest.mark.parametrize("fault", sorted(FASTA_FAULTS.keys() - {"too long", "endless stops", "no id"}))
def test_a_bad_database(workspace, fault):
    spoil, cause = FASTA_FAULTS[fault]
    cause = "no sequences" if fault == "no residues" else cause
    save("db", spoil(DATABASE.read_text()))
    assert re.match(f"error: db.*{cause}", call("pssm --db db --index-only", status=1))


def test_one_file_of_a_blast_database_is_not_the_database(reference):
    assert "without the extension" in refusal("pssm", "--db", reference[0] / "db.pin", "--index-only")


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_matrices_as_people_save_them_beside_other_files(reference, workspace, form):
    shutil.copytree(reference[0], "all")
    shutil.copy(QUERIES, "all/queries")
    for path in Path("all").rglob("*.pssm"):
        save(path, TEXT_FORMS[form](path.read_text()))
    call("pssm all/queries --import all -o out")
    np.testing.assert_array_equal(np.vstack(read_arrays(Path("out")).values), np.vstack(reference[1]))


def test_a_failed_search_is_an_error_and_is_not_cached(tmp_path):
    psiblast_matrices(tmp_path, 2)
    (tmp_path / "db.phr").write_bytes(b"")
    assert "failed" in refusal(
        "pssm", QUERIES, "--db", "db", "--search", "exact", "--cache", "c", "-o", "out", cwd=tmp_path
    )
    assert not (tmp_path / "out").exists() and not list(tmp_path.rglob("*.npy"))


def test_import_matches_by_sequence(reference, tmp_path):
    matrices, output = reference[0] / "matrices", tmp_path / "out"
    with_orphan = ("-", "--import", matrices, "-o", output)
    text = QUERIES.read_text() + ORPHAN
    assert "--allow-missing" in refusal("pssm", *with_orphan, input=text)
    run("pssm", *with_orphan, "--allow-missing", input=text)
    np.testing.assert_array_equal(np.vstack(read_arrays(output).values[:3]), np.vstack(reference[1]))
    mutant = f">mutant\n{PROTEINS[0].sequence[:-1]}W\n"
    assert "other sequences" in refusal("pssm", *with_orphan, "--allow-missing", input=mutant)


def test_deepmitos_cache_with_an_empty_matrix_and_another_jobs(reference, workspace):
    def keep(sequence, content):
        key = hashlib.sha512(sequence.encode()).hexdigest()
        path = Path("old", key[:2], key[2:4], f"{key}.psiblast.pssm")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)

    texts = [(reference[0] / "matrices" / f"{number}.pssm").read_text() for number in range(3)]
    for protein, text in zip(PROTEINS, texts, strict=True):
        keep(protein.sequence, text)
    keep(ORPHAN.split()[1], "")
    save("two", f">one\n{PROTEINS[0].sequence}\n{ORPHAN}")
    call("predict two --model pspcp --assume-mitochondrial --pssm old -o table")
    assert ["no_profile" in row["flags"] for row in rows(Path("table"))] == [False, True]

    save("new", ">new\nMKWVTFISLLFLFSSAYSRGVFRR\n")
    assert "there is no matrix for 'new'" in call("pssm new --import old -o out", status=1)
    call("pssm new --import old --allow-missing -o out")
    keep(PROTEINS[0].sequence, "".join(texts[0].splitlines(keepends=True)[:20]))
    assert "truncated" in call("pssm two --import old --allow-missing -o out", status=1)


@given(st.lists(st.tuples(st.text("AXU", min_size=1, max_size=3), st.none() | st.integers(-128, 127))))
def test_the_store_behaves_like_a_dict(entries):
    store, expected = MatrixStore(), {}
    for sequence, score in entries:
        matrix = None if score is None else np.add.outer(range(len(sequence)), range(score, score + 20)).astype(np.int8)
        store[sequence] = expected[sequence] = matrix
    assert len(store) == len(expected) and "M" not in store
    for sequence, matrix in expected.items():
        np.testing.assert_equal(store[sequence], matrix)


def test_profiles_are_not_held_in_memory(tmp_path):
    random, size = np.random.default_rng(0), 300 * 20
    proteins = [Protein(str(n), "".join(random.choice(list(AMINO_ACIDS), 300))) for n in range(3000)]
    profiles = Profiles(MatrixStore(), {})
    tracemalloc.start()
    for protein in proteins:
        profiles.by_sequence[protein.sequence] = np.ones((300, 20), np.int8)
    write_profiles(tmp_path / "out", profiles, proteins)
    found = read_profiles(tmp_path / "out", proteins)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.by_sequence[proteins[-1].sequence].sum() == size
    assert peak < 0.6 * size * len(proteins)


def test_columns_are_read_by_their_headings(tmp_path):
    order = sorted(AMINO_ACIDS)
    (tmp_path / "m").write_text(" ".join(order) + "\n1 M " + " ".join(str(AMINO_ACIDS.index(name)) for name in order))
    assert read_pssm(tmp_path / "m")[1].tolist() == [list(range(20))]


def test_touching_columns_and_truncation(tmp_path):
    header = "\nLast position-specific scoring matrix\n" + "  ".join(["", *AMINO_ACIDS * 2]) + "\n"
    (tmp_path / "m").write_text(header + "    1 M  -10-11" + " -1" * 18 + "   0" * 20 + "  0.35 0.00\n")
    sequence, matrix = read_pssm(tmp_path / "m")
    assert (sequence, matrix.tolist()) == ("M", [[-10, -11, *[-1] * 18]])
    (tmp_path / "m").write_text(header + "    1 M  -10-11 -1")
    with pytest.raises(SubmitoError, match="truncated"):
        read_pssm(tmp_path / "m")


@pytest.mark.parametrize("model", ["deepmito", "pspcp"])
def test_shipped_profile_models(reference, model):
    folder = reference[0]
    imported = run("predict", QUERIES, "--model", model, "--pssm", folder / "matrices").stdout
    assert imported == run("predict", QUERIES, "--model", model, "--db", folder / "db", "--search", "exact").stdout
    calls = {row["id"].split("|")[2]: row["compartment"] for row in rows(imported)}
    assert (calls["NDUBB_HUMAN"], calls["SODM_HUMAN"]) == ("inner_membrane", "matrix")

    text = f">alone\n{PROTEINS[0].sequence}\n{ORPHAN}"
    alone, orphan = rows(
        run("predict", "-", "--model", model, "--db", folder / "db", "--search", "exact", input=text).stdout
    )
    assert alone["p_matrix"] == rows(imported)[0]["p_matrix"]
    assert (orphan["flags"], orphan["compartment"]) == ("no_profile", "not_mitochondrial")
    assert "needs --db or --pssm" in refusal("predict", QUERIES, "--model", model, status=2)


def test_residue_encodings():
    profile = np.zeros((3, 20), np.int8)
    profile[0, 1] = 2
    values = encode_residues("AXU", profile, ["seq", "prop", "pssm"])
    assert [list(np.flatnonzero(row[:20])) for row in values] == [[0], [], [AMINO_ACIDS.index("C")]]
    # Alanine has the lowest first Kidera factor, and cysteine the highest sixth.
    assert (values[0, 20], values[2, 25]) == (0, 1)
    np.testing.assert_allclose(values[0, 30:32], [0.5, 0.880797], rtol=1e-5)


def test_pspcp_terms():
    plain = pspcp_terms("AAR", None, 4)
    np.testing.assert_allclose(plain[:3], [2 / 3, 1 / 3, 0])
    # With properties a and r: lag 1 is (aa + ar) / 2, lag 2 is ar, and longer lags do not exist.
    squares = pspcp_terms("AA", None, 1)[20:]
    np.testing.assert_allclose(plain[20:29], (squares + plain[29:38]) / 2, atol=1e-6)
    assert squares.all() and not plain[38:].any()
    # Standardized properties have a mean square of one over the twenty residues.
    np.testing.assert_allclose(np.mean([pspcp_terms(r * 2, None, 1)[20:] for r in AMINO_ACIDS], axis=0), 1, rtol=1e-5)
    np.testing.assert_allclose(pspcp_terms("AAR", np.eye(20, dtype=np.int8)[[0, 0, 1]] * 30, 4), plain, atol=1e-6)
