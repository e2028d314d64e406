// What the plots share: a figure that fits its width, an axis, and a cursor for keyboard, mouse and touch.

const INK = "#1d2730";
const MUTED = "#56626d";
const LETTERING = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 12, fill: INK };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const JUMPS = { PageUp: [-10, 0], PageDown: [10, 0], Home: [-Infinity, 0], End: [Infinity, 0] };

const peak = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
const keyEntry = (colour, label) => [svg("tspan", { fill: colour }, "\u25a0 "), svg("tspan", {}, `${label}\u2003`)];

// `draw(width)` gives { name, title, height, content }. Drawing at the width it gets keeps text legible on a phone.
function fittedFigure(draw) {
  const canvas = html("div", { class: "canvas" });
  const figure = html("figure", {}, canvas);
  figure.append(saveButton(figure));
  let width = 0;

  function redraw() {
    if (!width) return;
    const { name, title, height, content } = draw(width);
    Object.assign(figure.dataset, { name, title });
    const frame = { viewBox: `0 0 ${width} ${height}`, width, height, role: "img", "aria-label": title, ...LETTERING };
    canvas.replaceChildren(svg("svg", frame, content));
  }

  function fit() {
    if (!canvas.clientWidth || canvas.clientWidth === width) return;
    width = canvas.clientWidth;
    redraw();
  }

  new ResizeObserver(() => requestAnimationFrame(fit)).observe(canvas);
  return { figure, canvas, redraw };
}

// Calls `move(right, down)` for a key, and `point(x, y)`, in the drawing's units, for a mouse or finger.
function steer(canvas, label, { move, point }) {
  filled(canvas, { tabindex: 0, role: "application", "aria-label": `${label}. The arrow keys move through it.` });
  canvas.addEventListener("keydown", (event) => {
    const step = ARROWS[event.key] ?? JUMPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(...step);
  });
  for (const type of ["pointerdown", "pointermove"]) {
    canvas.addEventListener(type, (event) => {
      const matrix = canvas.querySelector("svg")?.getScreenCTM();
      if (!matrix) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix.inverse());
      point(x, y);
    });
  }
}

// The residues from `start` up to `stop`, counted from 0, across `width` pixels.
function sequenceView(start, stop, left, width) {
  return { start, stop, left, width, x: (index) => Number((left + (width * (index - start)) / (stop - start)).toFixed(1)) };
}

const AXIS_HEIGHT = 40;

function positionAxis(view, top) {
  const least = Math.max(1, (60 * (view.stop - view.start)) / view.width);
  const spacing = [1, 2, 5, 10].map((step) => step * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
  const positions = view.start === 0 && spacing > 1 ? [1] : [];
  for (let position = spacing * Math.floor(view.start / spacing + 1); position <= view.stop; position += spacing) positions.push(position);
  return svg(
    "g",
    { transform: `translate(0 ${top})`, "text-anchor": "middle" },
    positions.map((position) => [
      svg("path", { d: `M${view.x(position - 0.5)} 0v5`, stroke: MUTED }),
      svg("text", { x: view.x(position - 0.5), y: 18 }, thousands(position)),
    ]),
    svg("text", { x: view.left + view.width / 2, y: 34 }, "Position (residues)"),
  );
}
