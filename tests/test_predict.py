import gzip
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from conftest import DATA, EXAMPLE, ROOT, command, refusal, rows, run

from submito_tools import api
from submito_tools.errors import SubmitoError
from submito_tools.io.explanations import read_explanations
from submito_tools.io.fasta import Fasta
from submito_tools.records import COMPARTMENTS, TERMS

PROTEINS = {protein.id.split("|")[2]: protein.sequence for protein in Fasta(EXAMPLE)}
SYNTHASE = PROTEINS["CISY_HUMAN"]
NUMBERS = ["p_mitochondrial", *(f"p_{name}" for name in COMPARTMENTS)]
TOOLS = sorted(path.name.removeprefix("mito-") for path in (ROOT / "bin").glob("mito-*"))
MIXED = (
    f">twice\n{SYNTHASE}\n>blank\n>dna\n{'ACGT' * 30}\n>a;b=é%#\n{SYNTHASE[:200]}*{SYNTHASE[200:300]}\n"
    f">{'n' * 300}\nMKV\n>twice\n{PROTEINS['H4_HUMAN']}\n>last\n{'ACGT' * 300}\n"
)


@pytest.fixture(scope="module")
def example():
    return run("predict", EXAMPLE)


def numbers(table):
    return np.array([[float(row[column] or "nan") for column in NUMBERS] for row in table])


def test_well_known_proteins(example):
    calls = {row["id"].split("|")[2]: row for row in rows(example.stdout)}
    assert list(calls) == list(PROTEINS)
    known = {"VDAC1_HUMAN": "outer_membrane", "ADT1_HUMAN": "inner_membrane", "CISY_HUMAN": "matrix"}
    # UniProt puts it on the inner membrane's outer face.
    known["TIM10_HUMAN"] = "inner_membrane"
    known |= dict.fromkeys(("H4_HUMAN", "ALBU_HUMAN"), "not_mitochondrial")
    assert {name: calls[name]["compartment"] for name in known} == known
    histone, synthase = calls["H4_HUMAN"], calls["CISY_HUMAN"]
    assert float(histone["score"]) == pytest.approx(1 - float(histone["p_mitochondrial"]), abs=2e-4)
    assert (synthase["score"], synthase["go_term"], synthase["length"]) == (synthase["p_matrix"], "GO:0005759", "466")
    assert "in_training" in calls["TOM20_HUMAN"]["flags"]
    np.testing.assert_allclose(
        numbers(row for row in calls.values() if row["p_matrix"])[:, 1:].sum(axis=1), 1, atol=1e-3
    )
    assert "screened out" in example.stderr and "--assume-mitochondrial" in example.stderr


def test_independent_of_threads_order_and_neighbours(example):
    decoys = "".join(
        f">decoy{n}\n{sequence[::-1]}\n>{name}\n{sequence}\n" for n, (name, sequence) in enumerate(PROTEINS.items())
    )
    other = rows(run("predict", "-", "--threads", 1, input=decoys).stdout)[1::2]
    np.testing.assert_allclose(numbers(other), numbers(rows(example.stdout)), atol=1.01e-4)


def test_features_and_piped_gzip_give_the_same_table(example, tmp_path):
    run("features", EXAMPLE, "-o", tmp_path / "features.dat")
    assert run("predict", tmp_path / "features.dat").stdout == example.stdout
    with np.load(tmp_path / "features.dat") as stored:
        assert len(stored["ids"]) == len(stored["values"]) == len(PROTEINS)
    piped = subprocess.run(command("predict", "-"), input=gzip.compress(EXAMPLE.read_bytes()), capture_output=True)
    assert piped.stdout.decode() == example.stdout


def test_assume_and_threshold():
    assumed = rows(run("predict", EXAMPLE, "--assume-mitochondrial").stdout)
    assert {row["compartment"] for row in assumed} <= set(COMPARTMENTS)
    assert "below_threshold" in next(row["flags"] for row in assumed if "H4_" in row["id"])
    assert {row["compartment"] for row in rows(run("predict", EXAMPLE, "--mito-threshold", 1).stdout)} == {
        "not_mitochondrial"
    }


def test_every_record_keeps_its_row_in_the_c_locale():
    table = rows(run("predict", "-", input=MIXED, env={**os.environ, "LC_ALL": "C"}).stdout)
    assert [
        (row["id"], bool(row["compartment"]), set(row["flags"].split(";")) - {"in_training", "uncertain"})
        for row in table
    ] == [
        ("twice", True, {"duplicate_id"}),
        ("blank", False, {"empty"}),
        ("dna", False, {"nucleotide"}),
        ("a;b=é%#", True, {"internal_stop"}),
        ("n" * 300, False, {"short"}),
        ("twice", True, {"duplicate_id"}),
        ("last", False, {"nucleotide"}),
    ]


def test_a_titin_sized_protein_is_read_at_both_ends():
    middle = PROTEINS["ALBU_HUMAN"] * 57
    table = api.predict([SYNTHASE + middle, middle, SYNTHASE + middle + PROTEINS["TOM20_HUMAN"]], first_pass=False)
    assert table["length"].min() > 34_000
    assert table["p_mitochondrial"].nunique() == table["p_matrix"].nunique() == 3
    assert list(table["signal"]) == ["presequence", "signal_peptide", "presequence"]


def test_gff3_and_json_have_deepmitos_shape():
    version, *lines = run("predict", "-", "--format", "gff3", input=MIXED).stdout.splitlines()
    features = [line.split("\t") for line in lines if not line.startswith("#")]
    assert (version, len(lines), features[1][0]) == ("##gff-version 3", 7, "a%3Bb%3D%C3%A9%25%23")
    assert features[0][2:5] == ["Mitochondrion matrix", "1", "466"] and 0 < float(features[0][5]) <= 1
    assert features[0][8].startswith("Ontology_term=GO:0005759;evidence=ECO:0000256")

    entries = json.loads(run("predict", "-", "--format", "json", input=MIXED).stdout, parse_constant=pytest.fail)
    first = entries[0]
    assert (len(entries), first["accession"], first["sequence"]) == (7, "twice", {"length": 466, "sequence": SYNTHASE})
    assert first["dbReferences"][0]["id"] == TERMS["matrix"].go_id
    location = first["comments"][0]["locations"][0]["location"]
    assert (location["value"], location["score"]) == ("Mitochondrion matrix", float(features[0][5]))


def test_split_and_merge_equal_one_call(tmp_path):
    (tmp_path / "in").write_text(MIXED)
    run("split", "in", "--chunks", 7, "--outdir", "chunks", cwd=tmp_path)
    chunks = sorted((tmp_path / "chunks").iterdir())
    assert len(chunks) > 1
    for chunk in chunks:
        run("predict", chunk, "-o", chunk.with_suffix(".tsv"))
    parts = [chunk.with_suffix(".tsv") for chunk in chunks]
    for form in ("tsv", "json"):
        merged = run("merge", *parts, "--fasta", "in", "--format", form, cwd=tmp_path)
        assert merged.stdout == run("predict", "in", "--format", form, cwd=tmp_path).stdout
    assert "is a part missing" in refusal("merge", *parts[:-1], "--fasta", "in", cwd=tmp_path)


def test_explanations(example, tmp_path):
    assert run("predict", EXAMPLE, "--explain", tmp_path / "why.dat").stdout == example.stdout
    run("predict", EXAMPLE, "--explain", tmp_path / "why.dat", "--no-first-pass")
    found = {item.protein.id.split("|")[2]: item for item in read_explanations(tmp_path / "why.dat")}
    synthase, albumin = found["CISY_HUMAN"], found["ALBU_HUMAN"]
    assert synthase.evidence[:27].mean() > 2 * abs(synthase.evidence[27:].mean())
    assert (synthase.neighbours[0].label, len(synthase.neighbours)) == ("matrix", 5)
    assert albumin.unread == (128, 609 - 32) and not albumin.evidence[128:577].any()
    assert not albumin.neighbours and not albumin.relatives[0].mitochondrial

    run("predict", "-", "--explain", tmp_path / "why.tsv", input=f">one\n{SYNTHASE}")
    table = pd.read_csv(tmp_path / "why.tsv", sep="\t")
    np.testing.assert_allclose(table.query("kind == 'residue'")["value"], synthase.evidence, atol=1e-3)
    np.testing.assert_allclose(api.explain([SYNTHASE])["value"], table["value"], atol=1e-4)


def test_python_api_gives_the_executables_table(example):
    from Bio import SeqIO

    expected = numbers(rows(example.stdout))
    with EXAMPLE.open() as stream:
        records = list(SeqIO.parse(stream, "fasta"))
    for proteins in (EXAMPLE, PROTEINS, pd.Series(PROTEINS), records):
        np.testing.assert_allclose(api.predict(proteins)[NUMBERS], expected, atol=1.01e-4)
    assert list(api.predict([None, float("nan")])["flags"]) == ["empty", "empty"]
    with pytest.raises(SubmitoError, match="in a list"):
        api.predict(SYNTHASE)


def test_offline_with_fetched_weights(example, tmp_path):
    run("predict", "--fetch-weights", tmp_path / "my weights")
    offline = {"HOME": "/nonexistent", "HF_HUB_OFFLINE": "1"}
    assert "--fetch-weights" in refusal("predict", EXAMPLE, env=offline)
    offline["SUBMITO_WEIGHTS"] = str(tmp_path / "my weights")
    assert run("predict", EXAMPLE, env=offline).stdout == example.stdout
    next((tmp_path / "my weights").iterdir()).write_bytes(b"damaged")
    assert "checksum" in refusal("predict", EXAMPLE, env=offline)


def imported_modules(tool, *arguments):
    report = run(tool, *arguments, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    return {line.split("|")[-1].strip() for line in report.splitlines()}


@pytest.mark.parametrize("tool", TOOLS)
def test_help_imports_no_numerical_runtime(tool):
    modules = imported_modules(tool, "--help")
    assert "argparse" in modules and not modules & {"numpy", "pandas", "onnxruntime", "tensorflow"}
    launched = subprocess.run(
        [sys.executable, ROOT / "bin" / f"mito-{tool}", "--version"], capture_output=True, text=True
    )
    assert launched.stdout.startswith(f"mito-{tool} ")


def test_prediction_imports_no_training_library():
    modules = imported_modules("predict", EXAMPLE)
    assert "onnxruntime" in modules and not modules & {"tensorflow", "keras", "sklearn", "scipy"}


def test_a_fault_on_the_last_line_leaves_no_output(tmp_path):
    assert "line" in refusal("predict", "-", "-o", tmp_path / "out", input=EXAMPLE.read_text() + "MK$L\n")
    assert not list(tmp_path.iterdir())


def test_paths_and_usage(tmp_path):
    (tmp_path / "in").write_text(MIXED)
    assert "overwrite an input" in refusal("predict", "in", "-o", tmp_path / "in", cwd=tmp_path, status=2)
    assert "No such file" in refusal("predict", "absent", cwd=tmp_path)
    assert "No space left" in refusal("predict", EXAMPLE, "-o", "/dev/full")
    assert "uses no profiles" in refusal("predict", EXAMPLE, "--db", DATA / "database.fasta", status=2)


def test_a_closed_pipe_is_quiet():
    process = subprocess.Popen(command("predict", EXAMPLE), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interruption_leaves_nothing(tmp_path, number):
    (tmp_path / "in").write_text("".join(f">p{n}\n{SYNTHASE[: 30 + n // 20]}\n" for n in range(4000)))
    process = subprocess.Popen(command("predict", "in", "-o", "out/table"), cwd=tmp_path, stderr=subprocess.PIPE)
    while process.poll() is None and not list(tmp_path.glob("out/.*")):
        time.sleep(0.05)
    process.send_signal(number)
    assert (process.stderr.read(), process.wait()) == (b"", 128 + number)
    assert not list((tmp_path / "out").iterdir())
