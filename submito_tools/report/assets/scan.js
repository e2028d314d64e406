// A substitution scan as a heat map: a column for each position, and a row for each new residue.

const HEAT = { left: 38, right: 14, legend: 92, header: 32, gap: 26, leastCell: 14, mostCell: 22 };
const HARM = [213, 94, 0];
const HELP = [0, 114, 178];
const UNSCORED = "#c9cfd4";

function heatColour(share) {
  const channels = (share < 0 ? HARM : HELP).map((full) => Math.round(255 + (full - 255) * Math.abs(share)));
  return `rgb(${channels.join(",")})`;
}

// Positions that do not fit the width continue in a further band below.
function heatLayout({ columns, residues }, width) {
  const room = width - HEAT.left - HEAT.right;
  const bands = Math.ceil(columns.length / Math.floor(room / HEAT.leastCell));
  const perBand = Math.ceil(columns.length / bands);
  const size = Math.min(HEAT.mostCell, Math.floor(room / perBand));
  const pitch = HEAT.header + size * residues.length + HEAT.gap;
  const x = (column) => HEAT.left + size * (column % perBand);
  const y = (column, row) => HEAT.legend + pitch * Math.floor(column / perBand) + HEAT.header + size * row;
  return { perBand, size, pitch, x, y, height: HEAT.legend + pitch * bands - HEAT.gap + 2 };
}

function heatLegend(limit) {
  const shades = Array.from({ length: 21 }, (_, step) => step / 10 - 1);
  const label = (share) => (share ? `${share > 0 ? "+" : "\u2212"}${limit.toFixed(1)}` : "0");
  return svg(
    "g",
    { transform: `translate(${HEAT.left} 0)` },
    svg("text", { y: 12, "font-weight": "bold" }, "Change in P(presequence)"),
    shades.map((share, step) => svg("rect", { x: 10 * step, y: 18, width: 10, height: 12, fill: heatColour(share) })),
    [-1, 0, 1].map((share) => svg("text", { x: 105 + 100 * share, y: 44, "text-anchor": "middle" }, label(share))),
    svg("text", { y: 64 }, "\u25cf reference\u2003", keyEntry(UNSCORED, "not scored")),
    svg("text", { y: 88 }, "Position and reference residue"),
  );
}

function heatColumn(column, index, { residues }, { x, y, size }, limit) {
  const middle = x(index) + size / 2;
  const cell = (residue, row) => {
    const change = column[residue]?.change ?? null;
    const isReference = residue === column.reference;
    const fill = isReference ? "#fff" : change === null ? UNSCORED : heatColour(change / limit);
    const variant = `${column.reference}${column.position}${residue}`;
    return [
      svg("rect", { x: x(index), y: y(index, row), width: size, height: size, fill, stroke: "#eaedf0", "data-variant": variant }),
      isReference && svg("circle", { cx: middle, cy: y(index, row) + size / 2, r: 2.5 }),
    ];
  };
  return [
    column.position % 5 === 0 && svg("text", { x: middle, y: y(index, 0) - 18, "font-size": 11 }, String(column.position)),
    svg("text", { x: middle, y: y(index, 0) - 4, "font-family": "monospace" }, column.reference),
    [...residues].map(cell),
  ];
}

function heatAxis(index, { residues }, { y, size }) {
  return [
    svg("text", { transform: `translate(15 ${y(index, residues.length / 2)}) rotate(-90)` }, "New residue"),
    [...residues].map((residue, row) => svg("text", { x: HEAT.left - 8, y: y(index, row + 0.5) + 4, "font-family": "monospace" }, residue)),
  ];
}

function heatMap(scan) {
  const { columns, residues } = scan;
  // A floor on the scale keeps a protein that nothing affects from looking dramatic.
  const changes = columns.flatMap((column) => [...residues].map((residue) => column[residue]?.change ?? 0));
  const limit = Math.max(0.2, Math.ceil(10 * peak(changes)) / 10);
  const readout = html("p", { class: "note readout", role: "status" }, "For a substitution's values, point at the map, tap it, or use the arrow keys on it.");
  let layout;
  let cursor = null;
  const { figure, canvas } = fittedFigure((width) => {
    layout = heatLayout(scan, width);
    const drawn = (column, index) => [index % layout.perBand === 0 && heatAxis(index, scan, layout), heatColumn(column, index, scan, layout, limit)];
    return {
      name: `${scan.label.replaceAll(" ", "-")}-scan`,
      title: `${scan.label}: every substitution, by position and new residue`,
      height: layout.height,
      content: [
        heatLegend(limit),
        svg("g", { "text-anchor": "middle" }, columns.map(drawn)),
        svg("rect", { class: "cursor", width: layout.size, height: layout.size, fill: "none", stroke: INK, "stroke-width": 2, visibility: "hidden" }),
      ],
    };
  });

  function show(index, row) {
    cursor = [clamp(index, 0, columns.length - 1), clamp(row, 0, residues.length - 1)];
    const [column, residue] = [columns[cursor[0]], residues[cursor[1]]];
    const text = residue === column.reference ? "the reference residue" : (column[residue]?.text ?? "not scored");
    readout.textContent = `${column.reference}${column.position}${residue}: ${text}`;
    return filled(canvas.querySelector(".cursor"), { x: layout.x(cursor[0]), y: layout.y(...cursor), visibility: "visible" });
  }

  steer(canvas, "Heat map of substitutions", {
    move: (right, down) => show((cursor?.[0] ?? -1) + right, (cursor?.[1] ?? -down) + down).scrollIntoView({ block: "nearest" }),
    point(x, y) {
      const first = layout.perBand * Math.floor((y - HEAT.legend) / layout.pitch);
      const [across, row] = [x - HEAT.left, y - layout.y(first, 0)].map((offset) => Math.floor(offset / layout.size));
      const inside = first >= 0 && across >= 0 && across < layout.perBand && row >= 0 && row < residues.length;
      if (inside && first + across < columns.length) show(first + across, row);
    },
  });
  return [readout, figure];
}

function startScans() {
  const menu = byId("scan-choice");
  menu.addEventListener("change", () => address.change({ scan: menu.value }));
  address.watch(["scan"], async (state) => {
    const chosen = (menu.selectedIndex = Math.max(0, [...menu.options].findIndex((option) => option.value === state.scan)));
    const scan = await unpack("scans", chosen);
    if (chosen === menu.selectedIndex) byId("heat-map").replaceChildren(...heatMap(scan));
  });
}
