"""A few proteins, with the files that mito-report reads for them."""

import math

import numpy as np

from submito_tools.io.explanations import Explanation, Neighbour, explanation_writer
from submito_tools.io.fasta import write_fasta
from submito_tools.io.predictions import write_tsv
from submito_tools.records import Prediction, Protein

MODEL = "default:0123abcd"
MARKUP = "<img/src=x/onerror=alert(1)></script><!--&amp;é"
PRESEQUENCE = "MLRRLLRRLLRRLLRRLLRR"
NO_PROBABILITIES = (math.nan,) * 4


def case(name, sequence, call, p_mitochondrial=math.nan, probabilities=NO_PROBABILITIES, flags=(), description=""):
    score = 1 - p_mitochondrial if call == "not_mitochondrial" else max(probabilities)
    prediction = Prediction(name, len(sequence), call, score, p_mitochondrial, probabilities, flags, MODEL)
    return prediction, Protein(name, sequence, description=description)


CASES = [
    case("histone", "MSGRGKGGKGLGKGGAKRHRK", "not_mitochondrial", 0.02, (0.1, 0.2, 0.1, 0.6)),
    case(
        "sp|P00890|CISY1_YEAST",
        PRESEQUENCE + "DE" * 40 + "I" * 30 + "S" * 870,
        *("matrix", 0.97, (0.01, 0.06, 0.02, 0.91), ("in_training",)),
        "Citrate synthase OS=Saccharomyces cerevisiae OX=559292 GN=CIT1 PE=1",
    ),
    case("twin", "M" + "W" * 29, "outer_membrane", 0.7, (0.9, 0.05, 0.03, 0.02), ("duplicate_id",)),
    case("twin", "M" + "H" * 29, "inner_membrane", 0.9, (0.2, 0.5992, 0.1, 0.1008), ("duplicate_id",)),
    case(MARKUP, "MK" * 45, "matrix", 0.85, (0.05, 0.05, 0.05, 0.85), ("<u>odd</u>",), f"<u>{MARKUP}</u>"),
    case("0012", "", "", flags=("empty",)),
]


def write_inputs(folder, cases):
    """The arguments that report on these cases."""
    table, fasta, explain = folder / "predictions.tsv", folder / "proteins.fasta", folder / "explain.npz"
    with table.open("w", encoding="utf-8") as stream:
        write_tsv(stream, [prediction for prediction, _ in cases])
    with fasta.open("w", encoding="utf-8") as stream:
        write_fasta(stream, [protein for _, protein in cases])
    near = [Neighbour("O75390", "matrix", 0.875001), Neighbour(MARKUP, "inner_membrane;matrix", 0.5)]
    explanations = []
    for prediction, protein in cases:
        evidence = np.zeros(len(protein.sequence))
        evidence[:20], evidence[20:25] = 0.09, -0.03
        unread = (384, 872) if len(evidence) == 1000 else (0, 0)
        explanations.append(Explanation(protein, prediction.compartment, evidence, near, unread))
    with explanation_writer(explain, as_tsv=False) as write:
        for explanation in explanations:
            write(explanation)
    return [table, "--fasta", fasta, "--explain", explain]
