"""The search of a model's reference, against Biopython's aligner."""

import random
import subprocess
import sys

import pytest
from Bio import Align
from conftest import DATA, ROOT
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.homology.reference import Entry, Reference
from submito_tools.io.fasta import Fasta
from submito_tools.records import AMINO_ACIDS

PROTEINS = list(Fasta(DATA / "training.fasta"))
REFERENCE = Reference([Entry(p.id, "", "", "matrix;nucleus", "listed", "", p.sequence) for p in PROTEINS])


def search(sequence, thorough=True):
    return REFERENCE.search(sequence, REFERENCE.index([sequence]), thorough=thorough)


def mutated(sequence, share, seed):
    draw = random.Random(seed)
    changed = [draw.choice(AMINO_ACIDS) if draw.random() < share else residue for residue in sequence]
    del changed[len(changed) // 2 : len(changed) // 2 + 3]
    return "".join(changed)


@pytest.mark.parametrize("protein", [p for p in PROTEINS if 150 < len(p.sequence) < 1200][::3], ids=lambda p: p.id)
def test_a_distant_copy_is_found_with_biopythons_identity(protein):
    query = mutated(protein.sequence, 0.45, protein.id)
    closest = search(query)[0]
    counts = Align.PairwiseAligner(scoring="blastp", mode="local").align(query, protein.sequence)[0].counts()
    expected = counts.identities / (counts.identities + counts.mismatches + counts.gaps)
    assert (closest.accession, closest.location, closest.same_sequence) == (protein.id, ("matrix", "nucleus"), False)
    assert closest.identity == pytest.approx(expected, abs=0.02)


def test_only_the_very_sequence_is_known():
    sequence = PROTEINS[0].sequence
    assert search(sequence, thorough=False)[0].same_sequence
    shortened = search(sequence[:-1], thorough=False)[0]
    assert (shortened.identity, shortened.same_sequence) == (1, False)


def test_shuffled_proteins_have_no_relatives():
    draw = random.Random(0)
    assert not any(search("".join(draw.sample(p.sequence, len(p.sequence)))) for p in PROTEINS)


def test_the_other_queries_change_nothing():
    queries = [mutated(protein.sequence, 0.5, 0) for protein in PROTEINS[:10]]
    shared = REFERENCE.index(queries)
    assert [REFERENCE.search(query, shared, thorough=True) for query in queries] == list(map(search, queries))


@given(st.text(AMINO_ACIDS + "XBZJUO", min_size=1, max_size=40), st.sampled_from(["", PROTEINS[3].sequence]))
def test_any_sequence_can_be_searched(start, rest):
    found = search(start + rest)
    assert all(0 < relative.identity <= 1 and 0 < relative.coverage <= 1 for relative in found)
    assert not rest or found[0].accession == PROTEINS[3].id


def test_names_cannot_break_the_stored_table():
    entry = REFERENCE.entries[0]._replace(name="two\twords\nhere")
    assert Reference.from_bytes(Reference([entry]).to_bytes()).entries == [entry._replace(name="two words here")]
    with pytest.raises(ValueError, match="reference"):
        Reference.from_bytes(Reference([entry._replace(sequence="MK-1")]).to_bytes())


def test_memory_does_not_grow_with_the_number_of_alignments():
    # In a process of its own, since memory that other tests have freed would hide the growth.
    program = """
from test_relatives import PROTEINS, REFERENCE
def resident_megabytes_after(alignments):
    for _ in range(alignments):
        REFERENCE.align(PROTEINS[0].sequence, (0, 1))
    return int(open("/proc/self/statm").read().split()[1]) / 256
before = resident_megabytes_after(100)
print(resident_megabytes_after(1500) - before)
"""
    grown = subprocess.run([sys.executable, "-c", program], cwd=ROOT / "tests", capture_output=True, check=True)
    assert float(grown.stdout) < 3
