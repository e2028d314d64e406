"""The shipped default, on proteins that a biologist would try first. Most are known to it, so this is no accuracy."""

import pytest
from conftest import DATA, EXAMPLE, refusal, rows, run

from submito_tools import api
from submito_tools.features.esm_encoder import Encoder
from submito_tools.io.fasta import Fasta
from submito_tools.records import COMPARTMENTS

PANEL = DATA / "textbook.fasta"
SEQUENCES = {protein.description.split()[0]: protein.sequence for protein in Fasta(PANEL)}
PLACES = dict(protein.description.split() for protein in Fasta(PANEL))
ALBUMIN = next(protein.sequence for protein in Fasta(EXAMPLE) if "P02768" in protein.id)
# The last residue of the presequence, from UniProt.
SITES = {"CS": 27, "SOD2": 24, "HSPD1": 26, "MDH2": 24, "GOT2": 29, "OTC": 32, "ACADM": 25, "IDH2": 39, "ACO2": 27}
CHANCES = [f"p_{name}" for name in COMPARTMENTS]


@pytest.fixture(scope="module")
def table():
    return api.predict(SEQUENCES).set_index("id")


def test_textbook_proteins_and_their_twins(table):
    wrong = table[table["compartment"] != table.index.map(PLACES)]
    # Its GO terms name the inner membrane as well as the matrix.
    assert set(wrong.index) <= {"IDH2"}
    assert all(PLACES[gene] in row["candidates"] and "uncertain" in row["flags"] for gene, row in wrong.iterrows())
    assert [gene for gene in ("CS", "SOD2", "CYCS", "HSPE1", "MT-CO1") if "uncertain" in table.at[gene, "flags"]] == []
    assert table.at["CS", "basis"] == "known" and table.at["CS", "known_location"] == "matrix"


def test_a_point_mutant_follows_its_relatives(table):
    mutants = api.predict({gene: text[:60] + "W" + text[61:] for gene, text in SEQUENCES.items() if text[60] != "W"})
    assert (mutants["compartment"] == mutants["id"].map(PLACES)).mean() > 0.9
    assert "known" not in set(mutants["basis"]) and not mutants["flags"].str.contains("in_training").any()


def test_signals_and_anchors(table):
    signals = {"CS": "presequence", "RBCS1A": "plastid_transit", "LHCB1.3": "plastid_transit", "IDH1": "none"}
    assert {gene: table.at[gene, "signal"] for gene in signals} == signals
    assert sum(table.at[gene, "cleavage_site"] == site for gene, site in SITES.items()) >= 7
    anchors = {"TOMM20": "signal_anchor", "FIS1": "tail_anchor", "VDAC1": "beta_barrel", "MT-CO1": "multi_pass"}
    assert {gene: table.at[gene, "membrane"] for gene in anchors} == anchors
    assert (table.at["MT-CO1", "helices"], table.at["CS", "membrane"]) == (12, "none")


def test_an_isoform_without_its_presequence_is_flagged_and_a_fragment_leans_on_its_relatives():
    isoforms = api.predict({gene: "M" + SEQUENCES[gene][site:] for gene, site in SITES.items()})
    assert isoforms["flags"].str.contains("signal_missing").all()
    assert set(isoforms["compartment"]) == {"not_mitochondrial"}
    fragments = api.predict({gene: SEQUENCES[gene][60:].lstrip("M") for gene in SITES})
    assert set(fragments["compartment"]) <= set(COMPARTMENTS) and (fragments["compartment"] == "matrix").sum() >= 7


def test_without_relatives_nothing_is_known():
    alone = api.predict({gene: SEQUENCES[gene] for gene in ("CS", "IDH1", "RBCS1A")}, relatives=False)
    assert list(alone["compartment"]) == ["matrix", "not_mitochondrial", "not_mitochondrial"]
    assert set(alone["basis"]) == {"sequence"} and not alone[["relative", "known_location"]].any(axis=None)
    assert alone.at[0, "model"].endswith("+no-relatives")


def test_a_non_plant_has_no_transit_peptide():
    assert api.predict([SEQUENCES["RBCS1A"]], organism="non-plant").at[0, "signal"] != "plastid_transit"


def test_regions_and_mature_sequences(table, tmp_path):
    run("predict", PANEL, "--regions", "regions.gff3", "--mature", "mature.fasta", "-o", "table", cwd=tmp_path)
    sites = [int(row["cleavage_site"] or 0) for row in rows(tmp_path / "table")]
    wanted = [text[site:] for text, site in zip(SEQUENCES.values(), sites, strict=True)]
    assert [protein.sequence for protein in Fasta(tmp_path / "mature.fasta")] == wanted
    assert api.mature({"CS": SEQUENCES["CS"]})["CS"] == wanted[0]

    features = [line.split("\t") for line in (tmp_path / "regions.gff3").read_text().splitlines()[1:]]
    assert features[0][:5] == ["O75390", "submito-tools", "mitochondrial_targeting_signal", "1", str(sites[0])]
    assert sum(cells[2] == "transmembrane_helix" for cells in features) == table["helices"].sum()
    assert "finds no signals" in refusal("predict", PANEL, "--model", "pspcp", "--mature", tmp_path / "no", status=2)


def test_helices_in_the_middle_of_a_long_protein_keep_their_coordinates():
    before, after = SEQUENCES["ACO2"], SEQUENCES["HSPD1"][30:]
    found = api.regions([before + SEQUENCES["MT-CO1"] + after], assume_mitochondrial=True).query("kind == 'helix'")
    assert len(found) >= 10
    assert found["start"].min() > len(before) and found["end"].max() < len(before) + len(SEQUENCES["MT-CO1"])


def test_the_shortcut_changes_no_call(table):
    clear = table["p_matrix"].isna()
    assert clear["HSPA8"] and set(table.loc[clear, "compartment"]) == {"not_mitochondrial"}
    full = api.predict(SEQUENCES, first_pass=False).set_index("id")
    assert full[CHANCES].notna().all(axis=None)
    same = ["compartment", "candidates", "signal", "cleavage_site", "flags"]
    assert full[same].equals(table[same])
    assert full[~clear].drop(columns="model").equals(table[~clear].drop(columns="model"))
    assert max(full.loc[clear, "p_mitochondrial"].max(), table.loc[clear, "p_mitochondrial"].max()) < 0.1


@pytest.fixture
def lengths_read(monkeypatch):
    lengths, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, text: lengths.append(len(text)) or encode(self, text))
    return lengths


def test_a_clear_negative_is_only_skimmed(lengths_read):
    api.predict([ALBUMIN] * 2)
    assert lengths_read == [80]


def test_no_skim_rejects_a_protein_that_has_a_mitochondrial_relative(lengths_read):
    """Cytosolic aconitase is a relative of the mitochondrial one."""
    api.predict([SEQUENCES["ACO1"]], relatives=False)
    assert lengths_read == [80]
    api.predict([SEQUENCES["ACO1"]])
    assert lengths_read[1:] == [80, 160]


def test_a_lower_threshold_loosens_the_skim(lengths_read):
    api.predict([ALBUMIN], mito_threshold=1e-6)
    assert lengths_read[:2] == [80, 160]


def test_assuming_changes_no_p_mitochondrial_and_names_every_compartment(table):
    twins = {gene: SEQUENCES[gene] for gene in ("CS", "IDH1", "HSPA8")}
    assumed = api.predict(twins, assume_mitochondrial=True).set_index("id")
    assert assumed["p_mitochondrial"].equals(table.loc[list(twins), "p_mitochondrial"])
    assert set(assumed["compartment"]) | set(api.predict(twins, mito_threshold=0)["compartment"]) <= set(COMPARTMENTS)


def test_the_shipped_out_of_fold_table_can_be_compared_with(tmp_path):
    (tmp_path / "labels").write_text(
        "id\tcompartment\n" + "".join(f"{p.id}\t{p.description.split()[1]}\n" for p in Fasta(PANEL))
    )
    table = rows(run("eval", "default", "--labels", tmp_path / "labels", "--subset", "--bootstrap", 0).stdout)
    counts = {row["class"]: float(row["value"]) for row in table if row["metric"] == "proteins"}
    assert counts["scored"] == 8 and not counts.get("in_training")


def test_cuda_is_refused_clearly_without_a_gpu(monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "device cuda" in refusal("predict", PANEL, "--device", "cuda")
    assert "device cuda" in refusal("features", PANEL, "--recipe", "svm", "--device", "cuda", "-o", tmp_path / "out")
    assert "language-model" in refusal("predict", PANEL, "--model", "pspcp", "--device", "cuda", status=2)
    assert not list(tmp_path.iterdir())
