// Saving a figure: a button with a file's name saves the drawing in its figure.

function save(content, type, download) {
  const href = URL.createObjectURL(new Blob([content], {type}));
  Object.assign(document.createElement("a"), {href, download}).click();
}

for (const button of document.querySelectorAll("figure button[data-file]")) button.onclick = () => {
  const drawing = button.closest("figure").querySelector("svg");
  save(new XMLSerializer().serializeToString(drawing), "image/svg+xml", button.dataset.file);
};
