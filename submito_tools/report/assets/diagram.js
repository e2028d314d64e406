// The protein as a bar, with its signal, cleavage site and membrane segments.

const DIAGRAM = { side: 20, top: 26, height: 26, keyLine: 18 };

function cleavageMark(site, view) {
  const x = view.x(site);
  const onTheLeft = x > view.left + view.width / 2;
  return [
    svg("path", { d: `M${x} ${DIAGRAM.top - 2}l-5-9h10z` }),
    svg("text", { x: x + (onTheLeft ? -9 : 9), y: DIAGRAM.top - 6, "text-anchor": onTheLeft ? "end" : "start" }, `cut after ${site}`),
  ];
}

function diagramPart(protein) {
  const { length, site, diagram } = protein;
  const kinds = [...grouped(diagram.regions, (region) => [region.label])];
  const { figure } = fittedFigure((width) => {
    const view = sequenceView(0, length, DIAGRAM.side, width - 2 * DIAGRAM.side);
    const axisTop = DIAGRAM.top + DIAGRAM.height + 4;
    const box = ({ start, end, colour }) => {
      const x = view.x(start - 1);
      const size = { width: Math.max(1, view.x(end) - x), height: DIAGRAM.height };
      return svg("rect", { x, y: DIAGRAM.top, ...size, rx: 2, fill: colour });
    };
    const key = ([label, [{ colour }]], line) =>
      svg("text", { x: DIAGRAM.side, y: axisTop + AXIS_HEIGHT + 12 + DIAGRAM.keyLine * line }, keyEntry(colour, label));
    return {
      name: `${protein.fileName}-diagram`,
      title: `${protein.label}: signal and membrane segments`,
      height: axisTop + AXIS_HEIGHT + DIAGRAM.keyLine * kinds.length,
      content: [
        svg("rect", { x: view.left, y: DIAGRAM.top + 7, width: view.width, height: DIAGRAM.height - 14, rx: 3, fill: "#aab6c1" }),
        diagram.regions.map(box),
        site && cleavageMark(site, view),
        positionAxis(view, axisTop),
        kinds.map(key),
      ],
    };
  });
  const spans = kinds.map(([label, regions]) => `${label}: ${regions.map(({ start, end }) => `${start} to ${end}`).join(", ")}.`);
  return html("div", { id: "diagram" }, figure, note([...spans, diagram.note].join(" ").trim()));
}
