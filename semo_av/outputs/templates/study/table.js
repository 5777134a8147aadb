// The table of trials: sorting, searching, a page at a time, and which rows the figures count.

const byId = (id) => document.getElementById(id);

function trialTable(onChange) {
  const table = byId("trials"), body = table.tBodies[0], rows = [...body.rows], atOnce = Number(table.dataset.atOnce);
  const boxes = rows.map((row) => row.querySelector("input"));
  const order = new Intl.Collator(undefined, {numeric: true}).compare;
  let sorted = rows, most = atOnce;

  function show() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (row) => words.every((word) => [...row.cells].some((cell) => cell.textContent.toLowerCase().includes(word)));
    const found = words.length ? sorted.filter(has) : sorted, shown = found.slice(0, most);
    for (const row of body.querySelectorAll("tr:not([hidden])")) row.hidden = true;
    for (const row of shown) row.hidden = false;
    body.prepend(...shown);
    byId("shown").textContent = `${shown.length} of ${found.length} rows.`;
    byId("more").hidden = found.length <= most;
  }

  for (const head of table.tHead.querySelectorAll("th:has(button)")) head.onclick = () => {
    const sign = (head.ariaSort ? head.ariaSort === "ascending" : "worstFirst" in head.dataset) ? -1 : 1;
    for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    const keyOf = (cell) => ("value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent.trim());
    const keyed = rows.map((row) => [keyOf(row.cells[head.cellIndex]), row]);
    sorted = keyed.sort(([a], [b]) => sign * (typeof a === "number" ? a - b : order(a, b))).map(([, row]) => row);
    show();
  };
  byId("search").oninput = show;
  byId("more").onclick = () => { most *= 5; show(); };
  body.onchange = onChange;
  byId("leave-out")?.addEventListener("change", ({target}) => {
    rows.forEach((row, at) => {
      if (row.classList.contains("flagged") && boxes[at]) boxes[at].checked = boxes[at].defaultChecked && !target.checked;
    });
    onChange();
  });
  show();
  return {
    counted: () => boxes.flatMap((box, row) => (box?.checked ? [row] : [])),
    leftOut: () => boxes.filter((box) => box?.defaultChecked && !box.checked).length,
  };
}
