// Brings to life a page that is already readable.

async function start() {
  for (const figure of document.querySelectorAll("figure")) figure.append(saveButton(figure));
  // Following these links would put a section's name in the address, in place of the search and filters.
  for (const link of document.querySelectorAll("nav a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const section = filled(byId(link.hash.slice(1)), { tabindex: -1 });
      section.focus({ preventScroll: true });
      section.scrollIntoView();
    });
  }
  if (byId("scan")) startScans();
  if (byId("proteins")) {
    const data = await unpack("table");
    data.rows.forEach((row, index) => (row.index = index));
    startTable(data);
    startProteinView(data);
  }
  for (const element of document.querySelectorAll(".without-scripts")) element.remove();
  for (const element of document.querySelectorAll(".with-scripts")) element.hidden = false;
}

start();
