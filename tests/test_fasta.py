import io
import itertools
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.errors import SubmitoError
from submito_tools.io.chunks import chunk_sizes
from submito_tools.io.fasta import MAX_RESIDUES, Fasta, make_protein, write_fasta
from submito_tools.records import AMINO_ACIDS

SEQUENCE = "MKVLAAGIVALLLAAGCSSHEEPRWQ"
CLEAN = f">one first\n{SEQUENCE}\n>two\n{SEQUENCE[:-2]}\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "in put.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(Fasta(path))

    return read


def test_ids_descriptions_and_sequences(read):
    found = [(p.id, p.description, p.sequence, p.flags) for p in read(CLEAN)]
    assert found == [("one", "first", SEQUENCE, ()), ("two", "", SEQUENCE[:-2], ())]


def test_repeated_id_flags_both_records(read):
    assert [p.flags for p in read(f"{CLEAN}>one\n{SEQUENCE}")] == [("duplicate_id",), (), ("duplicate_id",)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "MK!L\n", r"line 5: '!' is not an amino acid"),
        (CLEAN + "MKL\n" * MAX_RESIDUES, "line 3: 'two' is longer"),
    ],
    ids=["residue", "length"],
)
def test_a_refusal_names_the_line(read, content, cause):
    with pytest.raises(SubmitoError, match=f"in put.dat, {cause}"):
        read(content)


@given(st.lists(st.text("MKL", max_size=40) | st.just("ACGT" * 5), max_size=12), st.integers(1, 15))
def test_chunks_cover_the_file_and_each_can_be_read(read, tmp_path, sequences, chunks):
    records = [f">{number}\n{sequence}\n" for number, sequence in enumerate([*sequences[:3], SEQUENCE, *sequences[3:]])]
    proteins = read("".join(records))
    sizes = chunk_sizes(Fasta(tmp_path / "in put.dat"), chunks)
    bounds = itertools.pairwise(itertools.accumulate(sizes, initial=0))
    assert len(sizes) <= chunks
    assert [protein for start, stop in bounds for protein in read("".join(records[start:stop]))] == proteins


@given(
    st.lists(
        st.tuples(st.from_regex(r"[\w|=.é-]{1,20}", fullmatch=True), st.text(AMINO_ACIDS + "XU*", max_size=80)),
        unique_by=lambda record: record[0],
        max_size=6,
    )
)
def test_written_proteins_read_back(read, records):
    proteins = [make_protein("anchor:", SEQUENCE), *(make_protein(*record) for record in records)]
    text = io.StringIO()
    write_fasta(text, proteins)
    assert read(text.getvalue()) == proteins


@given(
    st.text("aé µ\u03b1\u2013한\u00a0\U0001d6fc", min_size=1, max_size=9),
    st.sampled_from(["utf-8", "utf-16"]),
    st.integers(0, 24),
)
def test_a_character_on_the_edge_of_the_sampled_block_is_decoded(read, text, encoding, shift):
    header = f">one é{text}é"
    padding = "\n" * (2**16 // (2 if encoding == "utf-16" else 1) - shift)
    assert read(f"{padding}{header}\n{SEQUENCE}".encode(encoding))[0].description == f"é{text}é"


@given(
    st.text(AMINO_ACIDS, min_size=1, max_size=200), st.sampled_from([3, 5, 10, 20]), st.integers(1, 8), st.booleans()
)
def test_residues_in_numbered_blocks_are_never_taken_for_words(sequence, width, per_line, lower):
    blocks = textwrap.wrap("M" + (sequence.lower() if lower else sequence), width)
    lines = [
        f"{start * width + 1} {' '.join(blocks[start : start + per_line])}" for start in range(0, len(blocks), per_line)
    ]
    assert make_protein("one", "\n".join(lines)).sequence == "M" + sequence


@given(st.binary(max_size=200) | st.text(">AMK*-\n\r 1@\0", max_size=60))
def test_any_bytes_give_proteins_or_a_message(read, content):
    try:
        proteins = read(content)
    except SubmitoError as error:
        assert "\n" not in str(error)
    else:
        assert all(p.id and (p.sequence.isalpha() or not p.scorable) for p in proteins)
