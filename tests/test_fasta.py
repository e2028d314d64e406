import gzip
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.errors import SubmitoError
from submito_tools.io.fasta import AMINO_ACIDS, MAX_RESIDUES, Fasta, make_protein, write_fasta

SEQUENCE = "MKVLAAGIVALLLAAGCSSHEEPRWQ"
CLEAN = f">one first\n{SEQUENCE}\n>two\n{SEQUENCE[:-2]}\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "in put.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(Fasta(path))

    return read


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN.replace(">two", "\ufeff>two"),
        "\n\n" + CLEAN.replace("\n", "  \n\n"),
        CLEAN.rstrip(),
        CLEAN.replace("LLL", "L\nL\nL"),
        CLEAN.replace("MKVL", "mKvl"),
        CLEAN.replace("MKVL", "  1 MK VL\u00a010 "),
        CLEAN.replace("WQ", "WQ*"),
        CLEAN.replace("WQ", "WQ."),
        CLEAN.replace("AAG", "A--AG"),
        CLEAN.replace(">", "> "),
        gzip.compress(CLEAN.encode()),
    ],
)
def test_saved_forms_read_as_the_clean_file(read, variant):
    assert read(variant) == read(CLEAN)
    assert [(p.id, p.sequence, p.flags) for p in read(variant)] == [("one", SEQUENCE, ()), ("two", SEQUENCE[:-2], ())]


@pytest.mark.parametrize(
    ("sequence", "flags", "scorable"),
    [
        (f"{SEQUENCE}*{SEQUENCE}", ("internal_stop",), True),
        (SEQUENCE + "UOBZJX", (), True),
        (SEQUENCE + "X" * 20, ("many_unknown",), True),
        ("X" * 30, ("all_unknown",), False),
        ("", ("empty",), False),
        ("ATGGCGTTAACCGGNTTAGCA", ("nucleotide",), False),
        ("MKVL", ("short",), True),
        (SEQUENCE[1:], ("no_initial_methionine",), True),
    ],
)
def test_flags(read, sequence, flags, scorable):
    protein = read(f">odd\n{sequence}\n{CLEAN}")[0]
    assert (protein.flags, protein.scorable) == (flags, scorable)


def test_repeated_id_flags_both_records(read):
    assert [p.flags for p in read(f"{CLEAN}>one\n{SEQUENCE}")] == [("duplicate_id",), (), ("duplicate_id",)]


def word_file():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("word/document.xml", CLEAN)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (SEQUENCE, "header"),
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
        (word_file(), "Word"),
        (gzip.compress(CLEAN.encode() * 50)[:-12], "truncated"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (">gene\n" + "ACGT" * 20, "nucleotide"),
        (CLEAN + "MKV>three\n", "line 5: '>' is not an amino acid"),
        (">\nMKV\n", "no id"),
        (">huge\n" + "MKL\n" * MAX_RESIDUES, "limit"),
    ],
    ids=lambda value: value[:10],
)
def test_refusal_names_the_file_and_the_cause(read, content, cause):
    with pytest.raises(SubmitoError, match=f"in put.dat.*{cause}"):
        read(content)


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


@given(st.binary(max_size=200) | st.text(">AMK*-\n\r 1@\0", max_size=60))
def test_any_bytes_give_proteins_or_a_message(read, content):
    try:
        proteins = read(content)
    except SubmitoError as error:
        assert "\n" not in str(error)
    else:
        assert all(p.id and (p.sequence.isalpha() or not p.scorable) for p in proteins)
