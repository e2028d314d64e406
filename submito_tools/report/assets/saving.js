// Saving figures, the table and sequences as files.

const TITLE_LINE = 20;
const MARGIN = 12;

function save(name, type, text) {
  const url = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href: url, download: name.replace(/[^\p{L}\p{N}.-]+/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

// On the page a heading says what a figure shows; in a file of its own it needs a title.
function titled(drawing, title) {
  const { width, height } = drawing.viewBox.baseVal;
  const characters = Math.floor(width / 9);
  const lines = title.match(new RegExp(`\\S.{0,${characters - 1}}(?=\\s|$)|\\S{${characters}}`, "gu"));
  const top = MARGIN + TITLE_LINE * lines.length + 8;
  const size = { width: width + 2 * MARGIN, height: top + height + MARGIN };
  return svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, ...LETTERING },
    svg("title", {}, title),
    svg("rect", { ...size, fill: "#fff" }),
    lines.map((line, index) => svg("text", { x: MARGIN, y: 6 + TITLE_LINE * (index + 1), "font-size": 14, "font-weight": "bold" }, line)),
    filled(drawing.cloneNode(true), { x: MARGIN, y: top }),
  );
}

// The figure's data-name and data-title give the file its name and title.
function saveButton(figure) {
  return button("Save as SVG", "link", () => {
    const drawing = titled(figure.querySelector("svg"), figure.dataset.title);
    drawing.querySelector(".cursor")?.remove();
    save(`${figure.dataset.name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(drawing));
  });
}

async function saveTable(rows) {
  const [header, ...lines] = await unpack("spreadsheet");
  // Without a byte-order mark, Excel would not take the text for UTF-8.
  save("proteins.tsv", "text/tab-separated-values", `\ufeff${[header, ...rows.map((row) => lines[row.index])].join("\n")}\n`);
}

async function saveMatureSequences(rows, blockSize) {
  const records = new Map();
  for (const [block, members] of grouped(rows, (row) => [Math.floor(row.index / blockSize)])) {
    const details = await unpack("details", block);
    for (const row of members) {
      const { sequence, site, description } = details[row.index % blockSize];
      const lines = sequence.slice(site).match(/.{1,60}/g);
      records.set(row, lines ? `>${`${row.id} ${description}`.trim()}\n${lines.join("\n")}\n` : "");
    }
  }
  save("mature.fasta", "text/plain", rows.map((row) => records.get(row)).join(""));
}
