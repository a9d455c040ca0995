// The replay's viewer for a page that runs a simulation itself. It lives in a frame, with live.js, so that
// its ids, styles and names never meet that page's.

/**
 * @typedef {object} View How the crowd is being looked at.
 * @property {string} map
 * @property {{ x: number, y: number, scale: number, fitted: boolean }} camera
 * @property {string} colouring
 * @property {number | undefined} storey
 * @property {number | undefined} picked
 *
 * @typedef {{ view?: View, tap?: [x: number, y: number] }} Report
 *
 * @typedef {object} Listeners
 * @property {(id: number | undefined) => void} pick Later frames should hold this agent's mind.
 * @property {(x: number, y: number) => void} tap A tap on bare ground, in metres.
 */

export class LiveView {
  /** live.rs puts the page here. */
  static #page = "THE VIEWER'S PAGE";
  /** @type {HTMLIFrameElement[]} The last is in use. Those before it stay on show until it has drawn. */
  #frames = [];
  /** @type {View | undefined} */
  #view = undefined;
  /** @type {Int32Array | undefined} The newest frame, while the viewer loads. */
  #waiting = undefined;
  #loaded = false;

  /**
   * @param {HTMLElement} element It is filled, so needs a height of its own.
   * @param {Listeners} on
   */
  constructor(element, on) {
    this.element = element;
    this.on = on;
    addEventListener("message", ({ source, data }) => {
      if (source && source === this.#frames.at(-1)?.contentWindow) this.#hear(data);
    });
  }

  /**
   * Starts on a new simulation, keeping the colouring and, on the same map, the zoom and the storey.
   * @param {string} stage
   */
  open(stage) {
    const frame = Object.assign(document.createElement("iframe"), { title: "The crowd", srcdoc: LiveView.#page });
    frame.style.cssText = "grid-area: 1 / 1; width: 100%; height: 100%; min-height: 0; border: 0; opacity: 0";
    frame.addEventListener("load", () => {
      if (frame !== this.#frames.at(-1)) return;
      this.#loaded = true;
      frame.contentWindow?.postMessage({ stage, view: this.#view, cells: this.#waiting }, "*");
    });
    [this.#loaded, this.#waiting] = [false, undefined];
    this.#frames.push(frame);
    this.element.style.display = "grid";
    this.element.append(frame);
  }

  /** @param {Int32Array} cells A frame. */
  show(cells) {
    if (this.#loaded) this.#frames.at(-1)?.contentWindow?.postMessage({ cells }, "*");
    else this.#waiting = cells;
  }

  /** @param {Report} report */
  #hear({ view, tap }) {
    if (tap) this.on.tap(...tap);
    if (!view) return;
    for (const frame of this.#frames.splice(0, this.#frames.length - 1)) frame.remove();
    this.#frames[0].style.opacity = "1";
    const before = this.#view?.picked;
    this.#view = view;
    if (view.picked !== before) this.on.pick(view.picked);
  }
}
