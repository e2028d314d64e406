"""Whether the hits favour a compartment more than the proteome does."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from submito_tools.annotate.calls import place, representative
from submito_tools.annotate.hits import Hit
from submito_tools.records import COMPARTMENTS, NOT_MITOCHONDRIAL, UNPLACED, Prediction


class Enrichment(NamedTuple):
    """One compartment, or `mitochondrion` for all together. The counts are genes."""

    compartment: str
    hits: int
    all_hits: int
    proteome: int
    all_proteome: int
    # The hits' share over the proteome's; NaN if the proteome has none.
    fold: float
    p_value: float


def _gene(prediction: Prediction) -> str:
    return prediction.gene or prediction.id


def find_enrichment(hits: Iterable[Hit], proteome: Iterable[Prediction]) -> list[Enrichment]:
    """Fisher's exact test, two-sided, of the hits against the rest of the proteome.

    Each gene counts once, since its isoforms, peptides and sites are not independent. A group counts as its first
    protein: choosing its mitochondrial member would find enrichment where there is none.
    """
    from scipy.stats import fisher_exact

    forms = defaultdict(list)
    for prediction in proteome:
        if prediction.compartment:
            forms[_gene(prediction)].append(prediction)
    places = {gene: place(representative(predictions)) for gene, predictions in forms.items()}
    hit_genes = {_gene(hit.predictions[0]) for hit in hits if hit.predictions} & places.keys()
    if not hit_genes:
        return []
    among_hits, overall = Counter(places[gene] for gene in hit_genes), Counter(places.values())
    for counts in (among_hits, overall):
        counts[UNPLACED] = counts.total() - counts[NOT_MITOCHONDRIAL]
    rows = []
    for name in (UNPLACED, *COMPARTMENTS):
        inside, others_inside = among_hits[name], overall[name] - among_hits[name]
        table = [[inside, len(hit_genes) - inside], [others_inside, len(places) - len(hit_genes) - others_inside]]
        fold = inside / len(hit_genes) / (overall[name] / len(places)) if overall[name] else float("nan")
        p_value = float(fisher_exact(table).pvalue)
        rows.append(Enrichment(name, inside, len(hit_genes), overall[name], len(places), fold, p_value))
    return rows
