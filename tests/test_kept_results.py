"""Ordinary commands never lose a result or a user's file, and never mix results that do not belong together."""

import gzip
import json
import lzma
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from conftest import DATA, ROOT, call, command, rows
from saved_forms import save, zipped

pytestmark = pytest.mark.usefixtures("workspace")

REGIONS = "id\tkind\tstart\tend\tscore\n"


def shell(script, *arguments):
    subprocess.run(["/bin/sh", "-c", script, "sh", *arguments], check=True, capture_output=True)


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/dev/fd/3", "link"])
@pytest.mark.parametrize("redirection", [">>", ">"])
def test_an_open_descriptor_is_written_to(name, redirection):
    Path("link").symlink_to("/dev/stdout")
    call("merge predictions -o table")
    Path("log").write_text("earlier\n")
    shell(f'(echo before; "$@" 3>&1; echo after) {redirection} log', *command("merge", "predictions", "-o", name))
    earlier = "earlier\n" if redirection == ">>" else ""
    assert Path("log").read_text() == f"{earlier}before\n{Path('table').read_text()}after\n"


def test_a_descriptor_that_is_not_open_is_refused():
    assert "not open" in call("merge predictions -o /dev/fd/987", status=1)


def test_an_npz_file_survives_a_descriptor_that_appends():
    shell('"$@" >> joined', *command("merge", "features", "-o", "/dev/stdout"))
    with np.load("joined") as joined, np.load("features") as features:
        assert np.array_equal(joined["values"], features["values"])


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("xz", lzma)])
def test_an_output_is_compressed_as_its_name_says(suffix, library):
    call("predict fasta --model model -o table")
    call(f"predict fasta --model model -o table.tsv.{suffix}")
    assert library.decompress(Path(f"table.tsv.{suffix}").read_bytes()) == Path("table").read_bytes()


def test_parts_from_two_models_are_refused():
    call("predict fasta --model model -o one")
    name = rows(Path("one"))[0]["model"]
    save("two", Path("one").read_text().replace(name, "other:12345678"))
    assert re.search(f"one has the model '{name}'.* two has 'other:12345678'", call("merge one two -o out", status=1))


def test_parts_made_with_different_options_are_refused():
    save("one.fasta", "".join(Path("fasta").read_text().splitlines(keepends=True)[:2]))
    call("predict one.fasta -o one")
    call("predict one.fasta --assume-mitochondrial -o two")
    assert re.search("one has the .* two has", call("merge one two -o out", status=1))


def test_parts_with_two_thresholds_are_refused_unless_they_are_folds():
    def save_parts(model):
        for name, threshold in (("one", 0.5), ("two", 0.9)):
            save(name, f"id\tcompartment\tmodel\tthreshold\n{name}\tmatrix\t{model}\t{threshold}\n")

    save_parts("default:12345678")
    assert re.search(r"one has the threshold 0\.5.* two has 0\.9", call("merge one two -o out", status=1))
    save_parts("default:out-of-fold")
    call("merge one two -o out")


def test_profiles_from_two_databases_are_refused():
    with np.load(DATA / "format-1" / "profiles.npz") as stored:
        for name in ("one", "two"):
            meta = json.loads(str(stored["meta"])) | {"search": {"database": f"{name}-db"}}
            np.savez(name, **{**stored, "meta": json.dumps(meta)})
    message = call("merge one.npz two.npz -o out", status=1)
    assert re.search("one.npz has the search database 'one-db'.* two.npz has 'two-db'", message)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "line", ["merge predictions -o out", "report predictions -o out", "eval predictions --labels labels -o out"]
)
def test_predictions_that_are_cut_anywhere_in_a_row_are_refused(line):
    call("predict fasta --model model -o predictions")
    text = Path("predictions").read_text()
    last_row = text.rindex("\n", 0, -1) + 1
    for end in range(last_row + 1, len(text) - 1):
        save("predictions", text[:end])
        assert "truncated" in call(line, status=1)
    save("predictions", text[: last_row + 40] + "\n")
    assert "truncated" in call(line, status=1)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("id\tcluster\tfold\texcluded_from\na\t0\t0\t\nb\t1\t1", "eval predictions --labels labels --folds cut"),
        ("id\tcompartment\tevidence\na\tmatrix\tgo\nb\tinner", "eval predictions --labels cut"),
        ("id\tcompartment\tscore\na\tmatrix\t0.5000\nb\tmatrix\t0.", "merge cut"),
        (f"{REGIONS}a\thelix\t5\t25\t0.9000\na\thelix\t100\t120\t0.9", "merge cut"),
        (
            "group\tmetric\tclass\tvalue\tci_low\tci_high\tn\nall\tgcc\t\t0.5\t\t\t240\nall\taccuracy\t\t0.5\t\t\t24",
            "report --metrics cut",
        ),
    ],
    ids=["folds", "labels", "last cell", "regions", "metrics"],
)
def test_our_other_tables_are_refused_when_cut(content, line):
    save("cut", content)
    assert "line 3: is truncated" in call(f"{line} -o out", status=1)


@pytest.mark.parametrize("footer", ["Total\t40\n", "\nGrand total:\t\t40 proteins\n", "```\n"])
def test_what_stands_under_a_table_is_not_a_protein(footer):
    call("merge predictions -o clean")
    save("predictions", Path("predictions").read_text() + footer)
    call("merge predictions -o out")
    assert Path("out").read_text() == Path("clean").read_text()


def test_further_columns_are_kept_and_follow_their_rows():
    save("one", "id\tcompartment\tLog2 FC\t%\nb\tmatrix\t-1.50\tNA\n")
    save("two", "id\tNote\tcompartment\na\t=1+1\tmatrix\n")
    save("order", f">a\n{'MK' * 20}\n>b\n{'ML' * 20}\n")
    call("merge one two --fasta order -o out")
    kept = [(row["id"], row["Log2 FC"], row["%"], row["Note"]) for row in rows(Path("out"))]
    assert kept == [("a", "", "", "'=1+1"), ("b", "-1.50", "NA", "")]


def test_tables_of_regions_are_joined_even_without_rows():
    first, second = "a\tpresequence\t1\t24\t0.9000\n", "b\thelix\t5\t25\t\n"
    for name, content in {"none": "", "one": first, "two": second}.items():
        save(name, REGIONS + content)
    call("merge none one none two -o out")
    assert Path("out").read_text() == REGIONS + first + second
    call("merge none one two --format gff3 -o out")
    features = [line.split("\t")[2:6] for line in Path("out").read_text().splitlines()[1:]]
    assert features == [
        ["mitochondrial_targeting_signal", "1", "24", "0.9000"],
        ["transmembrane_helix", "5", "25", "."],
    ]
    call("merge none none -o out")
    assert Path("out").read_text() == REGIONS


def test_a_fasta_file_meant_as_an_input_is_not_overwritten():
    before = Path("fasta").read_bytes()
    line = "dataset uniprot --evidence any --max-identity 1 --fasta {} --labels new.tsv"
    assert "--sequences" in call(line.format("fasta"), status=2)
    assert Path("fasta").read_bytes() == before
    # Running a command again replaces both of its outputs.
    call(line.format("new.fasta"))
    call(line.format("new.fasta"))


def greedy_graph(input_shape, *steps):
    """Each step is an operator, its inputs and its output. `column` and `row` hold 500 numbers each."""
    constants = [
        onnx.numpy_helper.from_array(np.ones(shape, np.float16), name)
        for name, shape in {"column": (500, 1), "row": (1, 500), "deep": (500, 1, 1), "wide": (80, 1, 1, 1)}.items()
    ]
    nodes = [onnx.helper.make_node(kind, inputs, [output]) for kind, inputs, output in steps]
    features = onnx.helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, input_shape)
    return onnx.helper.make_model(
        onnx.helper.make_graph(nodes, "greedy", [features], [], constants)
    ).SerializeToString()


SQUARE, CUBE = ("Add", ["column", "row"], "square"), ("Mul", ["square", "deep"], "cube")
GREEDY_MODELS = {
    "40 GB of constants": ([[1, 200], SQUARE, CUBE, ("Mul", ["cube", "wide"], "huge")], 1, "limit of 2 GiB"),
    "many graphs": ([[1, 200], SQUARE, CUBE], 5, "limit of 2 GiB"),
    "every pair of residues": (
        [["residues", 1], ("Transpose", ["features"], "across"), ("MatMul", ["features", "across"], "pairs")],
        1,
        "limit of 8 GiB",
    ),
    "a computed shape": ([[1, 200], SQUARE, ("Reshape", ["row", "square"], "any")], 1, "cannot be known"),
}


@pytest.mark.parametrize("case", GREEDY_MODELS)
def test_a_small_model_that_asks_for_much_memory_is_refused(case):
    graph, copies, cause = GREEDY_MODELS[case]
    with zipfile.ZipFile("model") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    graphs = {f"compartments-{number}.onnx": greedy_graph(*graph) for number in range(copies)}
    members["card.yaml"] = members["card.yaml"].replace(b"compartments-0.onnx", "\n  - ".join(graphs).encode())
    save("greedy", zipped(members | graphs))
    # This only opens the model, so a failure here cannot exhaust the machine.
    assert cause in call("split --needs-of-model greedy", status=1)


@pytest.fixture
def clone():
    """The Makefiles in a folder with a space in its name, with this environment as if `make` had installed it."""
    for name in ("examples", "engines"):
        shutil.copytree(ROOT / name, name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Makefile", "setup.cfg"):
        shutil.copy(ROOT / name, name)
    Path(".venv").mkdir()
    Path(".venv/bin").symlink_to(Path(sys.executable).parent)
    Path(".venv/.predict").touch()
    assert " " in str(Path.cwd())


def make(*arguments, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "VENV"))}
    environment = {name: value for name, value in (inherited | variables).items() if value is not None}
    return subprocess.run(["make", *arguments], capture_output=True, text=True, env=environment)


def test_make_predict_in_a_folder_with_a_space(clone):
    save("one.fasta", "".join(Path("fasta").read_text().splitlines(keepends=True)[:2]))
    done = make("predict", "FASTA=one.fasta")
    assert done.returncode == 0 and "Makefile" not in done.stderr and ".mk" not in done.stderr, done.stderr
    assert len(rows(Path("results/one.predictions.tsv"))) == 1


def test_make_predict_offline_fails_at_once_with_the_host_and_cause(clone):
    # A port that is ours, and on which nothing listens.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host, started = f"127.0.0.1:{closed.getsockname()[1]}", time.monotonic()
        offline = {"HF_ENDPOINT": f"http://{host}", "HF_HUB_CACHE": "empty", "NO_PROXY": "127.0.0.1"}
        done = make(
            "predict", **offline, no_proxy="127.0.0.1", SUBMITO_WEIGHTS=None, HF_HUB_OFFLINE=None, HF_TOKEN=None
        )
    assert re.search(f"from {host} .*refused", done.stderr), done.stderr
    assert time.monotonic() - started < 20
