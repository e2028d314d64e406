"""The four compartments and their names in UniProt and the Gene Ontology."""

from typing import NamedTuple


class Terms(NamedTuple):
    go_id: str
    go_name: str
    uniprot_id: str
    uniprot_name: str


TERMS = {
    "outer_membrane": Terms("GO:0005741", "mitochondrial outer membrane", "SL-0172", "Mitochondrion outer membrane"),
    "inner_membrane": Terms("GO:0005743", "mitochondrial inner membrane", "SL-0168", "Mitochondrion inner membrane"),
    "intermembrane_space": Terms(
        "GO:0005758", "mitochondrial intermembrane space", "SL-0169", "Mitochondrion intermembrane space"
    ),
    "matrix": Terms("GO:0005759", "mitochondrial matrix", "SL-0170", "Mitochondrion matrix"),
}
COMPARTMENTS = tuple(TERMS)
MEMBRANES = ("outer_membrane", "inner_membrane")
NOT_MITOCHONDRIAL = "not_mitochondrial"
# Mitochondrial, compartment unknown: a label for the screen, and the call of a model that is only a screen.
UNPLACED = "mitochondrion"
