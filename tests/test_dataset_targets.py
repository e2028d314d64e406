"""Signals, segments, and what mito-dataset makes of several statements about one protein."""

import random
from contextlib import chdir
from pathlib import Path

import pytest
from conftest import DATA, call, rows
from hypothesis import given
from hypothesis import strategies as st

from submito_tools.datasets.targets import read_targets
from submito_tools.io.fasta import Fasta
from submito_tools.io.labels import read_labels
from submito_tools.io.uniprot import Entry, FeatureKind, parse_features
from submito_tools.records import AMINO_ACIDS

PLACE, GO = "Subcellular location [CC]", "Gene Ontology (cellular component)"
TRANSIT, SIGNAL, MEMBRANE = "Transit peptide", "Signal peptide", "Transmembrane"
SEEN = '/evidence="ECO:0000269|PubMed:1"'
PRESEQUENCE = 'TRANSIT 1..20; /note="Mitochondrion"'
GO_MITOCHONDRION = "mitochondrion [GO:0005739]"
GO_OUTER_MEMBRANE = "mitochondrial outer membrane [GO:0005741]"
EVERYTHING = "--evidence any --keep-unplaced --keep-dual --max-identity 1"
DISMUTASE = next(protein.sequence for protein in Fasta(DATA / "queries.fasta") if "SODM" in protein.id)


def mutant(sequence, share, seed=0):
    """The sequence with this share of its residues changed."""
    rng = random.Random(seed)
    changed = set(rng.sample(range(1, len(sequence)), round(share * (len(sequence) - 1))))
    return "".join(rng.choice(AMINO_ACIDS.replace(a, "")) if i in changed else a for i, a in enumerate(sequence))


def unrelated(seed):
    return mutant(DISMUTASE, 1, seed)


@pytest.fixture
def build(tmp_path):
    """Run mito-dataset on downloads, each a list of entries, and give the rows by id."""

    def build(*downloads, options=EVERYTHING):
        for number, entries in enumerate(downloads):
            entries = [{"Entry": "P1", "Sequence": DISMUTASE} | entry for entry in entries]
            columns = list(dict.fromkeys(column for entry in entries for column in entry))
            lines = [columns, *([entry.get(column, "") for column in columns] for entry in entries)]
            Path(f"download{number}").write_text("".join("\t".join(line) + "\n" for line in lines))
        names = " ".join(f"download{number}" for number in range(len(downloads)))
        call(f"dataset {names} --fasta out.fasta --labels out.tsv --threads 1 {options}")
        return {row["id"]: row for row in rows(Path("out.tsv"))}

    with chdir(tmp_path):
        yield build


def cells(row, columns):
    return ",".join(row[column] for column in columns.split())


@pytest.mark.parametrize(
    ("transit", "expected"),
    [
        (f"{PRESEQUENCE}; {SEEN}", "mitochondrion,,presequence,experimental,20,experimental"),
        ('TRANSIT 1..?; /note="Mitochondrion"', "mitochondrion,,presequence,inferred,,"),
        ('TRANSIT 1..>20; /note="Mitochondrion"', "mitochondrion,,presequence,inferred,,"),
        ('TRANSIT 1..900; /note="Mitochondrion"', "mitochondrion,,presequence,inferred,,"),
        ('TRANSIT 1..20; /note="Mitochondrion; not cleaved"', "mitochondrion,,,,,"),
        ('TRANSIT 1..40; /note="Chloroplast and mitochondrion"', "mitochondrion,plastid,,,,"),
        (
            f'TRANSIT 1..40; /note="Chloroplast"; TRANSIT 41..70; /note="Thylakoid"; {SEEN}',
            "not_mitochondrial,plastid,plastid_transit,experimental,40,inferred",
        ),
        (
            'TRANSIT 1..?; /note="Chloroplast"; TRANSIT ?..70; /note="Thylakoid"',
            "not_mitochondrial,plastid,plastid_transit,inferred,,",
        ),
    ],
    ids=range(8),
)
def test_a_transit_peptide_gives_a_place_and_a_target(build, transit, expected):
    row = build([{TRANSIT: transit}])["P1"]
    assert cells(row, "compartment elsewhere signal signal_evidence cleavage_site site_evidence") == expected


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("Cytoplasm.", "none,none"),
        ("Mitochondrion matrix.", ",none"),
        ("Plastid, chloroplast stroma.", ",none"),
        ("Mitochondrion outer membrane.", "none,"),
        ("Mitochondrion inner membrane; Peripheral membrane protein.", ",none"),
        ("Mitochondrion inner membrane; Multi-pass membrane protein.", ","),
    ],
)
def test_an_absent_feature_counts_only_where_it_means_something(build, comment, expected):
    assert cells(build([{PLACE: comment, TRANSIT: "", SIGNAL: "", MEMBRANE: ""}])["P1"], "signal segments") == expected
    assert cells(build([{PLACE: comment, TRANSIT: ""}])["P1"], "signal segments") == ","


def test_downloads_are_merged_by_sequence(build):
    found = build(
        [{PLACE: "Mitochondrion matrix {ECO:0000269}. Cytoplasm. Nucleus."}],
        [{"Entry": "P2", "Gene Names": "SOD2", TRANSIT: PRESEQUENCE}],
        [{TRANSIT: f'TRANSIT 1..24; /note="Mitochondrion"; {SEEN}'}],
        # Another version of the sequence, whose positions must not be used.
        [{"Sequence": "MAA" + DISMUTASE, MEMBRANE: 'TRANSMEM 30..50; /note="Helical"'}],
    )
    assert list(found) == ["P1"]
    columns = "compartment evidence elsewhere other_places name cleavage_site segments"
    assert cells(found["P1"], columns) == "matrix,experimental,nucleus,nucleus;cytoplasm,SOD2,24,"


def test_proteomes_give_the_sequence_and_the_names(build):
    Path("proteome").write_text(f">sp|P1|SODM_HUMAN Dismutase OS=Homo sapiens OX=9606 GN=SOD2\nMAA{DISMUTASE}\n")
    row = build([{PLACE: "Mitochondrion matrix.", TRANSIT: PRESEQUENCE}], options=f"{EVERYTHING} --proteomes proteome")
    assert cells(row["P1"], "compartment name organism cleavage_site") == "matrix,SOD2,Homo sapiens,"
    assert Path("out.fasta").read_text() == f">P1\nMAA{DISMUTASE}\n"


def test_unlocated_proteins_need_their_option(build):
    download = [
        {PLACE: "Nucleus {ECO:0000269}."},
        {"Entry": "P2", "Sequence": unrelated(1), SIGNAL: f"SIGNAL 1..18; {SEEN}"},
    ]
    assert list(build(download, options="--max-identity 1")) == ["P1"]
    row = build(download, options="--max-identity 1 --keep-unlocated")["P2"]
    assert cells(row, "compartment evidence signal cleavage_site") == "unlocated,,signal_peptide,18"
    assert cells(build(download)["P2"], "compartment evidence") == "not_mitochondrial,inferred"


def test_the_label_table_is_valid_input_and_loses_nothing(build):
    download = [
        {PLACE: "Mitochondrion inner membrane {ECO:0000269}; Single-pass membrane protein. Nucleus."}
        | {TRANSIT: PRESEQUENCE, MEMBRANE: f'TRANSMEM 30..50; /note="Helical"; {SEEN}', "Gene Names": "TST1"},
        {"Entry": "P2", "Sequence": unrelated(1), MEMBRANE: 'TRANSMEM 5..14; /note="Beta stranded"'},
        {"Entry": "P3", "Sequence": unrelated(2), GO: GO_OUTER_MEMBRANE},
    ]
    first = build(download, options=f"{EVERYTHING} --keep-unlocated")
    assert read_labels([Path("out.tsv")])["P1"].segments[0][:3] == ("helix", 30, 50)
    Path("out.tsv").rename("download0")
    call(f"dataset download0 --sequences out.fasta --fasta b.fasta --labels b.tsv {EVERYTHING} --keep-unlocated")
    assert rows(Path("b.tsv")) == list(first.values())


def test_a_presequence_confirms_a_go_term(build):
    assert build([{GO: GO_MITOCHONDRION}])["P1"]["evidence"] == "go"
    assert build([{GO: GO_MITOCHONDRION}], [{TRANSIT: PRESEQUENCE}])["P1"]["evidence"] == "inferred"


def test_better_evidence_overrules_go_terms(build):
    comments = [
        {PLACE: "[Isoform 1]: Endoplasmic reticulum membrane. SUBCELLULAR LOCATION: [Isoform 2]: Cytoplasm."},
        {"Entry": "vague", "Sequence": unrelated(1), PLACE: "Membrane."},
    ]
    terms = [
        {GO: GO_OUTER_MEMBRANE},
        {"Entry": "vague", "Sequence": unrelated(1), GO: GO_MITOCHONDRION},
        {"Entry": "orthologue", "Sequence": mutant(DISMUTASE, 0.12), GO: GO_OUTER_MEMBRANE},
        {"Entry": "paralogue", "Sequence": mutant(DISMUTASE, 0.35), GO: GO_MITOCHONDRION},
        {"Entry": "contaminant", "Sequence": unrelated(2), GO: f"{GO_MITOCHONDRION}; plastid [GO:0009536]"},
        {"Entry": "bacterial", "Sequence": unrelated(3), GO: GO_MITOCHONDRION, "Taxonomic lineage": "Bacteria"},
    ]
    trusting = build(comments, terms)
    assert (len(trusting), trusting["P1"]["compartment"]) == (6, "outer_membrane")
    vetted = {key: row["compartment"] for key, row in build(comments, terms, options=f"{EVERYTHING} --vet-go").items()}
    assert vetted == {"P1": "not_mitochondrial", "vague": "mitochondrion", "paralogue": "mitochondrion"}


def test_lookalikes_stay_and_only_go_labels_are_thinned(build):
    download = [
        {PLACE: "Mitochondrion matrix."},
        {"Entry": "orthologue", "Sequence": mutant(DISMUTASE, 0.05), PLACE: "Mitochondrion matrix."},
        {"Entry": "long", "Sequence": unrelated(1), GO: GO_MITOCHONDRION},
        {"Entry": "short", "Sequence": unrelated(1)[:-9], GO: GO_MITOCHONDRION},
        {"Entry": "twin", "Sequence": mutant(DISMUTASE[23:], 0.25), GO: "cytoplasm [GO:0005737]"},
        {"Entry": "stranger", "Sequence": unrelated(2), GO: "cytoplasm [GO:0005737]", MEMBRANE: ""},
        {"Entry": "peptide", "Sequence": "MKVLAAGIV", PLACE: "Nucleus."},
        {"Entry": "curated", "Sequence": unrelated(3), PLACE: "Nucleus."},
    ]
    found = build(download, options="--evidence any --keep-unplaced --thin-only-go --max-negatives 0 --keep-lookalikes")
    assert {key: row["resembles"] for key, row in found.items() if row["resembles"]} == {"twin": "P1"}
    assert set(found) == {"P1", "orthologue", "long", "twin", "curated"}


POSITIONS = st.sampled_from(["?", "?7", "<1", ">30", "0", "1", "5", "20", "49", "50", "51"])
NOTES = st.sampled_from(["Mitochondrion", "Chloroplast", "Thylakoid", "Helical", "Beta stranded", "Peroxisome", ""])


@given(st.lists(st.tuples(st.sampled_from(FeatureKind), POSITIONS, POSITIONS, NOTES), max_size=4))
def test_targets_always_lie_within_the_sequence(features):
    text = "; ".join(f'{kind} {start}..{end}; /note="{note}"' for kind, start, end, note in features)
    entry = Entry("P1", "M" * 50, features=parse_features(text), feature_fields=frozenset(FeatureKind))
    targets = read_targets(entry, None, 50)
    assert len(entry.features) == len(features)
    assert targets.cleavage_site is None or (targets.signal and 1 <= targets.cleavage_site < 50)
    assert all(1 <= segment.start <= segment.end <= 50 for segment in targets.segments or ())
