"""Each database's header gives the same four names."""

import pytest

from submito_tools.io.headers import Header, parse_header

HUMAN = "Homo sapiens"
STYLES = {
    "sp|P00001|EX_HUMAN Dismutase [Mn] OS=Homo sapiens OX=9606 GN=EX1 PE=1 SV=3": (
        ("P00001", "EX1", "Dismutase [Mn]", HUMAN)
    ),
    "tr|A0A001|A0A001_YEAST Carrier OS=Some yeast (strain A / B) OX=1 PE=4": (
        ("A0A001", "", "Carrier", "Some yeast (strain A / B)")
    ),
    "ENSP01.1 pep chromosome:GRCh38:1:1:9:1 gene:ENSG01.1 transcript:ENST01.1 gene_biotype:protein_coding "
    "gene_symbol:EX1 description:carrier 1 [Source:HGNC Symbol;Acc:HGNC:1]": ("ENSP01.1", "EX1", "carrier 1", ""),
    "ENSP02.1 pep scaffold:A:1:1:9:1 gene:ENSG02.1 transcript:ENST02.1": ("ENSP02.1", "", "", ""),
    "ENSP01.2|ENST01.2|ENSG01.7|OTTHUMG01.4|-|EX1-202|EX1|326": ("ENSP01.2", "EX1", "", ""),
    "ENST01.2|ENSG01.7|-|-|EX1-202|EX1|326": ("ENST01.2", "EX1", "", ""),
    "NP_01.2 dismutase [Mn], mitochondrial [Homo sapiens]": ("NP_01.2", "", "dismutase [Mn], mitochondrial", HUMAN),
    "XP_01.1 carrier [[Candida] auris]": ("XP_01.1", "", "carrier", "[Candida] auris"),
    "gi|12|ref|NP_01.2| carrier [Homo sapiens]": ("NP_01.2", "", "carrier", HUMAN),
    "NP_01.2 EX1 [organism=Homo sapiens] [GeneID=1] [isoform=a]": ("NP_01.2", "EX1", "", HUMAN),
    "lcl|NC_01.1_prot_NP_01.2_7 [gene=EX1] [protein=dismutase [Mn]] [protein_id=NP_01.2] [gbkey=CDS]": (
        ("NP_01.2", "EX1", "dismutase [Mn]", "")
    ),
    "PF3D7_01.1-p1 | transcript=PF3D7_01.1 | gene=PF3D7_01 | organism=Plasmodium_falciparum_3D7 | "
    "gene_product=carrier, putative | protein_length=9": (
        ("PF3D7_01.1-p1", "PF3D7_01", "carrier, putative", "Plasmodium falciparum 3D7")
    ),
    "AT1G01.1 | Symbols: EX1, ATEX1 | carrier 1 | chr1:1-9 FORWARD LENGTH=9": (
        ("AT1G01.1", "EX1", "carrier 1", "Arabidopsis thaliana")
    ),
    "AT1G02.1 | Symbols:  | unknown protein | chr1:1-9": ("AT1G02.1", "", "unknown protein", "Arabidopsis thaliana"),
    'YAL01C EX1 SGDID:S01, Chr I from 9-1, Verified ORF, "Carrier; binds heme"': (
        ("YAL01C", "EX1", "Carrier", "Saccharomyces cerevisiae")
    ),
    "p1 my dismutase [Mn]": ("p1", "", "my dismutase [Mn]", ""),
    "p1": ("p1", "", "", ""),
}


@pytest.mark.parametrize(("line", "names"), STYLES.items())
def test_header_styles(line, names):
    identifier, _, description = line.partition(" ")
    assert parse_header(identifier, description) == Header(*names)
