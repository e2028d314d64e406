// Building elements and unpacking data. Text only ever enters the page as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const thousands = (number) => number.toLocaleString("en-US");
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

// A map from each key to the items that have it; `keysOf` gives an item's keys.
function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

// Children may be nested in arrays, and those that are empty or false are left out.
function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, ...content) => filled(document.createElement(tag), ...content);
const svg = (tag, ...content) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...content);
const swatch = (colour) => html("span", { class: "swatch", style: `background: ${colour}` });
const note = (text) => text && html("p", { class: "note" }, text);
const outsideLink = (url, text) => html("a", { href: url, target: "_blank", rel: "noopener" }, text);

function button(text, className, action) {
  const element = html("button", { type: "button", class: className }, text);
  element.addEventListener("click", action);
  return element;
}

// A Cell of columns.py arrives as an array of its fields.
const readCell = ([text, note, number, colour, url]) => ({ text, note, number, colour, url });

function cellContent({ text, note, colour, url }) {
  return [colour && swatch(colour), url ? outsideLink(url, text) : text, note && html("small", {}, note)];
}

// One block of the data that payload.py packed under this name.
function unpack(name, block = 0) {
  const text = atob(byId(`packed-${name}`).childNodes[block].data);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}
