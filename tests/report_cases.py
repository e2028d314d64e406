"""Invented proteins and predictions, with the files that mito-report reads for them."""

import math
from dataclasses import replace

import numpy as np

from submito_tools.io.explanations import Explanation, Neighbour, explanation_writer
from submito_tools.io.fasta import write_fasta
from submito_tools.io.predictions import write_tsv
from submito_tools.io.regions import COLUMNS as REGION_COLUMNS
from submito_tools.io.regions import region_rows
from submito_tools.io.tables import write_table
from submito_tools.io.variant_effects import VariantEffect, write_variant_effects
from submito_tools.records import AMINO_ACIDS, Prediction, Protein, Region, Relative, call_confidence

MODEL = "default:0123abcd"
MARKUP = "<img/src=x/onerror=alert(1)></script><!--&amp;é"
PRESEQUENCE = "MLRRLLRRLLRRLLRRLLRR"
NO_PROBABILITIES = (math.nan,) * 4
MATRIX = (0.01, 0.06, 0.02, 0.91)
CITRATE = "sp|P00890|CISY1_YEAST"
YEAST = "Saccharomyces cerevisiae (strain ATCC 204508 / S288c)"
SYNTHASES = (
    Relative("O75390", "CS", "Homo sapiens", ("matrix",), "experimental", 0.8899, 0.95, True),
    Relative("P08679", "CIT2", YEAST, ("not_mitochondrial", "peroxisome"), "inferred", 0.74, 0.9),
    Relative(MARKUP, MARKUP, MARKUP, ("matrix", "nucleus"), "go", 0.31, 0.6),
)


def case(name, sequence, call, p_mitochondrial=math.nan, probabilities=NO_PROBABILITIES, flags=(), header="", **more):
    """A prediction and its protein. Without `more` fields, it is like one of release 0.2.0."""
    score = 1 - p_mitochondrial if call == "not_mitochondrial" else max(probabilities)
    fields = {"confidence": call_confidence(call, score, p_mitochondrial, False), **more}
    if relatives := more.get("relatives"):
        closest = relatives[0]
        fields |= {"relative": f"{closest.accession} {closest.name}", "relative_identity": closest.identity}
        fields |= {"relative_location": closest.location}
    prediction = Prediction(name, len(sequence), call, score, p_mitochondrial, probabilities, flags, MODEL, **fields)
    return prediction, Protein(name, sequence, description=header)


def yeast(identifier, gene, product, sequence, call, *numbers, **more):
    """With a UniProt header, and the fields that every scored protein has."""
    fields = {"threshold": 0.2551, "basis": "sequence", "signal": "none", "p_presequence": 0.01, **more}
    header = f"{product} OS={YEAST} OX=559292 GN={gene} PE=1 SV=1"
    return case(identifier, sequence, call, *numbers, header=header, **fields)


def negative(identifier, gene, product, p_mitochondrial=0.01, **more):
    return yeast(identifier, gene, product, "MSGRGKGGKGLGKGGAKRHRK", "not_mitochondrial", p_mitochondrial, **more)


def presequence(site, *helices):
    regions = (Region("presequence", 1, site, 0.98), *(Region("helix", *ends, 0.9) for ends in helices))
    membrane = ("none", "single_pass", "multi_pass")[len(helices)]
    signal = {"signal": "presequence", "p_presequence": 0.98, "cleavage_site": site}
    return {**signal, "regions": regions, "membrane": membrane, "helices": len(helices)}


CASES = [
    case("histone", "MSGRGKGGKGLGKGGAKRHRK", "not_mitochondrial", 0.02, (0.1, 0.2, 0.1, 0.6)),
    yeast(
        *(CITRATE, "CIT1", "Citrate synthase", PRESEQUENCE + "DE" * 40 + "I" * 30 + "S" * 860 + "WYWYWYWYWY"),
        *("matrix", 0.97, MATRIX, ("in_training",)),
        **presequence(24),
        basis="relatives",
        relatives=SYNTHASES,
        known_location=("matrix", "nucleus"),
    ),
    case("twin", "M" + "W" * 29, "outer_membrane", 0.7, (0.9, 0.05, 0.03, 0.02), ("duplicate_id",)),
    case("twin", "M" + "H" * 29, "inner_membrane", 0.9, (0.2, 0.5992, 0.1, 0.1008), ("duplicate_id",)),
    case(MARKUP, "MK" * 45, "matrix", 0.85, (0.05, 0.05, 0.05, 0.85), ("<u>odd</u>",), f"<u>{MARKUP}</u>"),
    case("0012", "", "", flags=("empty",)),
    yeast(
        *("sp|P39952|OXA1_YEAST", "OXA1", "Inner membrane insertase", PRESEQUENCE + "ASDL" * 95),
        *("inner_membrane", 0.99, (0.01, 0.52, 0.02, 0.45), ("uncertain",)),
        **presequence(42, (126, 146), (201, 219)),
        candidates=("inner_membrane", "matrix"),
    ),
    negative("sp|P38286|MKAR_YEAST", "IFA38", "Very-long-chain 3-oxoacyl-CoA reductase", 0.2549),
    negative(
        *("sp|P38910|CH10_YEAST", "HSP10", "10 kDa heat shock protein", 0.05),
        flags=("contradicts_known", "in_training"),
        known_location=("matrix",),
    ),
    negative("sp|Q12021|RAD28_YEAST", "RAD28", "Radiation-sensitive protein 28", 0.04),
    negative("sp|P07276|RAD2_YEAST", "RAD2", "DNA repair protein"),
    negative("sp|Q00955|ACAC_YEAST", "ACC1", "Acetyl-CoA carboxylase"),
    yeast("=SUM(A1)", "@ARG5,6", "+kinase α", PRESEQUENCE + "W" * 70, "matrix", 0.8, MATRIX, **presequence(20)),  # noqa: RUF001
]


def write_inputs(folder, cases):
    """The arguments that report on these cases. The folder also gets their regions.tsv."""
    table, fasta, explain = folder / "predictions.tsv", folder / "proteins.fasta", folder / "explain.npz"
    predictions = [prediction for prediction, _ in cases]
    with table.open("w", encoding="utf-8") as stream:
        write_tsv(stream, predictions)
    with (folder / "regions.tsv").open("w", encoding="utf-8") as stream:
        write_table(stream, REGION_COLUMNS, region_rows(predictions))
    with fasta.open("w", encoding="utf-8") as stream:
        write_fasta(stream, [protein for _, protein in cases])
    with explanation_writer(explain, as_tsv=False) as write:
        for prediction, protein in cases:
            write(_explanation(prediction, protein))
    return [table, "--fasta", fasta, "--explain", explain]


def _explanation(prediction, protein):
    evidence = np.zeros(len(protein.sequence))
    clear_negative = Explanation(protein, prediction.compartment, evidence, unread=(0, len(evidence)))
    if math.isnan(prediction.probabilities[0]):
        return clear_negative
    evidence[:20], evidence[20:25] = 0.09, -0.03
    return replace(
        clear_negative,
        neighbours=[Neighbour("O75390", "matrix", 0.875001), Neighbour(MARKUP, "inner_membrane;matrix", 0.5)],
        unread=(384, 872) if len(evidence) == 1000 else (0, 0),
        regions=prediction.regions,
        relatives=prediction.relatives,
    )


def write_scan(path, proteins, positions=40):
    """A scan in which losing an arginine ruins the presequence, and an acidic residue weakens it."""

    def effects(protein):
        for position, reference in enumerate(protein.sequence[1:positions], 2):
            for residue in AMINO_ACIDS.replace(reference, ""):
                harm = (0.8 if reference == "R" else 0.3 if residue in "DE" else 0) * (position <= 20)
                effect = "lost" if harm > 0.5 else "weakened" if harm else "unchanged"
                scored = (0.9, 0.9 - harm, 0.97, 0.97 - harm / 2, effect) if residue != "C" else ()
                yield VariantEffect(protein.id, f"{reference}{position}{residue}", *scored)

    with path.open("w", encoding="utf-8") as stream:
        write_variant_effects(stream, (effect for protein in proteins for effect in effects(protein)))
    return path
