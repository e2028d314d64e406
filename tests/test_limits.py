"""Files that are too large, damaged, foreign or from a later release."""

import gzip
import io
import json
import re
import resource
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

import numpy as np
import onnx
import pytest
from conftest import DATA, ROOT, call, refusal
from openpyxl.xml.constants import SHARED_STRINGS
from saved_forms import workbook

from submito_tools.bundle import archive as model_file
from submito_tools.bundle import vetting
from submito_tools.io import arrays, fasta, files, unpacking
from submito_tools.recipes import loading

ARRAY_READERS = [
    ("features", "predict bad --model model -o out"),
    ("features", "train bad --labels labels -o out"),
    ("features", "merge features bad -o out"),
    ("profiles", "features queries --recipe pspcp --pssm bad -o out"),
    ("profiles", "predict queries --model pspcp --assume-mitochondrial --pssm bad -o out"),
    ("explanations", "report predictions --explain bad -o out"),
]
MODEL_READERS = [
    "predict fasta --model bad -o out",
    "eval predictions --labels labels --model bad -o out",
    "split --needs-of-model bad",
]


@pytest.fixture(autouse=True)
def stored_files(workspace):
    shutil.copy(DATA / "queries.fasta", "queries")
    for kind in ("profiles", "explanations"):
        shutil.copy(DATA / "format-1" / f"{kind}.npz", kind)


def members(name):
    with zipfile.ZipFile(name) as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def zipped(contents, method=zipfile.ZIP_STORED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()


def npz(stored, **changes):
    packed = io.BytesIO()
    np.savez(packed, **{**stored, **changes})
    return packed.getvalue()


def with_meta(stored, **changes):
    return npz(stored, meta=json.dumps(json.loads(str(stored["meta"])) | changes))


ARRAY_FAULTS = {
    "truncated": (lambda stored: npz(stored)[:-200], "truncated"),
    "newer": (lambda stored: with_meta(stored, format_version=2), "format version 2.*upgrade"),
    "another kind": (lambda stored: with_meta(stored, kind="weights"), "holds weights"),
    "another program's": (lambda stored: npz({"x": np.ones(3)}), "is not .* (of mito-|from submito)"),
    "pickled": (lambda stored: npz(stored, ids=stored["ids"].astype(object)), "allow_pickle"),
    "rows missing": (lambda stored: npz(stored, values=stored["values"][1:]), "disagree in size"),
    "not numbers": (lambda stored: npz(stored, values=stored["values"] * np.nan), "not finite"),
    "offsets": (lambda stored: npz(stored, residue_offsets=stored["residue_offsets"][::-1]), "offsets"),
    "residues": (lambda stored: npz(stored, residues=stored["residues"] // 2), "sequences"),
    "no text": (lambda stored: npz(stored, ids=np.full(len(stored["ids"]), 2**31, "u4").view("U1")), "utf-32"),
}


@pytest.mark.parametrize("fault", ARRAY_FAULTS)
@pytest.mark.parametrize(("kind", "line"), ARRAY_READERS, ids=lambda value: value.split()[0])
def test_bad_array_files(kind, line, fault):
    spoil, cause = ARRAY_FAULTS[fault]
    with np.load(kind) as stored:
        Path("bad").write_bytes(spoil(dict(stored)))
    assert_refused(line, cause)


def assert_refused(line, cause):
    assert re.match(f"error: bad: .*{cause}", call(line, status=1))
    assert not Path("out").exists()


def test_profiles_of_another_width():
    with np.load("profiles") as stored:
        Path("bad").write_bytes(npz(stored, values=stored["values"][:, :19]))
    assert_refused("features queries --recipe pspcp --pssm bad -o out", "not 20 for each residue")


def changed(name, change):
    return lambda model: zipped(model | {name: change(model[name])})


def with_external_data(graph):
    model = onnx.load_from_string(graph)
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], "fasta")
    return model.SerializeToString()


def with_a_constant_node(graph):
    """A tensor in an attribute can name an external file too."""
    model = onnx.load_from_string(with_external_data(graph))
    tensor = model.graph.initializer.pop(0)
    model.graph.node.insert(0, onnx.helper.make_node("Constant", [], [tensor.name], value=tensor))
    return model.SerializeToString()


GRAPH = "compartments-0.onnx"
MODEL_FAULTS = {
    "truncated": (lambda model: zipped(model)[:-200], "truncated"),
    "newer": (changed("card.yaml", lambda card: b"format_version: 99\nnew: 1"), "format version 99.*upgrade"),
    "another program's": (lambda model: zipped({"config.json": "{}"}), "is not a model"),
    "a bare graph": (lambda model: model[GRAPH], "is not a model"),
    "no graphs": (lambda model: zipped({"card.yaml": model["card.yaml"]}), "no item named .*compartments"),
    "python tag": (changed("card.yaml", lambda card: card + b"x: !!python/object/apply:os.mkdir [out]"), "YAML"),
    "external data": (changed(GRAPH, with_external_data), "external file"),
    "external constant": (changed(GRAPH, with_a_constant_node), "operators"),
    "bzip2": (lambda model: zipped(model, zipfile.ZIP_BZIP2), "other than deflate"),
}


@pytest.mark.parametrize("fault", MODEL_FAULTS)
@pytest.mark.parametrize("line", MODEL_READERS, ids=lambda line: line.split()[0])
def test_bad_models(line, fault):
    spoil, cause = MODEL_FAULTS[fault]
    Path("bad").write_bytes(spoil(members("model")))
    assert_refused(line, cause)


def test_names_in_a_model_never_reach_the_disk(workspace):
    model = members("model")
    model["card.yaml"] = model["card.yaml"].replace(GRAPH.encode(), b"compartments-0/../../escaped")
    model |= {"compartments-0/../../escaped": model.pop(GRAPH), "../escaped": b"", str(workspace / "escaped"): b""}
    Path("odd").write_bytes(zipped(model))
    call("predict fasta --model odd -o out")
    assert not list(workspace.parent.rglob("escaped"))


def bomb(name, declared, checksum_fits=False):
    """A zip whose one member unpacks to 2 GiB of spaces, whatever size it declares."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    content = bytearray(zipped({name: block * 2048}))
    entry = content.rindex(b"PK\x01\x02")
    struct.pack_into("<H", content, entry + 10, zipfile.ZIP_DEFLATED)
    struct.pack_into("<I", content, entry + 24, declared)
    if checksum_fits:
        struct.pack_into("<I", content, entry + 16, zlib.crc32(b" " * declared))
    return content


def declaring(size, name="meta.npy"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, b"")
        archive.getinfo(name).file_size = size
    return packed.getvalue()


def array_header(shape):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f4", "fortran_order": False, "shape": shape})
    return zipped({"meta.npy": header.getvalue()})


def endless(start, unit):
    """About 2 GiB, as gzip."""
    return gzip.compress(start) + gzip.compress(unit * (2**20 // len(unit))) * 2048


def understated_workbook():
    content = io.BytesIO(bomb("[Content_Types].xml", 100, checksum_fits=True))
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr("xl/workbook.xml", "")
    return content.getvalue()


def changed_workbook(rows_xml, shared_text=""):
    """A small workbook whose sheet has these rows, and one shared text for them to refer to."""
    parts = members(io.BytesIO(workbook("id\tsequence")))
    namespace = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    strings = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        b"<Override", strings.encode() + b"<Override", 1
    )
    parts["xl/strings.xml"] = f"<sst {namespace}><si><t>{shared_text}</t></si></sst>"
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet {namespace}><sheetData>{rows_xml}</sheetData></worksheet>"
    return zipped(parts, zipfile.ZIP_DEFLATED)


SPLIT, MODEL, RECIPE = "split bad --chunks 1 --outdir out", "split --needs-of-model bad", "split --needs-of-recipe bad"
PAST_THE_LIMITS = {
    "protein": (SPLIT, lambda: endless(b">a\n", b"MKL" * 20 + b"\n"), "100,000 residues"),
    "fasta line": (SPLIT, lambda: endless(b">a\n", b"M"), "10,000,000 characters"),
    "table line": ("merge bad", lambda: endless(b"id,compartment\n", b"a"), "10,000,000 characters"),
    "archive": (SPLIT, lambda: declaring(5 * 2**30, "proteins.faa"), "limit of 4 GiB"),
    "understated archive": (SPLIT, lambda: bomb("proteins.faa", 100), "damaged"),
    "workbook": (SPLIT, lambda: bomb("xl/workbook.xml", 2**31), "limit of 256 MiB"),
    "understated workbook": (SPLIT, understated_workbook, "damaged workbook"),
    "repeated cell": (
        SPLIT,
        lambda: changed_workbook('<row><c t="s"><v>0</v></c></row>' * 10**5, "M" * 30_000),
        "limit of 256 MiB",
    ),
    "far cells": (SPLIT, lambda: changed_workbook('<row><c r="XFD1"><v>0</v></c></row>' * 10**5), "10,000,000 cells"),
    "far row": (SPLIT, lambda: changed_workbook('<row r="99999999999"><c><v>0</v></c></row>'), "10,000,000 cells"),
    "npz": ("merge bad -o out", lambda: declaring(17 * 2**30), "limit of 16 GiB"),
    "array header": ("merge bad -o out", lambda: array_header((10**6, 10**6)), "shorter than its header"),
    "model": (MODEL, lambda: bomb("card.yaml", 2**31), "limit of 1 GiB"),
    "card": (MODEL, lambda: bomb("card.yaml", 2**29), "limit of 64 MiB"),
    "understated card": (MODEL, lambda: bomb("card.yaml", 100), "damaged"),
    "nested card": (MODEL, lambda: zipped({"card.yaml": "[" * 10**6}), "nest"),
    "recipe": (RECIPE, lambda: endless(b"", b"# more\n"), "100,000 characters"),
    "endless card": (MODEL, lambda: zipped({"card.yaml": "x: [" + "0," * 10**7}), "200,000 items"),
    "nested recipe": (RECIPE, lambda: b"[" * 99_000, "nest"),
    "21 levels": (RECIPE, lambda: b"[" * 21 + b"]" * 21, "20 levels"),
    "aliases": (RECIPE, lambda: b"a: &a [1, 1]\nb: [*a, *a]", "aliases"),
    "nested json": ("dataset bad --fasta out --labels out2", lambda: b"[" * 10**6, "not a complete UniProt"),
}


@pytest.mark.parametrize("case", PAST_THE_LIMITS)
def test_refusal_takes_little_memory_and_time(case):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))

    line, content, cause = PAST_THE_LIMITS[case]
    Path("bad").write_bytes(content())
    assert cause in refusal(*line.split(), preexec_fn=cap)


def test_the_manual_states_the_limits():
    manual = (ROOT / "docs" / "inputs.md").read_text(encoding="utf-8")
    limits = [
        f"{fasta.MAX_RESIDUES:,} residues",
        f"{files.MAX_LINE_CHARACTERS:,} characters",
        f"{unpacking.MAX_ARCHIVED_BYTES >> 30} GiB",
        f"{unpacking.MAX_WORKBOOK_BYTES >> 20} MiB",
        f"{unpacking.MAX_WORKBOOK_CELLS:,} cells",
        f"{vetting.MAX_GRAPH_BYTES >> 30} GiB",
        f"{vetting.MAX_MODEL_BYTES >> 30} GiB",
        f"{arrays.MAX_UNPACKED_BYTES >> 30} GiB",
        f"{model_file.MAX_UNPACKED_BYTES >> 30} GiB",
        f"{model_file.MAX_CARD_BYTES >> 20} MiB",
        f"{loading.MAX_RECIPE_CHARACTERS:,} characters",
        f"{loading.MAX_YAML_DEPTH} levels",
    ]
    assert [limit for limit in limits if f" {limit}" not in manual] == []
