const body = document.querySelector("tbody");
const rows = [...body.rows].map((row) => ({ row, text: row.textContent.toLowerCase() }));
const [search, damaged, count] = ["search", "damaged", "count"].map((id) => document.getElementById(id));
const headings = [...document.querySelectorAll("th:has(button)")];
const collator = new Intl.Collator("en", { numeric: true });

/** @returns {void} */
function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { row, text } of rows) {
    const isSound = !row.querySelector(".damage").textContent;
    row.hidden = (damaged.checked && isSound) || !words.every((word) => text.includes(word));
  }
  count.value = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length} images`;
}

/**
 * Sorts by a column, with empty cells last in either direction.
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sort(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const keyed = rows.map(({ row }) => ({ row, key: row.cells[heading.cellIndex].textContent.trim() }));
  keyed.sort((a, b) => !a.key - !b.key || direction * collator.compare(a.key, b.key));
  body.replaceChildren(...keyed.map(({ row }) => row));
}

for (const heading of headings) heading.onclick = () => sort(heading);
body.onclick = ({ target }) => void (target.matches("img") && target.classList.toggle("large"));
search.oninput = damaged.onchange = filter;
filter();
