"""A call in two or three plain sentences: what it is, how sure, and why."""

import math

import numpy as np

from submito_tools.io.tables import split_list
from submito_tools.records import NOT_MITOCHONDRIAL, TERMS, Basis, Flag, Membrane, Prediction, Signal
from submito_tools.report.entries import Entry
from submito_tools.report.vocabulary import SIGNALS, describe_location, listed, percent, rounded_down

# About the length of a presequence or a membrane helix.
_STRETCH = 20
_BASES: dict[str, str] = {
    Basis.KNOWN: "The call rests on what is known of this very protein",
    Basis.RELATIVES: "The call rests on its relatives",
    Basis.SEQUENCE: "The call rests on its sequence",
}
_DESTINATIONS: dict[str, str] = {
    Signal.PLASTID_TRANSIT: " (which leads to plastids)",
    Signal.SIGNAL_PEPTIDE: " (which leads to the secretory pathway)",
}
_MEMBRANES: dict[str, str] = {
    Membrane.NONE: "no membrane helix",
    Membrane.SINGLE_PASS: "one membrane helix",
    Membrane.SIGNAL_ANCHOR: "a membrane anchor at its N terminus",
    Membrane.TAIL_ANCHOR: "a membrane anchor at its C terminus",
    Membrane.MULTI_PASS: "{count} membrane helices",
    Membrane.BETA_BARREL: "a membrane beta barrel",
}


def sentences(entry: Entry) -> list[str]:
    """The call with its confidence, the threshold, and the evidence, as far as the inputs give them."""
    call = entry.prediction
    if not call.compartment:
        return ["This record was not scored."]
    return list(filter(None, (_verdict(call), _threshold(call), _findings(entry) or _resemblance(entry))))


def known_sentence(entry: Entry) -> str:
    """Where this very protein is known to be, and whether the call disagrees; empty if nothing is known."""
    if not entry.known_location:
        return ""
    disagreement = " The call disagrees with it." if entry.contradicts_known else ""
    return f"Known location: {describe_location(entry.known_location)}.{disagreement}"


def _place(call: str) -> str:
    if call in TERMS:
        return f"in the {TERMS[call].go_name}"
    return "outside mitochondria" if call == NOT_MITOCHONDRIAL else "in mitochondria"


def _verdict(call: Prediction) -> str:
    lead = "If it were mitochondrial, it would be" if Flag.BELOW_THRESHOLD in call.flags else "It is predicted to be"
    verdict, confidence = f"{lead} {_place(call.compartment)}", rounded_down(call.confidence)
    if confidence:
        verdict += f", with a confidence of {confidence}"
    if Flag.UNCERTAIN in call.flags:
        verdict += ", but the call is flagged as uncertain"
    if others := [_place(other) for other in call.candidates if other != call.compartment]:
        verdict += f"; it could also be {listed(others, 'or')}"
    return f"{verdict}."


def _threshold(call: Prediction) -> str:
    probability, threshold = call.p_mitochondrial, call.threshold
    if math.isnan(probability):
        return ""
    if math.isnan(threshold):
        side = "is below" if call.screened_out else "reaches"
        return f"Its probability of being mitochondrial, {rounded_down(probability)}, {side} the model's threshold."
    # A near miss needs more decimals, or it would read "0.25 is below 0.25".
    decimals = next((n for n in (2, 3) if rounded_down(probability, n) != rounded_down(threshold, n)), 4)
    below = probability < threshold or (probability == threshold and call.screened_out)
    side = "reaches" if not below else "is below" if probability < threshold else "is just below"
    shown, limit = rounded_down(probability, decimals), rounded_down(threshold, decimals)
    despite = "" if below == call.screened_out else ", but other evidence overrules that"
    return f"Its probability of being mitochondrial, {shown}, {side} the threshold of {limit}{despite}."


def _findings(entry: Entry) -> str:
    call = entry.prediction
    membrane = _MEMBRANES.get(call.membrane, "").format(count=call.helices or "several")
    findings = listed(list(filter(None, (_signal(entry), membrane, _relative(entry)))))
    if basis := _BASES.get(call.basis):
        # The findings are not why a known protein got its call.
        joint = ";" if call.basis == Basis.KNOWN else ":"
        return f"{basis}{joint} it has {findings}." if findings else f"{basis}."
    return f"It has {findings}." if findings else ""


def _signal(entry: Entry) -> str:
    signal = entry.prediction.signal
    if signal in SIGNALS:
        site = f" cut after residue {entry.cleavage_site}" if entry.cleavage_site else ""
        return f"a {SIGNALS[signal].label.lower()}{site}{_DESTINATIONS.get(signal, '')}"
    if signal != Signal.NONE:
        return ""
    return "no presequence" + (" (although its relatives do)" if Flag.SIGNAL_MISSING in entry.prediction.flags else "")


def _relative(entry: Entry) -> str:
    # A known protein is its own closest relative, which tells nothing.
    others = (r for r in entry.relatives if not r.same_sequence and r.accession != entry.header.accession)
    relative = next(others, None)
    if not relative:
        return ""
    name = " of ".join(filter(None, (relative.name or relative.accession, relative.organism)))
    likeness = "a likeness" if math.isnan(relative.identity) else f"{percent(relative.identity)} identity"
    location = f" (known location: {describe_location(relative.location)})" if relative.location else ""
    return f"{likeness} to {name}{location}"


def _resemblance(entry: Entry) -> str:
    """For models that know neither signals nor relatives."""
    if not entry.explanation:
        return ""
    clauses, evidence = [], entry.explanation.evidence.astype(float)
    if evidence.any():
        width = min(_STRETCH, len(evidence))
        sums = np.convolve(evidence, np.ones(width), "valid")
        if sums[start := int(sums.argmax())] > 0:
            clauses.append(f"residues {start + 1} to {start + width} speak most for the call")
    if neighbours := entry.neighbours:
        alike = sum(entry.prediction.compartment in split_list(neighbour.label) for neighbour in neighbours)
        place = f"{'is' if alike == 1 else 'are'} {_place(entry.prediction.compartment)}"
        clauses.append(f"{alike or 'none'} of the {len(neighbours)} most similar training proteins {place}")
    return f"{', and '.join(clauses).capitalize()}." if clauses else ""
