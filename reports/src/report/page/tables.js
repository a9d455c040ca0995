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

/**
 * Text as lower-case words with a space around each. "16,000" becomes "16000".
 * @param {string} text
 * @returns {string}
 */
function spaced(text) {
  const ungrouped = text.toLowerCase().replace(/(\d),(?=\d{3}\b)/g, "$1");
  return ` ${ungrouped.split(/[\s,;:·()]+/).filter(Boolean).join(" ")} `;
}

/**
 * Shows the rows that match most strictly, so that "LOD off" leaves out "avoidance off" and "1000"
 * leaves out "10000", while half a word still finds something.
 * @param {HTMLTableRowElement[]} rows
 * @param {string} query
 */
function filterRows(rows, query) {
  const phrase = spaced(query);
  const words = phrase.trim().split(" ");
  const texts = rows.map((row) => {
    const parts = [...row.cells].flatMap((cell) => [...cell.childNodes].map((node) => node.textContent));
    return spaced([...parts, row.dataset.keywords].join(" | "));
  });
  // "off" is a value of several axes, so it stays with the word before it.
  const terms = phrase.match(/\S+(?: off(?= ))?/g) ?? [];
  /** @type {((text: string) => boolean)[]} */
  const tests = [
    (text) => terms.every((term) => text.includes(` ${term} `)),
    (text) => words.every((word) => text.includes(word)),
  ];
  const matches = tests.find((test) => texts.some(test)) ?? tests[1];
  for (const [index, row] of rows.entries()) row.hidden = !matches(texts[index]);
}

/** @param {HTMLTableElement} table */
function addFilter(table) {
  const input = document.createElement("input");
  input.type = "search";
  input.placeholder = input.ariaLabel = "Filter rows by words";
  input.addEventListener("input", () => filterRows([...table.tBodies[0].rows], input.value));
  table.parentElement?.before(input);
}

for (const table of document.querySelectorAll("table")) {
  for (const head of table.querySelectorAll("th")) {
    const button = document.createElement("button");
    // It lies over the head's text: in print, Chromium leaves a repeated head's buttons blank.
    button.ariaLabel = `Sort by ${[...head.childNodes].map((node) => node.textContent).join(", ")}`;
    button.addEventListener("click", () => sortBy(table, head));
    head.append(button);
  }
  if (table.tBodies[0].rows.length > LONG_TABLE_ROWS) addFilter(table);
}
