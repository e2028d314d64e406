// The table of proteins: searching, filtering, sorting and paging.

// Only one page is ever in the document, which keeps a proteome as quick as a handful.
const PAGE_SIZE = 25;
const TEXT_COLUMNS = ["id", "call"];

function comparison(key, direction, calls) {
  const callOrder = Object.keys(calls);
  const value = key === "call" ? (row) => callOrder.indexOf(row.call) : (row) => (row[key] === "" ? null : row[key]);
  const collator = new Intl.Collator("en", { numeric: true });
  return (first, second) => {
    const [a, b] = [value(first), value(second)];
    // Empty cells go last in either direction.
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
  };
}

function tableRow(row, data) {
  const element = html(
    "tr",
    { class: "opens" },
    html("td", { "data-flags": row.flagText }, html("button", { type: "button", class: "link" }, row.id), html("small", {}, row.name)),
    html("td", {}, callLabel(data.calls[row.call])),
    html("td", {}, row.band),
    [decimal(row.pMitochondrial), decimal(row.pCompartment), thousands(row.length)].map((text) => html("td", { align: "right" }, text)),
    html("td", {}, row.flagText),
  );
  element.addEventListener("click", (event) => {
    // Dragging over a row to copy its text is not a request to open it.
    if (event.target.matches("button") || getSelection().isCollapsed) openProtein(row, data);
  });
  return element;
}

function startTable(data) {
  const table = byId("protein-table");
  const headings = [...table.tHead.rows[0].cells];
  let sorted = data.rows;
  let matching = sorted;
  let first = 0;

  data.rows.forEach((row, index) => {
    row.index = index;
    row.flagText = row.flags.map((name) => data.flags[name].label).join(", ");
    row.searchText = [row.id, row.description, row.flagText, ...row.flags].join(" ").toLowerCase();
  });

  function show(start) {
    first = start;
    const page = matching.slice(first, first + PAGE_SIZE);
    table.tBodies[0].replaceChildren(...page.map((row) => tableRow(row, data)));
    byId("shown").textContent = page.length
      ? `${thousands(first + 1)} to ${thousands(first + page.length)} of ${thousands(matching.length)}. Click a protein for its details.`
      : "No protein matches the search and filters.";
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_SIZE >= matching.length;
    byId("save-ids").disabled = !page.length;
  }

  function turnPage(direction) {
    show(first + direction * PAGE_SIZE);
    table.tHead.scrollIntoView({ block: "nearest" });
  }

  function filter() {
    // Commas separate alternatives, so a list of genes can be looked up at once.
    const queries = byId("search").value.toLowerCase().split(",").map((query) => query.match(/\S+/g)).filter(Boolean);
    const [call, band] = [byId("call-filter").value, byId("band-filter").value];
    const withTraining = byId("training-filter").value === "Show";
    matching = sorted.filter(
      (row) =>
        (call === "any" || call === row.call || (call === "mitochondrial" && row.mitochondrial)) &&
        (band === "any" || band === row.band) &&
        (withTraining || !row.flags.includes("in_training")) &&
        (!queries.length || queries.some((words) => words.every((word) => row.searchText.includes(word)))),
    );
    show(0);
  }

  function sortBy(heading) {
    const key = heading.dataset.key;
    const before = heading.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : TEXT_COLUMNS.includes(key);
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    sorted = [...data.rows].sort(comparison(key, ascending ? 1 : -1, data.calls));
    filter();
  }

  for (const heading of headings) heading.replaceChildren(button(heading.textContent, "link", () => sortBy(heading)));
  byId("filters").addEventListener("input", filter);
  byId("previous").addEventListener("click", () => turnPage(-1));
  byId("next").addEventListener("click", () => turnPage(1));
  byId("save-ids").addEventListener("click", () => save("ids.txt", "text/plain", matching.map((row) => `${row.id}\n`).join("")));
  filter();
  byId("without-scripts").remove();
  byId("filters").hidden = byId("pager").hidden = false;
}
