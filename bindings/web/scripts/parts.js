// Finding and filling the page's elements. Users' names only ever become text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}.`);
  return found;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);
/** @param {string} id */
export const field = (id) => find(id, HTMLInputElement);
/** @param {string} id */
export const menu = (id) => find(id, HTMLSelectElement);
/** @param {number} count */
export const grouped = (count) => Math.round(count).toLocaleString("en");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * Shows an error in its place, or with none clears it.
 * @param {string} id
 * @param {unknown} [error]
 */
export function complain(id, error) {
  part(id).hidden = !error;
  part(id).textContent = error instanceof Error ? error.message : "";
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
