"""Files from BioMart, gffread, NCBI, search engines and Excel give the right rows, through the executables alone."""

import gzip
import io
import re
import subprocess
from pathlib import Path

import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from Bio.SeqUtils import seq3
from conftest import DATA, call, command, rows, run
from saved_forms import save, workbook, zipped

from submito_tools import api
from submito_tools.errors import SubmitoError
from submito_tools.io.arrays import read_arrays

pytestmark = pytest.mark.usefixtures("workspace")

FIRST, SECOND = (str(record.seq) for record in list(SeqIO.parse(DATA / "training.fasta", "fasta"))[:2])
MODELS_FLAGS = {"in_training", "uncertain"}
CLEAN = f">one\n{FIRST}\n>two\n{SECOND}\n"
TABLE = f"id,sequence\none,{FIRST}\ntwo,{SECOND}\n"


def predict(content):
    save("given", content)
    call("predict given --model model -o table")
    return flags_of_the_reader(rows(Path("table")))


def flags_of_the_reader(table):
    return [row | {"flags": ";".join(sorted(set(row["flags"].split(";")) - MODELS_FLAGS))} for row in table]


def refusal(content):
    save("given", content)
    message = call("predict given --model model -o refused", status=1)
    assert not Path("refused").exists()
    return message


def summary(table):
    return [(row["id"], int(row["length"]), row["flags"], bool(row["compartment"])) for row in table]


def aligned(gap="-"):
    width = max(len(FIRST), len(SECOND)) + 3
    return [(sequence[:9] + gap * (width - len(sequence)) + sequence[9:]) for sequence in (FIRST, SECOND)]


def saved_as(kind, sequences=(FIRST, SECOND)):
    names = zip(("one", "two"), sequences, strict=True)
    text = io.StringIO()
    records = [SeqRecord(Seq(seq), name, name, "", annotations={"molecule_type": "protein"}) for name, seq in names]
    SeqIO.write(records, text, kind)
    return text.getvalue()


@pytest.mark.parametrize(
    "words", ["Sequence unavailable", "SEQUENCEUNAVAILABLE", "NO SEQUENCE FOUND", "No peptide was found (404).", "N/A"]
)
def test_words_in_place_of_a_sequence_are_an_empty_record(words):
    assert summary(predict(f"{CLEAN}>gap\n{words}\n"))[2:] == [("gap", 0, "empty", False)]


def test_an_empty_record_does_not_make_nucleotides_a_protein_file():
    assert "nucleotide" in refusal(f">cdna\n{'ACGT' * 20}\n>gap\nSequence unavailable\n")


def test_every_chunk_can_be_predicted_despite_empty_records():
    save("given", "".join(f">gap{n}\nSequence unavailable\n" for n in range(30)) + CLEAN + ">last\nN/A\n")
    call("split given --chunks 20 --outdir chunks")
    chunks = sorted(Path("chunks").iterdir())
    called = [row["id"] for chunk in chunks for row in predict(chunk.read_text()) if row["compartment"]]
    assert (len(chunks), called) == (2, ["one", "two"])


@pytest.mark.parametrize(
    ("name", "row"),
    [("ss_pred", "CHE"), ("ss_conf", "987"), ("sa_dssp", "ABDE"), ("Consensus", "MKL+"), ("structure", "HHHHHCCEE")],
)
def test_an_alignments_annotation_row_is_not_scored(name, row):
    first, second = aligned()
    table = predict(f">one\n{first}\n>two\n{second}\n>{name}\n{(row * 100)[: len(first)]}\n")
    assert summary(table)[2] == (name, 0, "empty", False)
    assert table[:2] == predict(CLEAN)


def test_a_peptide_gets_no_call_but_a_microprotein_does():
    table = predict("".join(f">{length}\n{FIRST[:length]}\n" for length in (5, 14, 15, 20)))
    assert [(row["flags"], bool(row["compartment"])) for row in table] == [
        ("short", False),
        ("short", False),
        ("short", True),
        ("", True),
    ]


def test_decoys_are_not_scored_but_real_proteins_with_such_names_are():
    decoys = ["rev_sp|P1|A_HUMAN", "REV__P1", "DECOY_P1", "XXX_P1", "Reverse_sp|P1|A", "sp|P1_REVERSED|A_HUMAN"]
    real = ["REV_HV1H2", "sp|P04618|REV_HV1H2", "Reverse_transcriptase", "contam_sp|P1|A_HUMAN", "REV1"]
    table = predict("".join(f">{name} Carrier OS=Homo sapiens GN=ABC1\n{FIRST}\n" for name in decoys + real))
    assert [(row["flags"], bool(row["compartment"])) for row in table] == [("decoy", False)] * 6 + [("", True)] * 5


@pytest.mark.parametrize("separator", ["\t", " ", "|"])
def test_sequences_on_the_header_line_are_named_as_the_cause(separator):
    assert "line after its header" in refusal(f">one{separator}{FIRST}\n>two{separator}{SECOND}\n")


@pytest.mark.parametrize("stop", "*.")
def test_a_stop_is_flagged_and_keeps_its_position(stop):
    table = predict(f">one\n{FIRST[:30]}{stop}{FIRST[31:]}{stop}\n>two\n{FIRST}{stop}\n")
    assert summary(table) == [("one", len(FIRST), "internal_stop", True), ("two", len(FIRST), "", True)]
    call("split given --chunks 1 --outdir chunks")
    assert f"\n{FIRST[:30]}*{FIRST[31:]}\n" in Path("chunks/chunk_00001.fasta").read_text()


def test_a_dot_is_a_gap_only_in_an_alignment():
    a2m = f">one\n{FIRST[:9]}.{FIRST[9:]}\n>two\n{FIRST[:9]}k{FIRST[9:]}\n"
    assert [row["flags"] for row in predict(a2m)] == ["", ""]
    assert predict(">one\n{}\n>two\n{}\n".format(*aligned("."))) == predict(CLEAN)
    assert [row["flags"] for row in predict(a2m + f">three\n{SECOND}\n")] == ["internal_stop", "", ""]


def test_a_question_mark_is_an_unknown_residue():
    assert predict(f">one\n{FIRST[:20]}?{FIRST[20:]}?\n") == predict(f">one\n{FIRST[:20]}X{FIRST[20:]}X\n")


LIKE_THE_CLEAN_FILE = {
    "pir": lambda: f">P1;one\nSmall subunit - house mouse\n{FIRST}*\nC;Species: Mus\n>P1;two\nTIMM\n{SECOND}*\n",
    "pir from an aligner": lambda: ">P1;one\n\n{}*\n>P1;two\n\n{}*\n".format(*aligned()),
    "nameless empty record": lambda: CLEAN.replace(">two", ">\nSequence unavailable\n>two") + "[success]\n",
    "cat without a line break": lambda: CLEAN.replace("\n>", ">"),
    "three-letter code": lambda: f">one\n{seq3(FIRST)}\n>two\n{' '.join(map(seq3, SECOND))}\n",
    "latin-1": lambda: CLEAN.replace("two", "two protéine 10 µm").encode("latin-1"),
    "latin-1, far into the file": lambda: ("\n" * 200_000 + CLEAN.replace("two", "two é")).encode("latin-1"),
    "utf-16": lambda: CLEAN.encode("utf-16"),
    "ncbi datasets": lambda: zipped(
        {
            "README.md": "# NCBI Datasets\n",
            "data/genomic.fna": ">chromosome I\nACGTNacgtn\n",
            "data/protein.faa": CLEAN,
            "__MACOSX/data/._protein.faa": "\0",
        }
    ),
    "gzip in a zip": lambda: zipped({"notes": "none", "proteins.gz": gzip.compress(CLEAN.encode())}),
    "csv": lambda: TABLE,
    "excel's csv": lambda: TABLE.replace("id,sequence", "Name,Sequence,Größe").replace(",", ";").encode("cp1252"),
    "excel's unicode text": lambda: TABLE.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "workbook": lambda: workbook(TABLE.replace(",", "\t")),
    "workbook with a cover sheet": lambda: workbook("Read me", TABLE.replace(",", "\t"), "", "Notes"),
    "uniprot's tsv": lambda: f"Entry\tLength\tSequence\none\t1\t{FIRST}\ntwo\t2\t{SECOND}\n",
    "genpept": lambda: saved_as("genbank"),
    "clustal": lambda: saved_as("clustal", aligned()),
    "stockholm": lambda: saved_as("stockholm", aligned()).replace("//", f"#=GC SS_cons {'H' * len(aligned()[0])}\n//"),
}


@pytest.mark.parametrize("form", LIKE_THE_CLEAN_FILE)
def test_another_form_gives_the_clean_files_rows(form):
    assert predict(LIKE_THE_CLEAN_FILE[form]()) == predict(CLEAN)


NAMED_WITH_A_WAY_OUT = {
    "phylip": (lambda: saved_as("phylip", aligned()), "PHYLIP; save .* as FASTA"),
    "nexus": (lambda: saved_as("nexus", aligned()), "NEXUS; save"),
    "structure": (lambda: "HEADER    OXIDOREDUCTASE\n", "PDB"),
    "gff": (lambda: "##gff-version 3\nchr1\t.\tgene\n", "GFF; extract"),
    "web page": (lambda: "<!DOCTYPE html>\n<html>", "web page"),
    "7-zip": (lambda: b"7z\xbc\xaf\x27\x1c\0\4", "7-Zip archive; unpack"),
    "old excel": (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "save it as .xlsx"),
    "two proteomes": (lambda: zipped({"a.faa": CLEAN, "b.faa": CLEAN}), "2 protein FASTA files .'a.faa', 'b.faa'"),
    "two sheets": (lambda: workbook("id\tsequence", "id\tsequence"), "several sheets"),
    "cut zip": (lambda: zipped({"a.faa": CLEAN})[:-30], "truncated"),
    "cut genpept": (lambda: saved_as("genbank")[:-60], "truncated or damaged GenPept"),
    "cut cell": (lambda: f"id,sequence\ntitin,{'M' * 32_767}\n", "spreadsheet has cut"),
    "two-line header": (lambda: f">one\nsmall subunit of the mouse\n{FIRST}\n", "line 2: .* header must be one line"),
}


@pytest.mark.parametrize("form", NAMED_WITH_A_WAY_OUT)
def test_what_cannot_be_read_is_named(form):
    content, cause = NAMED_WITH_A_WAY_OUT[form]
    assert re.search(cause, refusal(content()))


def test_several_files_make_one_table():
    save("a", f">one\n{FIRST}")
    save("b", f"id,sequence\ntwo,{SECOND}\n")
    call("predict a b --model model -o both")
    assert flags_of_the_reader(rows(Path("both"))) == predict(CLEAN)


@pytest.mark.parametrize(
    ("name", "advice"), [(".", "folder; name the files"), (FIRST, "save it as FASTA"), (FIRST * 9, "save it as FASTA")]
)
def test_a_folder_or_a_sequence_in_place_of_a_file(name, advice):
    assert advice in call(f"predict {name} --model model -o predictions", status=1)


def test_an_ensembl_header_names_its_protein_in_the_report():
    fields = "pep gene:ENSG01.1 transcript:ENST01.1 gene_symbol:ABC1 description:example carrier [Source:HGNC]"
    predict(f">ENSP01.1 {fields}\n{FIRST}\n")
    call("report table --fasta given -o page")
    page = Path("page").read_text(encoding="utf-8")
    assert "ABC1" in page and "example carrier" in page and "gene_symbol:" not in page


def test_features_files_keep_descriptions():
    save("given", CLEAN.replace("two", "two protéine OS=Homo sapiens GN=ABC1"))
    call("features given --recipe recipe -o part")
    call("merge part -o arrays")
    assert [p.description for p in read_arrays(Path("arrays")).proteins] == ["", "protéine OS=Homo sapiens GN=ABC1"]


def test_the_summary_says_that_first_words_repeat():
    save("given", f">Homo sapiens 1\n{FIRST}\n>Homo sapiens 2\n{SECOND}\n")
    done = subprocess.run(command("predict", "given", "--model", "model"), capture_output=True, text=True, check=True)
    assert re.search("share an id .'Homo'.*first word", done.stderr)


def with_column(values):
    header, *lines = Path("labels").read_text().splitlines()
    labelled = (f"{line}\t{values[number % len(values)]}\n" for number, line in enumerate(lines))
    save("labels", f"{header}\tsource\n" + "".join(labelled))


def test_spellings_of_a_group_are_one_group():
    with_column(["Café lab", "Café lab", "CAFÉ  Lab", "cafe\u0301\u00a0lab"])
    call("eval predictions --labels labels --by source --bootstrap 0 -o scores")
    assert {row["group"] for row in rows(Path("scores"))} == {"all", "Café lab"}


def test_a_column_without_values_makes_no_groups():
    with_column([""])
    assert "'source' has no values" in call("eval predictions --labels labels --by source -o scores", status=1)


@pytest.mark.parametrize("given", [lambda record: record, lambda record: record.seq], ids=["SeqRecord", "Seq"])
def test_one_biopython_record_is_one_protein(given):
    save("one.fa", f">one\n{FIRST}\n")
    assert list(api.predict(given(SeqIO.read("one.fa", "fasta")), "model")["length"]) == [len(FIRST)]


def test_file_names_in_a_list_are_files():
    save("one.fa", f">one\n{FIRST}\n")
    save("two", f">two\n{SECOND}\n")
    assert list(api.predict(["one.fa", "two", Path("one.fa")], "model")["id"]) == ["one", "two", "one"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [("missing.fa", "No such file"), (["missing.fasta"], "No such file"), (["fasta", FIRST], "give one kind")],
    ids=["name", "list", "mixed"],
)
def test_a_file_name_is_never_a_peptide(given, cause):
    with pytest.raises(SubmitoError, match=cause):
        api.predict(given, "model")


def test_a_workbook_on_a_pipe():
    table = subprocess.run(
        command("predict", "-", "--model", "model"), input=workbook(TABLE.replace(",", "\t")), capture_output=True
    )
    assert table.stdout.decode() == run("predict", "-", "--model", "model", input=CLEAN).stdout
