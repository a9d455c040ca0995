// Sorts any table by a column, and filters the long ones. The page is complete without this.

const LONG_TABLE_ROWS = 20;
const alphabet = new Intl.Collator(undefined, { numeric: true });

/**
 * Orders two cells. One with no number comes last, whichever way the column is sorted.
 * @param {HTMLElement} a
 * @param {HTMLElement} b
 * @param {1 | -1} direction
 * @returns {number}
 */
function compareCells(a, b, direction) {
  const [x, y] = [a.dataset.number, b.dataset.number];
  if (x !== undefined && y !== undefined) return direction * (Number(x) - Number(y));
  if (x !== y) return x === undefined ? 1 : -1;
  return direction * alphabet.compare(a.textContent ?? "", b.textContent ?? "");
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} head
 */
function sortBy(table, head) {
  const direction = head.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("th")) other.ariaSort = null;
  head.ariaSort = direction === 1 ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => compareCells(a.cells[head.cellIndex], b.cells[head.cellIndex], direction));
  table.tBodies[0].append(...rows);
}

/** @param {HTMLTableElement} table */
function addFilter(table) {
  const input = document.createElement("input");
  input.type = "search";
  input.placeholder = input.ariaLabel = "Filter rows by words";
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of table.tBodies[0].rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  table.parentElement?.before(input);
}

for (const table of document.querySelectorAll("table")) {
  for (const head of table.querySelectorAll("th")) {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    button.addEventListener("click", () => sortBy(table, head));
    head.append(button);
  }
  if (table.tBodies[0].rows.length > LONG_TABLE_ROWS) addFilter(table);
}
