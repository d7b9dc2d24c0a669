"use strict";
const table = document.getElementById("gene-table");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const geneColumn = headings.findIndex((heading) => heading.classList.contains("text"));

function compare(first, second) {
  if (first.dataset.value === undefined) {
    return first.textContent.localeCompare(second.textContent, undefined, { numeric: true });
  }
  return Number(first.dataset.value) - Number(second.dataset.value);
}

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const sorted = [...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    table.tBodies[0].append(...sorted);
  });
});

document.getElementById("search").addEventListener("input", (event) => {
  const sought = event.target.value.trim().toLowerCase();
  rows.forEach((row) => {
    row.hidden = !row.cells[geneColumn].textContent.toLowerCase().includes(sought);
  });
  const found = rows.some((row) => !row.hidden);
  document.getElementById("matches").textContent = found ? "" : "Not among these; see genes.tsv.";
});
