"""Scoring each variant beside its reference."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from submito_tools.errors import UsageError
from submito_tools.io.fasta import SHORT_LENGTH, make_protein
from submito_tools.io.variant_effects import VariantEffect
from submito_tools.records import Prediction, Protein
from submito_tools.variants.cases import SIGNAL_REACH, Case, scan_cases
from submito_tools.variants.effects import judge
from submito_tools.variants.products import VariantFlag

# One prediction for each protein, in order, from its sequence alone.
Predict = Callable[[Sequence[Protein]], Iterable[Prediction]]
MOST_SCANNED = 100
_CASES_AT_ONCE = 512
_UNSCORED = Prediction("", None)


def predict_sequences(predict: Predict, sequences: Iterable[str]) -> dict[str, Prediction]:
    """Each different sequence is scored once, and without its name, so that nothing else can set two apart."""
    distinct = list(dict.fromkeys(sequences))
    proteins = [make_protein(str(number), sequence) for number, sequence in enumerate(distinct)]
    return dict(zip(distinct, predict(proteins), strict=True)) if proteins else {}


def plan_scan(predict: Predict, proteins: Sequence[Protein]) -> list[Case]:
    """The substitutions to score. How far they reach depends on where each presequence is predicted to end."""
    if len(proteins) > MOST_SCANNED:
        raise UsageError(
            f"a scan takes at most {MOST_SCANNED} proteins, not {len(proteins)}; name yours with --protein"
        )
    references = predict_sequences(predict, (protein.sequence for protein in proteins))
    return [case for protein in proteins for case in scan_cases(protein, references[protein.sequence])]


def score_cases(predict: Predict, cases: Iterable[Case]) -> Iterator[VariantEffect]:
    """One row for each case, in order."""
    remaining = iter(cases)
    while batch := list(itertools.islice(remaining, _CASES_AT_ONCE)):
        pairs = [_sequences(case) for case in batch]
        scored = predict_sequences(predict, itertools.chain.from_iterable(pairs))
        for case, pair in zip(batch, pairs, strict=True):
            reference, variant = [scored[sequence] for sequence in pair] or [_UNSCORED, _UNSCORED]
            yield _row(case, reference, _UNSCORED if _ends_too_early(case, reference) else variant)


def _sequences(case: Case) -> tuple[str, ...]:
    """The reference and the variant, or nothing if there is nothing to compare."""
    if case.reference and case.reference.scorable and case.product.sequence:
        return case.reference.sequence, case.product.sequence
    return ()


def _ends_too_early(case: Case, reference: Prediction) -> bool:
    """A stop inside the signal leaves nothing to import, and an early frameshift writes an unknown new signal."""
    length = len(case.product.sequence)
    if VariantFlag.FRAMESHIFT in case.product.flags:
        return length < SIGNAL_REACH
    return VariantFlag.TRUNCATED in case.product.flags and length <= max(reference.cleavage_site or 0, SHORT_LENGTH)


def _row(case: Case, reference: Prediction, variant: Prediction) -> VariantEffect:
    return VariantEffect(
        id=case.id,
        variant=case.variant,
        p_presequence_reference=reference.p_presequence,
        p_presequence_variant=variant.p_presequence,
        p_mitochondrial_reference=reference.p_mitochondrial,
        p_mitochondrial_variant=variant.p_mitochondrial,
        effect=str(judge(reference, variant) or ""),
        flags=tuple(sorted({*case.product.flags, *(case.reference.flags if case.reference else ())})),
    )
