// One protein's view: its call in words, then the evidence. details.py says what there is to show.

function barRow({ label, colour, share, text, threshold }) {
  const mark = threshold !== null && html("span", { class: "threshold", style: `left: ${100 * threshold}%` });
  const bar = html("div", { class: "bar", style: `--share: ${100 * share}%; --colour: ${colour}` }, mark);
  return html("tr", {}, html("td", {}, label), html("td", {}, bar), html("td", { align: "right" }, text));
}

function probabilitiesPart(groups) {
  const tables = groups.map(({ lead, bars }) => [note(lead), html("table", { class: "probabilities" }, bars.map(barRow))]);
  return groups.length && html("div", { id: "probabilities" }, html("h3", {}, "Probabilities"), tables);
}

function tablePart(id, title, headings, rows, guide) {
  if (!rows.length) return null;
  const columns = [...headings.keys()].filter((column) => rows.some((row) => readCell(row[column]).text));
  const cells = (row) => columns.map((column) => html("td", { "data-label": headings[column] }, cellContent(readCell(row[column]))));
  const table = html(
    "table",
    { id, class: "stacks" },
    html("thead", {}, html("tr", {}, columns.map((column) => html("th", { align: "left" }, headings[column])))),
    html("tbody", {}, rows.map((row) => html("tr", {}, cells(row)))),
  );
  return html("div", {}, html("h3", {}, title), table, note(guide));
}

function proteinView(protein, tracks) {
  const { id, gene, product, organism, length, url, call } = protein;
  const facts = [(gene || product) && id, organism, length !== null && `${thousands(length)} residues`].filter(Boolean);
  return [
    html(
      "header",
      {},
      html("h2", { id: "protein-name" }, gene || id, product && [" ", html("span", {}, product)]),
      button("Close", "close", () => byId("protein").close()),
    ),
    html(
      "article",
      {},
      html("p", { class: "note" }, facts.join(" \u00b7 "), url && [facts.length && " \u00b7 ", outsideLink(url, "UniProt entry")]),
      html("p", { class: "headline" }, html("strong", {}, swatch(call.colour), call.label)),
      html("p", { id: "reasons" }, protein.sentences.join(" ")),
      protein.known && html("p", { id: "known", class: protein.disagrees ? "notice" : "" }, html("b", {}, protein.known)),
      protein.flags.map(([label, meaning]) => html("p", { class: "notice" }, html("b", {}, label), meaning && `. ${meaning}`)),
      protein.diagram && diagramPart(protein),
      tablePart(
        "relatives",
        "Relatives with a known location",
        ["Protein", "Organism", "Identity", "Known location"],
        protein.relatives,
        "A relative says where the family is; the N terminus says whether this member goes there.",
      ),
      html(
        "div",
        { class: "columns" },
        probabilitiesPart(protein.probabilities),
        tablePart(
          "neighbours",
          "Most similar training proteins",
          ["Protein", "Known location", "Similarity"],
          protein.neighbours,
          "Similar in the model's eyes, up to 1. This is not sequence identity, and they need not be homologues.",
        ),
      ),
      sequencePart(protein, tracks),
    ),
  ];
}

async function loadProtein(row, blockSize) {
  const details = (await unpack("details", Math.floor(row.index / blockSize)))[row.index % blockSize];
  const label = [details.gene, details.accession, row.copy > 1 && `copy ${row.copy}`].filter(Boolean).join(" ");
  return { ...details, id: row.id, label, fileName: label.replaceAll(" ", "-") };
}

// The part of the address that opens this row. Records that share an id are told apart by number.
const proteinState = (row) => ({ protein: row.id, copy: row.copy > 1 ? String(row.copy) : "" });

// A click outside closes the dialog. The second half of the double click that opened it must do nothing.
function closeOnBackdrop(dialog) {
  let pressed = null;
  const guard = (event) => {
    if (event.type === "mousedown" && event.detail === 1) pressed = event.target;
    if (event.detail > 1 && !pressed) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click" && event.target === dialog && pressed === dialog) dialog.close();
  };
  for (const type of ["mousedown", "click"]) dialog.addEventListener(type, guard, { capture: true });
  dialog.addEventListener("close", () => (pressed = null));
}

function startProteinView(data) {
  const dialog = byId("protein");
  const reportTitle = document.title;
  let wanted = null;
  closeOnBackdrop(dialog);
  dialog.addEventListener("close", () => wanted && !dialog.open && address.change({ protein: "", copy: "" }));
  address.watch(["protein", "copy"], async ({ protein: id, copy }) => {
    const row = (wanted = data.rows.find((other) => other.id === id && other.copy === Number(copy || 1)));
    Object.assign(byId("unknown-protein"), { hidden: !id || Boolean(row), textContent: `This link names a protein that is not in the report: ${id}` });
    if (!row) {
      document.title = reportTitle;
      return dialog.close();
    }
    const protein = await loadProtein(row, data.blockSize);
    if (row !== wanted) return;
    document.title = `${protein.label} \u00b7 ${reportTitle}`;
    dialog.replaceChildren(...proteinView(protein, data.tracks));
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
  });
}
