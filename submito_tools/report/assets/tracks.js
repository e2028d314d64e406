// The plots along one sequence that tracks.py lists, and the sequence itself.

const TERMINUS_LENGTH = 80;
const TRACK = { left: 50, right: 20, height: 72, gap: 10, letters: 12 };

const twoDigits = (value) => String(Math.abs(value) < 10 ? Number(value.toPrecision(2)) : Math.round(value));
const wasRead = ({ unread: [first, last] }, index) => index < first || index >= last;

// Windows are cut short at the ends, so that the termini, where the signals lie, are drawn too.
function windowed(sequence, { scale, window, averaged }) {
  const values = Array.from(sequence, (residue) => scale[residue] ?? 0);
  const half = (window - 1) / 2;
  return values.map((_, index) => {
    const inWindow = values.slice(Math.max(0, index - half), index + half + 1);
    return Math.round((10 * inWindow.reduce((sum, value) => sum + value)) / (averaged ? inWindow.length : 1)) / 10;
  });
}

// The tracks that this protein has values for.
function filledTracks({ sequence, values: fromModel }, tracks) {
  return tracks.flatMap((track) => {
    if (!track.scale && !fromModel[track.name]) return [];
    const { levels, zero, step, unread = [0, 0] } = fromModel[track.name] ?? {};
    const values = levels ? Array.from(levels, (level) => (level.charCodeAt(0) - zero) * step) : windowed(sequence, track);
    return { ...track, values, unread, limit: track.reach ? Math.max(track.reach, Math.ceil(peak(values))) : peak(values) };
  });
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
    svg("rect", { x: left, width, height: TRACK.height, fill: "#dde2e6" }),
    width > 60 && svg("text", { x: left + width / 2, y: 20, "text-anchor": "middle" }, "not read"),
  ];
}

function drawTrack(track, top, view, narrow) {
  const y = (value) => Number(((TRACK.height / 2) * (1 - value / track.limit)).toFixed(1));
  const keyPlace = narrow ? { y: -8 } : { x: view.left + view.width, y: -8, "text-anchor": "end" };
  return svg(
    "g",
    { transform: `translate(0 ${top})`, "data-track": track.name },
    svg("text", { y: narrow ? -24 : -8 }, svg("tspan", { "font-weight": "bold" }, track.name), ` (${track.unit})`),
    svg("text", keyPlace, track.signs.map((sign, index) => keyEntry(track.colours[index], sign))),
    svg("rect", { x: view.left, width: view.width, height: TRACK.height, fill: "#f6f8f9" }),
    drawUnread(track.unread, view),
    [1, -1].map((sign, index) => svg("path", { d: steps(track.values, sign, view, y), fill: track.colours[index] })),
    svg("path", { d: `M${view.left} ${y(0)}h${view.width}`, stroke: MUTED, "stroke-width": 0.5 }),
    [track.limit, 0, -track.limit].map((value) =>
      svg("text", { x: view.left - 5, y: y(value * 0.88) + 4, "text-anchor": "end", "font-size": 11 }, twoDigits(value)),
    ),
  );
}

function drawTracks(protein, tracks, view) {
  const narrow = view.width < 520;
  const pitch = (narrow ? 38 : 22) + TRACK.height + TRACK.gap;
  const bottom = pitch * tracks.length - TRACK.gap;
  const tops = tracks.map((_, index) => pitch * (index + 1) - TRACK.gap - TRACK.height);
  const letters = view.width / (view.stop - view.start) >= 9 ? [...protein.sequence.slice(view.start, view.stop)] : [];
  const axisTop = bottom + (letters.length ? TRACK.letters + 4 : 0);
  const letter = (residue, offset) =>
    svg("text", { x: view.x(view.start + offset + 0.5), y: bottom + TRACK.letters, "font-family": "monospace", "text-anchor": "middle" }, residue);
  return {
    name: `${protein.fileName}-residues-${view.start + 1}-${view.stop}`,
    title: `${protein.label}: residues ${view.start + 1} to ${view.stop}`,
    height: axisTop + AXIS_HEIGHT,
    content: [
      tracks.map((track, index) => drawTrack(track, tops[index], view, narrow)),
      letters.map(letter),
      positionAxis(view, axisTop),
      svg("path", { class: "cursor", d: tops.map((top) => `M0 ${top}v${TRACK.height}`).join(""), stroke: INK, visibility: "hidden" }),
    ],
  };
}

function describeResidue({ sequence, diagram }, tracks, index) {
  const values = tracks.map((track) => `${track.name.toLowerCase()} ${wasRead(track, index) ? twoDigits(track.values[index]) : "not read"}`);
  const regions = (diagram?.regions ?? []).filter(({ start, end }) => start <= index + 1 && index < end);
  return `${sequence[index]}${index + 1}: ${[...values, ...regions.map(({ label }) => label.toLowerCase())].join(", ")}`;
}

function tracksFigure(protein, tracks) {
  const length = protein.sequence.length;
  const spans = {
    "Whole protein": [0, length],
    [`First ${TERMINUS_LENGTH}`]: [0, TERMINUS_LENGTH],
    [`Last ${TERMINUS_LENGTH}`]: [length - TERMINUS_LENGTH, length],
  };
  const zooms = Object.keys(spans).map((label) => button(label, "", () => zoom(label)));
  const readout = html("p", { class: "note readout", role: "status" }, "For a residue's values, point at the plot, tap it, or use the arrow keys on it.");
  const position = html("input", { id: "residue", type: "number", min: 1, max: length });
  let span, view;
  let cursor = -1;
  const { figure, canvas, redraw } = fittedFigure((width) => {
    view = sequenceView(...span, TRACK.left, width - TRACK.left - TRACK.right);
    return drawTracks(protein, tracks, view);
  });

  function zoom(label) {
    span = spans[label];
    for (const other of zooms) other.setAttribute("aria-pressed", other.textContent === label);
    redraw();
  }

  function show(index) {
    cursor = clamp(index, span[0], span[1] - 1);
    if (document.activeElement !== position) position.value = cursor + 1;
    readout.textContent = describeResidue(protein, tracks, cursor);
    filled(canvas.querySelector(".cursor"), { transform: `translate(${view.x(cursor + 0.5)})`, visibility: "visible" });
  }

  zoom("Whole protein");
  steer(canvas, "Values along the sequence", {
    move: (right, down) => show(cursor + right + down),
    point: (x) => show(view.start + Math.floor(((x - view.left) / view.width) * (view.stop - view.start))),
  });
  // On a phone a fingertip covers dozens of residues.
  position.addEventListener("input", () => {
    if (!position.value || !position.validity.valid) return;
    const index = position.valueAsNumber - 1;
    if (index < span[0] || index >= span[1]) zoom("Whole protein");
    show(index);
  });
  return [html("div", { class: "controls" }, length > TERMINUS_LENGTH && zooms, html("label", {}, "Residue", position)), readout, figure];
}

function shadedSequence(sequence, track) {
  const residue = (letter, value) => {
    if (!value) return letter;
    const opacity = Math.round((170 * Math.abs(value)) / track.limit).toString(16).padStart(2, "0");
    return html("span", { style: `background: ${track.colours[value > 0 ? 0 : 1]}${opacity}` }, letter);
  };
  const groups = sequence.match(/.{1,10}/g).map((letters, group) =>
    html("span", { "data-position": 10 * group + 1 }, Array.from(letters, (letter, offset) => residue(letter, track?.values[10 * group + offset]))),
  );
  return html("div", { class: "sequence" }, groups);
}

function sequencePart(protein, listedTracks) {
  if (protein.sequence === null) return note("For plots along the sequence, make the report with --fasta or --explain.");
  if (!protein.sequence) return null;
  const tracks = protein.scored ? filledTracks(protein, listedTracks) : [];
  const shading = tracks.find((track) => !track.scale);
  const [first, last] = shading?.unread ?? [0, 0];
  const unread = last > first ? `Residues ${thousands(first + 1)} to ${thousands(last)} were not read for it.` : "";
  return [
    tracks.length && [
      html("h3", {}, "Along the sequence"),
      tracksFigure(protein, tracks),
      note(tracks.map((track) => (track === shading ? `${track.guide} ${unread}` : track.guide)).join(" ")),
    ],
    html("h3", {}, shading ? `Sequence, shaded by ${shading.name.toLowerCase()}` : "Sequence"),
    shadedSequence(protein.sequence, shading),
  ];
}
