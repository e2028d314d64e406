// Evidence, hydropathy and charge along one sequence.

const TOWARDS = "#d55e00";
const AGAINST = "#0072b2";
const CHARGES = { K: 1, R: 1, D: -1, E: -1 };
// About one membrane-spanning helix, and about three turns of a presequence's helix.
const HYDROPATHY_WINDOW = 19;
const CHARGE_WINDOW = 11;
const TERMINUS_LENGTH = 80;
const TRACK = { left: 50, right: 14, title: 24, height: 72, gap: 10, axis: 54 };

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const peak = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

// Windows are cut short at the ends, so that the termini, where the signals lie, are drawn too.
function windowed(sequence, scale, width, reduce) {
  const values = Array.from(sequence, (residue) => scale[residue] ?? 0);
  const half = (width - 1) / 2;
  return values.map((_, index) => reduce(values.slice(Math.max(0, index - half), index + half + 1)));
}

function sequenceTracks(sequence, evidence, hydropathyScale) {
  const hydropathy = windowed(sequence, hydropathyScale, HYDROPATHY_WINDOW, (values) => total(values) / values.length);
  const charge = windowed(sequence, CHARGES, CHARGE_WINDOW, total);
  return [
    evidence && {
      name: "evidence",
      title: "Evidence",
      signs: [`for "${evidence.call.toLowerCase()}"`, "against"],
      colours: [TOWARDS, AGAINST],
      values: evidence.values,
      unread: evidence.unread,
      limit: peak(evidence.values) || 1,
      format: (value) => String(Number(value.toPrecision(2))),
    },
    {
      name: "hydropathy",
      title: "Hydropathy",
      signs: ["hydrophobic", "hydrophilic"],
      colours: ["#27394a", "#aab6c1"],
      values: hydropathy,
      limit: Math.max(3, Math.ceil(peak(hydropathy))),
      format: (value) => value.toFixed(1),
    },
    {
      name: "charge",
      title: "Net charge",
      signs: ["positive", "negative"],
      colours: ["#009e73", "#cc79a7"],
      values: charge,
      limit: Math.max(4, peak(charge)),
      format: String,
    },
  ].filter(Boolean);
}

// One outline of steps. Where residues outnumber pixels, a step keeps its extreme, so no peak is lost.
function steps(values, sign, view, y) {
  const stride = Math.ceil((view.stop - view.start) / view.width);
  let path = `M${view.x(view.start)} ${y(0)}`;
  for (let start = view.start; start < view.stop; start += stride) {
    const stop = Math.min(start + stride, view.stop);
    const extreme = sign * Math.max(0, ...values.slice(start, stop).map((value) => sign * value));
    path += `V${y(extreme)}H${view.x(stop)}`;
  }
  return `${path}V${y(0)}Z`;
}

function drawUnread([first, last], view) {
  const left = view.x(Math.max(first, view.start));
  const width = view.x(Math.min(last, view.stop)) - left;
  if (width <= 0) return [];
  return [
    svg("rect", { x: left, y: TRACK.title, width, height: TRACK.height, fill: "#dde2e6" }),
    width > 60 && svg("text", { x: left + width / 2, y: TRACK.title + 20, "text-anchor": "middle" }, "not read"),
  ];
}

function drawTrack(track, top, view) {
  const y = (value) => Number((TRACK.title + (TRACK.height / 2) * (1 - value / track.limit)).toFixed(1));
  const key = track.signs.flatMap((sign, index) => [
    svg("tspan", { dx: 8, fill: track.colours[index] }, "\u25a0 "),
    svg("tspan", {}, sign),
  ]);
  return svg(
    "g",
    { transform: `translate(0 ${top})`, "data-track": track.name },
    svg("text", { y: 14 }, svg("tspan", { "font-weight": "bold" }, track.title), key),
    svg("rect", { x: TRACK.left, y: TRACK.title, width: view.width, height: TRACK.height, fill: "#f6f8f9" }),
    track.unread && drawUnread(track.unread, view),
    [1, -1].map((sign, index) => svg("path", { d: steps(track.values, sign, view, y), fill: track.colours[index] })),
    svg("path", { d: `M${TRACK.left} ${y(0)}h${view.width}`, stroke: "#56626d", "stroke-width": 0.5 }),
    [track.limit, 0, -track.limit].map((value) =>
      svg("text", { x: TRACK.left - 5, y: y(value * 0.88) + 4, "text-anchor": "end", "font-size": 11 }, track.format(value)),
    ),
  );
}

function drawAxis(name, sequence, top, view) {
  const count = view.stop - view.start;
  const least = Math.max(1, (60 * count) / view.width);
  const spacing = [1, 2, 5, 10].map((step) => step * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
  const lettered = view.width / count >= 9;
  const marks = [];
  for (let index = view.start; index < view.stop; index++) {
    const x = view.x(index + 0.5);
    if (lettered) marks.push(svg("text", { x, y: 4, "font-family": "monospace" }, sequence[index]));
    if (index === 0 || (index + 1) % spacing === 0) {
      const y = lettered ? 8 : -TRACK.gap;
      marks.push(svg("path", { d: `M${x} ${y}v5`, stroke: "#56626d" }), svg("text", { x, y: y + 18 }, thousands(index + 1)));
    }
  }
  const caption = svg("text", { x: TRACK.left + view.width / 2, y: lettered ? 44 : 28 }, `Position in ${name}`);
  return svg("g", { transform: `translate(0 ${top})`, "text-anchor": "middle" }, marks, caption);
}

function drawTracks(name, sequence, tracks, [start, stop], fullWidth, readout) {
  const width = fullWidth - TRACK.left - TRACK.right;
  const x = (index) => Number((TRACK.left + (width * (index - start)) / (stop - start)).toFixed(1));
  const view = { start, stop, width, x };
  const pitch = TRACK.title + TRACK.height + TRACK.gap;
  const height = pitch * tracks.length + TRACK.axis;
  const drawing = svg(
    "svg",
    {
      viewBox: `0 0 ${fullWidth} ${height}`,
      width: fullWidth,
      height,
      role: "img",
      "aria-label": `${tracks.map((track) => track.title).join(", ")} along residues ${start + 1} to ${stop}`,
      "font-family": "Helvetica, Arial, sans-serif",
      "font-size": 12,
      fill: "#1d2730",
    },
    tracks.map((track, index) => drawTrack(track, pitch * index, view)),
    drawAxis(name, sequence, pitch * tracks.length, view),
  );
  drawing.addEventListener("pointermove", (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
    const index = start + Math.floor(((point.x - TRACK.left) / width) * (stop - start));
    if (index < start || index >= stop) return;
    const values = tracks.map(({ name, format, values, unread = [0, 0] }) =>
      `${name} ${index >= unread[0] && index < unread[1] ? "not read" : format(values[index])}`,
    );
    readout.textContent = `${sequence[index]}${index + 1}: ${values.join(", ")}`;
  });
  return drawing;
}

function tracksFigure(name, sequence, tracks) {
  const length = sequence.length;
  const readout = html("p", { class: "note readout" }, "Point at the plot for a residue's values.");
  const canvas = html("div", { style: "width: 100%" });
  const figure = html("figure", { "data-name": `${name}-sequence` }, canvas);
  figure.append(saveButton(figure));
  const regions = {
    "Whole protein": [0, length],
    [`First ${TERMINUS_LENGTH}`]: [0, TERMINUS_LENGTH],
    [`Last ${TERMINUS_LENGTH}`]: [length - TERMINUS_LENGTH, length],
  };
  let chosen = "Whole protein";
  const zooms = Object.keys(regions).map((label) => button(label, "", () => draw(label)));

  function draw(label) {
    chosen = label;
    for (const zoom of zooms) zoom.setAttribute("aria-pressed", zoom.textContent === label);
    if (canvas.clientWidth) canvas.replaceChildren(drawTracks(name, sequence, tracks, regions[label], canvas.clientWidth, readout));
  }

  // Drawn at the width it gets, so that its text stays legible on a phone.
  new ResizeObserver(() => requestAnimationFrame(() => draw(chosen))).observe(canvas);
  return [length > TERMINUS_LENGTH && html("div", { class: "controls" }, zooms), readout, figure];
}

function shadedSequence(sequence, evidence) {
  const limit = evidence ? peak(evidence.values) : 0;
  const residue = (letter, value) => {
    if (!value) return letter;
    const opacity = Math.round((170 * Math.abs(value)) / limit).toString(16).padStart(2, "0");
    return html("span", { style: `background: ${value > 0 ? TOWARDS : AGAINST}${opacity}` }, letter);
  };
  const groups = sequence.match(/.{1,10}/g).map((letters, group) =>
    html(
      "span",
      { "data-position": 10 * group + 1 },
      Array.from(letters, (letter, offset) => residue(letter, evidence?.values[10 * group + offset])),
    ),
  );
  return html("div", { class: "sequence" }, groups);
}
