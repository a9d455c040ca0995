// Finding and making elements. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);

/** @param {string} layer */
export const showing = (layer) => input(`show-${layer}`).checked;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves the element alone when it says so already, which keeps a selection and saves a layout.
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/** @param {number} seconds */
export const moment = (seconds) => `${seconds.toFixed(1)} s`;

/**
 * Empties a canvas, and makes it as large and as sharp as it is shown. Units are CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {{ width: number, height: number }} size
 */
export function wipe(canvas, size) {
  const ratio = Math.min(devicePixelRatio, 2);
  const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)];
  // Setting a size empties it too. Chromium prints a cleared rectangle as white, over the canvases below.
  const anew = canvas.width !== width || canvas.height !== height || document.body.classList.contains("printing");
  if (anew) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  if (!anew) pen.clearRect(0, 0, size.width + 1, size.height + 1);
  pen.lineJoin = "round";
  return pen;
}

/**
 * Starts a path that is one circle.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}
