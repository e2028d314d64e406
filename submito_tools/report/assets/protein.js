// One protein's view: its call, flags, probabilities, nearest known proteins and evidence.

const note = (text) => html("p", { class: "note" }, text);
const callLabel = (call) => [swatch(call.colour), call.label];

function probabilityTable(id, rows) {
  const cells = ([call, probability]) => [
    html("td", {}, call.label),
    html("td", {}, html("div", { class: "bar", style: `--share: ${100 * probability}%; --colour: ${call.colour}` })),
    html("td", { align: "right" }, decimal(probability)),
  ];
  return html("table", { id, class: "probabilities" }, rows.map((row) => html("tr", {}, cells(row))));
}

function probabilitiesPart(row, details, calls) {
  const screened = row.pMitochondrial !== null;
  const compartments = details.probabilities.map(([name, probability]) => [calls[name], probability]);
  if (!screened && !compartments.length) return null;
  return html(
    "div",
    {},
    html("h3", {}, "Probabilities"),
    screened && probabilityTable("screen", [[{ label: "Mitochondrial", colour: "#27394a" }, row.pMitochondrial]]),
    compartments.length && [
      note(row.mitochondrial ? "If it is mitochondrial, it is in the:" : "If it were mitochondrial after all, it would be in the:"),
      probabilityTable("probabilities", compartments),
    ],
  );
}

function neighboursPart(neighbours, calls) {
  const cells = ({ id, url, call, label, similarity }) => [
    html("td", { style: "overflow-wrap: anywhere" }, url ? outsideLink(url, id) : id),
    html("td", {}, swatch(calls[call]?.colour ?? "transparent"), label),
    html("td", { align: "right" }, decimal(similarity)),
  ];
  const headings = [["Protein", "left"], ["Known location", "left"], ["Similarity", "right"]];
  return html(
    "div",
    {},
    html("h3", {}, "Nearest known proteins"),
    html(
      "table",
      { id: "neighbours" },
      html("thead", {}, html("tr", {}, headings.map(([text, align]) => html("th", { align }, text)))),
      html("tbody", {}, neighbours.map((neighbour) => html("tr", {}, cells(neighbour)))),
    ),
    note("The training proteins that the model finds most similar, up to 1. This is not sequence identity, and they need not be homologues."),
  );
}

function sequencePart(row, { sequence, explanation }, data) {
  if (sequence === null) return [note("For plots along the sequence, make the report with --fasta or --explain.")];
  if (!sequence) return [];
  const letters = (evidence) => [html("h3", {}, evidence ? "Sequence, shaded by evidence" : "Sequence"), shadedSequence(sequence, evidence)];
  if (!row.call) return letters(null);
  const clearNegative = explanation && explanation.unread[1] - explanation.unread[0] === sequence.length;
  const evidence = !explanation || clearNegative ? null : {
    values: Array.from(explanation.levels, (level) => (level.charCodeAt(0) - data.evidenceZero) * explanation.step),
    unread: explanation.unread,
    call: data.calls[row.call].label,
  };
  const [first, last] = evidence?.unread ?? [0, 0];
  const guide = [
    evidence
      ? "Evidence is each residue's push for or against the call, in log-odds; each protein has its own scale."
      : clearNegative
        ? "The quick first pass found it clearly not mitochondrial. For its evidence, run mito-predict with --no-first-pass."
        : "For evidence and the nearest known proteins, run mito-predict and mito-report with --explain.",
    last > first && `The model did not read residues ${thousands(first + 1)} to ${thousands(last)}.`,
    `Hydropathy is the Kyte-Doolittle mean of ${HYDROPATHY_WINDOW} residues; net charge counts K and R against D and E in ${CHARGE_WINDOW}.`,
    "A presequence tends to show as a positive N terminus, and a membrane helix as a hydrophobic peak.",
  ];
  return [
    html("h3", {}, "Along the sequence"),
    ...tracksFigure(row.id, sequence, sequenceTracks(sequence, evidence, data.hydropathy)),
    note(guide.filter(Boolean).join(" ")),
    ...letters(evidence),
  ];
}

async function openProtein(row, data) {
  const block = await unpack(byId("packed-details").childNodes[Math.floor(row.index / data.blockSize)]);
  const details = block[row.index % data.blockSize];
  const neighbours = details.explanation?.neighbours ?? [];
  const dialog = byId("protein");
  const facts = [row.description, row.length !== null && `${thousands(row.length)} residues`].filter(Boolean).join(" \u00b7 ");
  dialog.replaceChildren(
    html("header", {}, html("h2", { id: "protein-id" }, row.id), button("Close", "close", () => dialog.close())),
    html(
      "article",
      {},
      html("p", { class: "note" }, facts, details.url && [" \u00b7 ", outsideLink(details.url, "UniProt entry")]),
      html(
        "p",
        { class: "headline" },
        html("strong", {}, callLabel(data.calls[row.call])),
        row.band && `, with ${row.band.toLowerCase()} confidence`,
      ),
      row.flags.map((name) => data.flags[name]).map(({ label, meaning }) =>
        html("p", { class: "notice" }, html("b", {}, label), meaning && `. ${meaning}`),
      ),
      html(
        "div",
        { class: "columns" },
        probabilitiesPart(row, details, data.calls),
        neighbours.length && neighboursPart(neighbours, data.calls),
      ),
      sequencePart(row, details, data),
    ),
  );
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}
