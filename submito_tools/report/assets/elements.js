// Building elements, unpacking data and saving files. Text only ever enters the page as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const thousands = (number) => number?.toLocaleString("en-US") ?? "";
const decimal = (number) => number?.toFixed(2) ?? "";

function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const html = (tag, ...content) => filled(document.createElement(tag), ...content);
const svg = (tag, ...content) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...content);
const swatch = (colour) => html("span", { class: "swatch", style: `background: ${colour}` });
const outsideLink = (url, text) => html("a", { href: url, target: "_blank", rel: "noopener" }, text);

function button(text, className, action) {
  const element = html("button", { type: "button", class: className }, text);
  element.addEventListener("click", action);
  return element;
}

function unpack(comment) {
  const text = atob(comment.data);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

function save(name, type, text) {
  const url = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href: url, download: name.replace(/[^\w.-]+/g, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

function saveButton(figure) {
  return button("Save as SVG", "link", () =>
    save(`${figure.dataset.name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(figure.querySelector("svg"))),
  );
}
