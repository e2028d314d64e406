// The table of proteins, with the columns and filters that columns.py lists.

// Only one page is ever in the document, which keeps a proteome as quick as a handful.
const PAGE_SIZE = 25;

// `sort` is a column's key, with a minus before it for descending order.
function sorted(rows, columns, sort) {
  const column = columns.findIndex(({ key }) => key === sort.replace(/^-/, ""));
  if (column < 0) return rows;
  const direction = sort.startsWith("-") ? -1 : 1;
  const collator = new Intl.Collator("en", { numeric: true });
  const keyed = rows.map((row) => ({ row, cell: readCell(row.cells[column]) }));
  keyed.sort(({ cell: a }, { cell: b }) => {
    // Empty cells go last in either direction.
    if (!a.text || !b.text) return !a.text - !b.text;
    return direction * (a.number === null ? collator.compare(a.text, b.text) : a.number - b.number);
  });
  return keyed.map(({ row }) => row);
}

function tableRow(row, columns) {
  const cells = row.cells.map(readCell);
  const link = html("a", { href: address.link(proteinState(row)) }, cells[0].text);
  cells[0].text = link;
  const cell = ({ key, shown, numeric }, index) =>
    html("td", { class: shown, "data-column": key, align: numeric ? "right" : "left" }, cellContent(cells[index]));
  const element = html("tr", { class: "opens" }, columns.map(cell));
  element.addEventListener("click", (event) => {
    // Opening the link in a new tab, or dragging over a row to copy its text, is not a request to open it here.
    if (event.ctrlKey || event.metaKey || event.shiftKey || (event.target !== link && !getSelection().isCollapsed)) return;
    event.preventDefault();
    // The dialog gives the focus back to where it was.
    link.focus({ preventScroll: true });
    address.change(proteinState(row));
  });
  return element;
}

function startSorting(columns) {
  const headings = [...byId("protein-table").tHead.rows[0].cells];
  columns.forEach(({ key, numeric }, index) => {
    const [first, second] = numeric ? [`-${key}`, key] : [key, `-${key}`];
    const sort = () => address.change({ sort: address.get("sort") === first ? second : first, page: "" });
    headings[index].replaceChildren(button(headings[index].textContent, "link", sort));
  });
  address.watch(["sort"], ({ sort }) =>
    columns.forEach(({ key }, index) =>
      headings[index].setAttribute("aria-sort", sort === key ? "ascending" : sort === `-${key}` ? "descending" : "none"),
    ),
  );
}

function startControls(filters) {
  const search = byId("search");
  // A new search drops the sorting, so that its best matches come first.
  search.addEventListener("input", () => address.change({ search: search.value, sort: "", page: "" }, "search"));
  address.watch(["search"], (state) => {
    if (search.value !== state.search) search.value = state.search;
    search.rows = Math.min(state.search.split("\n").length, 4);
  });
  for (const [key, choices] of Object.entries(filters)) {
    const menu = byId(`${key}-filter`);
    menu.addEventListener("change", () => address.change({ [key]: menu.value, page: "" }));
    address.watch([key], (state) => (menu.value = Object.hasOwn(choices, state[key]) ? state[key] : ""));
  }
}

function startTable({ rows, columns, filters, blockSize }) {
  const table = byId("protein-table");
  const search = searcher(rows);
  let matching, page, pages;

  function draw(state) {
    const chosen = Object.entries(filters).flatMap(([key, choices]) => (Object.hasOwn(choices, state[key]) ? choices[state[key]] : []));
    const passes = (row) => chosen.every((kept) => kept[row.index] === "1");
    const found = search(state.search);
    matching = sorted(found.rows.filter(passes), columns, state.sort);
    pages = Math.ceil(matching.length / PAGE_SIZE);
    page = clamp(parseInt(state.page) || 1, 1, pages);
    const first = (page - 1) * PAGE_SIZE;
    const shown = matching.slice(first, first + PAGE_SIZE);
    table.tBodies[0].replaceChildren(...shown.map((row) => tableRow(row, columns)));
    byId("remarks").replaceChildren(...searchRemarks(found.terms, passes).map((remark) => html("p", { class: "notice" }, remark)));
    byId("shown").textContent = shown.length
      ? `${thousands(first + 1)} to ${thousands(first + shown.length)} of ${thousands(matching.length)}`
      : "No protein matches.";
    // A button that is really disabled would lose the focus.
    byId("previous").setAttribute("aria-disabled", page === 1);
    byId("next").setAttribute("aria-disabled", page >= pages);
    for (const saver of byId("savers").querySelectorAll("button")) saver.disabled = !shown.length;
  }

  function turnPage(event, step) {
    if (page + step < 1 || page + step > pages) return;
    address.change({ page: page + step > 1 ? String(page + step) : "" });
    // The pager sticks to the bottom of the window, so it stays in view with the first row.
    table.scrollIntoView({ block: "start" });
    event.target.scrollIntoView({ block: "nearest" });
  }

  startSorting(columns);
  startControls(filters);
  address.watch(["search", "sort", "page", ...Object.keys(filters)], draw);
  byId("previous").addEventListener("click", (event) => turnPage(event, -1));
  byId("next").addEventListener("click", (event) => turnPage(event, 1));
  byId("save-table").addEventListener("click", () => saveTable(matching));
  byId("save-mature")?.addEventListener("click", () => saveMatureSequences(matching, blockSize));
}
