"""Damaged files give a result or one line, never a traceback. FUZZ_CASES=5000 makes a longer run."""

import gzip
import io
import json
import lzma
import os
import random
import zipfile
from pathlib import Path

import pytest
from conftest import DATA, ROOT
from test_dataset import DOWNLOADS

from submito_tools.bundle.archive import load_model
from submito_tools.datasets.annotation import annotate, kingdom, mentions_mitochondria
from submito_tools.errors import SubmitoError
from submito_tools.io.arrays import read_arrays
from submito_tools.io.explanations import read_explanations
from submito_tools.io.fasta import Fasta
from submito_tools.io.folds import read_folds
from submito_tools.io.labels import read_labels
from submito_tools.io.metrics import read_metrics
from submito_tools.io.predictions import read_predictions, write_gff3, write_json
from submito_tools.io.pssm import read_pssm
from submito_tools.io.uniprot import read_uniprot
from submito_tools.recipes.loading import load_recipe

CASES = int(os.environ.get("FUZZ_CASES", 60))
TOKENS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"',;:|>*-.[]{}<&!?\xff"),
    *(b"", b"NA", b"inf", b"null", b"-1", b"1e999", b"9" * 30, b"//\n", b"[]", b"{}", b"\xef\xbb\xbf", "²".encode()),
]


def mutate(content, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        start, other = chance.randint(0, len(content)), chance.randint(0, len(content))
        stop = start + chance.choice((0, 1, 1, 2, 8, 40, len(content)))
        filler = chance.choice((chance.choice(TOKENS), chance.randbytes(1), content[other : other + 30]))
        content = content[:start] + filler + content[stop:]
    return content


def mutate_member(content, chance):
    """Inside a sound zip, so that checksums do not catch it first."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(packed, "w") as copy:
        chosen = chance.choice(source.namelist())
        for name in source.namelist():
            member, head = source.read(name), chance.choice((128, 1000))
            copy.writestr(name, mutate(member[:head], chance) + member[head:] if name == chosen else member)
    return packed.getvalue()


def mutate_value(content, chance):
    """Sound JSON with one value of another type."""
    node = document = json.loads(content)
    while True:
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key]) or chance.random() < 0.15:
            node[key] = chance.choice((None, 7, "text", [], {}, [7], True))
            return json.dumps(document).encode()
        node = node[key]


def convert_predictions(path):
    predictions, text = list(read_predictions(path)), io.StringIO()
    write_json(text, predictions)
    json.loads(text.getvalue(), parse_constant=pytest.fail)
    write_gff3(io.StringIO(), predictions)


def annotate_entries(path):
    for entry in read_uniprot(path):
        annotate(entry, False), kingdom(entry), mentions_mitochondria(entry)
        assert isinstance(entry.sequence, str)


def tiny_file(name):
    return lambda: Path(name).read_bytes()


def stored(name):
    return (DATA / "format-1" / name).read_bytes


def read_fasta(path):
    return list(Fasta(path))


def read_model(path):
    return list(load_model(str(path)).card.training_proteins())


TARGETS = {
    "fasta": ((DATA / "queries.fasta").read_bytes, mutate, read_fasta),
    "gzip": (lambda: gzip.compress(Path("fasta").read_bytes(), mtime=0), mutate, read_fasta),
    "xz": (lambda: lzma.compress(Path("fasta").read_bytes()), mutate, read_fasta),
    "labels": (tiny_file("labels"), mutate, lambda path: read_labels([path])),
    "folds": (tiny_file("folds"), mutate, read_folds),
    "predictions": (stored("predictions.tsv"), mutate, convert_predictions),
    "metrics": (tiny_file("metrics"), mutate, read_metrics),
    "matrix": ((ROOT / "tool_xml" / "test-data" / "tim10.pssm").read_bytes, mutate, read_pssm),
    "recipe": (tiny_file("recipe"), mutate, lambda path: load_recipe(str(path))),
    **{f"uniprot {form}": (text.encode, mutate, annotate_entries) for form, text in DOWNLOADS.items()},
    "uniprot values": (DOWNLOADS["json"].encode, mutate_value, annotate_entries),
    "npz": (stored("profiles.npz"), mutate, read_arrays),
    "npz members": (stored("profiles.npz"), mutate_member, read_arrays),
    "explanation members": (stored("explanations.npz"), mutate_member, read_explanations),
    "model": (tiny_file("model"), mutate, read_model),
    "model members": (tiny_file("model"), mutate_member, read_model),
}


@pytest.mark.parametrize("target", TARGETS)
def test_damage_gives_a_result_or_a_message(workspace, target):
    sample, damage, read = TARGETS[target]
    content, chance, path, refusals = sample(), random.Random(target), Path("damaged"), 0
    for _ in range(CASES):
        path.write_bytes(damage(content, chance))
        try:
            read(path)
        except SubmitoError as error:
            assert str(error).startswith("damaged")
            refusals += 1
    assert refusals
