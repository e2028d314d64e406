"""UniProt downloads as people save them."""

import json
from pathlib import Path

import pytest
from saved_forms import TEXT_FAULTS, TEXT_FORMS, save
from test_dataset import DOWNLOADS, FLAT_FILE, JSON_ENTRY, SEQUENCE

from submito_tools.errors import SubmitoError
from submito_tools.io.uniprot import Location, parse_features, parse_location_comments, read_uniprot


@pytest.fixture
def read(workspace):
    def read(content):
        save("download", content)
        return list(read_uniprot(Path("download")))

    return read


@pytest.mark.parametrize(
    ("download", "form"),
    # XML allows nothing before its declaration.
    [(download, form) for download in DOWNLOADS for form in TEXT_FORMS if (download, form) != ("xml", "blank lines")],
)
def test_saved_forms(read, download, form):
    [entry] = read(DOWNLOADS[download])
    assert read(TEXT_FORMS[form](DOWNLOADS[download])) == [entry]


@pytest.mark.parametrize("fault", TEXT_FAULTS)
@pytest.mark.parametrize("download", ["flat file", "xml", "json"])
def test_faults(read, download, fault):
    spoil, cause = TEXT_FAULTS[fault]
    with pytest.raises(SubmitoError, match=f"^download.*({cause}|not a complete)"):
        read(spoil(DOWNLOADS[download]))


def test_entries_pasted_together(read):
    assert read(f"{FLAT_FILE}\n\ufeff{FLAT_FILE}\n") == read(FLAT_FILE) * 2


def test_results_of_id_mapping(read):
    assert read(json.dumps({"results": [{"from": "TEST", "to": JSON_ENTRY}]})) == read(DOWNLOADS["json"])


def test_na_is_no_location_and_no_fragment(read):
    [entry] = read(f"Entry,Subcellular.location..CC.,Fragment,Sequence\nP1,NA,NA,{SEQUENCE}\n")
    assert (entry.locations, entry.fragment) == ([], False)


def test_an_isoform_with_only_a_note_has_no_location():
    assert parse_location_comments("SUBCELLULAR LOCATION: [Isoform 2]: Note=Unknown.")[0] == []


def test_features_as_they_were_written_until_2019():
    older = (
        "TRANSIT       1     24       Mitochondrion. {ECO:0000269|PubMed:1}. CHAIN 25 90 Test. SIGNAL 1 ? "
        "TRANSMEM 30 50 Helical. {ECO:0000255}.; TRANSMEM 60 70 Beta stranded."
    )
    newer = (
        'TRANSIT 1..24; /note="Mitochondrion"; /evidence="ECO:0000269|PubMed:1"; SIGNAL 1..?; '
        'TRANSMEM 30..50; /note="Helical"; TRANSMEM 60..70; /note="Beta stranded"'
    )
    assert len(parse_features(newer)) == 4
    assert parse_features(older) == parse_features(newer)


def test_qualifiers_of_releases_before_evidence_codes():
    text = (
        "SUBCELLULAR LOCATION: Mitochondrion inner membrane (By similarity); Multi-pass membrane protein (Potential)."
    )
    assert parse_location_comments(text)[0] == [
        Location("Mitochondrion inner membrane", False, "Multi-pass membrane protein")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<html><body>Service unavailable</body></html>", "no UniProt entries"),
        ('{"results": []}', "no UniProt entries"),
        (f"Entry\tLength\tSubcellular location [CC]\tSequence\nP1\t34350\t\t{SEQUENCE}\n", "26 of 34350 residues"),
        (DOWNLOADS["tsv"] + "Downloaded on Monday\n", "not an accession"),
    ],
    ids=["error page", "no results", "truncated cell", "footnote"],
)
def test_a_download_is_never_silently_smaller(read, text, cause):
    with pytest.raises(SubmitoError, match=cause):
        read(text)
