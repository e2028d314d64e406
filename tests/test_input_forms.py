"""Every saved form of a file, through every executable that reads that kind of file."""

import gzip
import html
import re
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from conftest import call, command, rows
from saved_forms import (
    FASTA_FAULTS,
    FASTA_FORMS,
    NUMBER_FORMS,
    TABLE_FAULTS,
    TABLE_FORMS,
    TEXT_FAULTS,
    TEXT_FORMS,
    save,
)

from submito_tools.io.arrays import is_npz, read_arrays

DATASET = "--evidence any --max-identity 1 --fasta out/fasta --labels out/labels"
READERS = {
    "fasta": {
        "predict": "predict fasta --model model -o out/table",
        "features": "features fasta --recipe recipe -o out/arrays",
        "pssm": "pssm fasta --import matrices --allow-missing -o out/arrays",
        "cluster-cv": "cluster-cv fasta --labels labels --method random -o out/table",
        "split": "split fasta --chunks 2 --outdir out",
        "merge": "merge predictions --fasta fasta --format json -o out/json",
        "report": "report predictions --fasta fasta -o out/page",
        "dataset": f"dataset labels --sequences fasta {DATASET}",
    },
    "labels": {
        "cluster-cv": "cluster-cv fasta --labels labels --method random -o out/table",
        "train": "train features --labels labels -o out/model",
        "eval": "eval predictions --labels labels --bootstrap 10 -o out/table",
        "dataset": f"dataset labels --sequences fasta {DATASET}",
    },
    "folds": {
        "train": "train features --labels labels --folds folds --oof out/table",
        "eval": "eval predictions --labels labels --folds folds --bootstrap 10 -o out/table",
    },
    "predictions": {
        "eval": "eval predictions --labels labels --bootstrap 10 -o out/table",
        "merge": "merge predictions -o out/table",
        "report": "report predictions -o out/page",
    },
    "metrics": {"report": "report --metrics metrics -o out/page"},
    "uniprot": {"dataset": f"dataset uniprot {DATASET}"},
    "recipe": {
        "features": "features fasta --recipe recipe -o out/arrays",
        "train": "train features --labels labels --recipe recipe -o out/model",
    },
}


def spelled(*spellings):
    """With other words for the outer membrane, inner membrane, intermembrane space and matrix."""
    words = dict(zip(("outer_membrane", "inner_membrane", "intermembrane_space", "matrix"), spellings, strict=True))
    return lambda text: re.sub("|".join(words), lambda match: words[match[0]], text)


LABEL_FORMS = TABLE_FORMS | {
    "words": spelled("Outer Membrane", "inner mitochondrial membrane", "Inter-membrane space", "MATRIX"),
    "initials": spelled("MOM", "MIM", "IMS", "MM"),
    "uniprot": spelled("SL-0172", "Mitochondrion inner membrane.", "SL-0169", "Mitochondrion matrix"),
    "go": spelled("GO:0005741", "GO:0005743", "GO:0005758", "mitochondrial matrix [GO:0005759]"),
}
LABEL_FAULTS = TABLE_FAULTS | {"unknown label": (lambda text: text + "x\tnucleus\n", "unknown label 'nucleus'")}
FORMS = {"fasta": FASTA_FORMS, "labels": LABEL_FORMS, "uniprot": TABLE_FORMS, "recipe": TEXT_FORMS}
FAULTS = {
    "fasta": FASTA_FAULTS,
    "labels": LABEL_FAULTS,
    "recipe": {name: TEXT_FAULTS[name] for name in TEXT_FAULTS.keys() - {"empty", "cut short"}},
}
ODD_IDS = ["sp|P12345|NAME_HUMAN", "0012", "NA", "1e5", "n" * 300, "protéine"]


def cases(by_kind, default):
    return [
        (kind, tool, name) for kind in READERS for tool in READERS[kind] for name in sorted(by_kind.get(kind, default))
    ]


def outputs(line):
    Path("matrices").mkdir(exist_ok=True)
    call(line)
    found = {path.name: contents(path) for path in Path("out").iterdir()}
    shutil.rmtree("out")
    return found


def contents(path):
    if not is_npz(path):
        return path.read_bytes()
    arrays = read_arrays(path)
    return arrays.proteins, [values.tolist() for values in arrays.values]


def refused(line):
    Path("matrices").mkdir(exist_ok=True)
    message = call(line, status=1)
    assert not list(Path().glob("out/*"))
    return message


def edit(name, change):
    save(name, change(Path(name).read_text(encoding="utf-8")))


@pytest.fixture(scope="module")
def clean(tiny, tmp_path_factory):
    with chdir(shutil.copytree(tiny, tmp_path_factory.mktemp("clean") / "files")):
        return {line: outputs(line) for lines in READERS.values() for line in lines.values()}


@pytest.mark.parametrize(("kind", "tool", "form"), cases(FORMS, NUMBER_FORMS))
def test_a_saved_form_gives_the_clean_result(workspace, clean, kind, tool, form):
    edit(kind, FORMS.get(kind, NUMBER_FORMS)[form])
    assert outputs(READERS[kind][tool]) == clean[READERS[kind][tool]]


@pytest.mark.parametrize(("kind", "tool", "fault"), cases(FAULTS, TABLE_FAULTS))
def test_a_fault_is_named_with_its_file(workspace, kind, tool, fault):
    spoil, cause = FAULTS.get(kind, TABLE_FAULTS)[fault]
    edit(kind, spoil)
    assert re.match(f"error: {kind}(, line [0-9]+)?: .*{cause}", refused(READERS[kind][tool]))


@pytest.mark.parametrize("tool", READERS["fasta"])
def test_piped_gzip(workspace, clean, tool):
    line = READERS["fasta"][tool]
    Path("matrices").mkdir()
    arguments = ["-" if word == "fasta" else word for word in line.split()]
    subprocess.run(command(*arguments), input=gzip.compress(Path("fasta").read_bytes()), check=True, timeout=120)
    assert {path.name: contents(path) for path in Path("out").iterdir()} == clean[line]


def test_a_file_that_a_browser_unpacked_but_did_not_rename(workspace, clean):
    Path("fasta").rename("fasta.gz")
    line = READERS["fasta"]["predict"]
    assert outputs(line.replace("fasta", "fasta.gz")) == clean[line]


def test_odd_ids_pass_unchanged_through_every_step(workspace):
    ids = [row["id"] for row in rows(Path("labels"))]
    renamed = dict(zip(ids, ODD_IDS, strict=False))
    edit("fasta", lambda text: re.sub("|".join(renamed), lambda match: f" {renamed[match[0]]} a description", text))
    # A bare accession, and an accent stored apart from its letter.
    in_labels = renamed | {ids[0]: "P12345", ids[5]: "prote\u0301ine"}
    edit("labels", lambda text: re.sub("|".join(renamed), lambda match: in_labels[match[0]], text))
    call("pssm fasta --import . --allow-missing -o profiles")
    call("features fasta --recipe recipe -o features")
    call("cluster-cv fasta --labels labels -k 2 -o folds")
    call("train features --labels labels --folds folds --oof oof -o model")
    call("split fasta --chunks 1 --outdir chunks")
    call("predict chunks/chunk_00001.fasta --model model -o predictions")
    call("merge predictions --fasta fasta -o merged")
    call("eval oof --labels labels --folds folds --bootstrap 0 -o metrics")
    save("top", "".join(Path("merged").read_text(encoding="utf-8").splitlines(keepends=True)[: len(ODD_IDS) + 1]))
    call("report top --fasta fasta -o page")
    expected = [renamed.get(name, name) for name in ids]
    for table in ("folds", "oof", "merged"):
        assert [row["id"] for row in rows(Path(table))] == expected
    assert [protein.id for protein in read_arrays(Path("profiles")).proteins] == expected
    assert rows(Path("metrics"))[0]["n"] == "32"
    page = html.unescape(Path("page").read_text(encoding="utf-8"))
    assert all(f">{name}<" in page for name in ODD_IDS)


SEQUENCE = "MKVLAAGIVALLLAAGCSSHEEPRWQ"
# Id, sequence, flags, and whether it is scored.
ODD_RECORDS = [
    ("stop", f"{SEQUENCE}*{SEQUENCE}", "internal_stop", True),
    ("rare", SEQUENCE + "UOBZJX", "", True),
    ("vague", SEQUENCE + "X" * 20, "many_unknown", True),
    ("unknown", "X" * 30, "all_unknown", False),
    ("twice", SEQUENCE, "duplicate_id", True),
    ("blank", "", "empty", False),
    ("dna", "ACGT" * 20, "nucleotide", False),
    ("short", "MKVL", "short", False),
    ("micro", SEQUENCE[:16], "short", True),
    ("mature", SEQUENCE[1:], "no_initial_methionine", True),
    ("titin", SEQUENCE * 1350, "", True),
    ("twice", SEQUENCE[:-1], "duplicate_id", True),
]


@pytest.mark.parametrize(
    "steps",
    [
        ["predict odd --model model -o table"],
        ["features odd --recipe recipe -o arrays", "predict arrays --model model -o table"],
        ["features odd --recipe recipe -o part", "merge part -o arrays", "predict arrays --model model -o table"],
        [
            "split odd --chunks 1 --outdir chunks",
            "predict chunks/chunk_00001.fasta --model model -o part",
            "merge part --fasta odd -o table",
            "report table --fasta odd -o page",
        ],
    ],
    ids=["predict", "features", "merged features", "split, merge and report"],
)
def test_odd_records_keep_their_rows(workspace, steps):
    save("odd", "".join(f">{name}\n{sequence}\n" for name, sequence, _, _ in ODD_RECORDS))
    for step in steps:
        call(step)
    found = [(row["id"], int(row["length"]), row["flags"], bool(row["compartment"])) for row in rows(Path("table"))]
    assert found == [(name, len(text), *rest) for name, text, *rest in ODD_RECORDS]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (f">O82067\n{SEQUENCE}\n", "'O82067' appears more than once"),
        (">blank\n", "blank .empty"),
        (">dna\n" + "ACGT" * 9, "dna .nucl"),
    ],
    ids=["repeated id", "empty", "nucleotide"],
)
@pytest.mark.parametrize("tool", ["cluster-cv", "train"])
def test_training_refuses_and_names_an_unusable_record(workspace, tool, record, cause):
    edit("fasta", lambda text: text + record)
    call("features fasta --recipe recipe -o features")
    assert re.search(cause, refused(READERS["labels"][tool]))


@pytest.mark.parametrize(
    ("kind", "tool"), [("fasta", "dataset"), ("predictions", "eval"), ("folds", "eval"), ("labels", "eval")]
)
def test_joins_refuse_and_name_a_repeated_id(workspace, kind, tool):
    edit(kind, lambda text: text.replace("Q6DFM9", "O82067"))
    assert re.search("'O82067' .* more than once", refused(READERS[kind][tool]))


@pytest.mark.parametrize("tool", ["cluster-cv", "train", "eval"])
def test_labels_that_match_nothing_are_shown(workspace, tool):
    edit("labels", lambda text: text.replace("Q6DFM9", "SEPT-1"))
    assert re.search("match nothing.*'SEPT-1'", refused(READERS["labels"][tool]))
