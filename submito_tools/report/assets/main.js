// Brings to life a page that is already readable.

for (const figure of document.querySelectorAll("figure")) figure.append(saveButton(figure));
if (byId("packed-table")) unpack(byId("packed-table").firstChild).then(startTable);
