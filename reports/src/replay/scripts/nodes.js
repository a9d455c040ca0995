// The node viewer: a profession's diagrams, marked with how they stand for one agent.

import { make, part, say } from "./dom.js";

/** @import { Mark, Mind } from "./rows.js" */
/** @import { Drawing, Stage } from "./stage.js" */

/** A diagram opens shrunk to fit its box, but no further than this, at which its text still reads. */
const SMALLEST_LEGIBLE = 0.75;
const LARGEST_DIAGRAM = 2;
const DIAGRAM_ZOOM_STEP = 1.25;
/** Pixels kept clear around the active nodes. */
const PATH_MARGIN = 24;

/** @param {Mark} mark */
function badge({ met, unmet, score }) {
  const number = score === null ? "" : String(score).replace("Infinity", "∞");
  return `${met ? "✓" : unmet ? "✗" : ""} ${number}`.trim();
}

export class NodeViewer {
  #tab = 0;
  #box = part("diagram");
  /** @type {Mind | undefined} */
  #mind = undefined;
  /** @type {() => Mark[]} */
  #former = () => [];
  /** @type {Drawing | undefined} */
  #drawing = undefined;
  /** The active nodes when the view last moved to them. */
  #path = "";
  #scale = 1;
  /** @type {number | undefined} The scale that was asked for. It is never less than shows the whole. */
  #chosen = undefined;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const zooms = { "diagram-in": DIAGRAM_ZOOM_STEP, "diagram-out": 1 / DIAGRAM_ZOOM_STEP, "diagram-fit": 0 };
    for (const [id, factor] of Object.entries(zooms)) {
      part(id).addEventListener("click", () => {
        this.#chosen = this.#scale * factor;
        this.#resize();
      });
    }
    new ResizeObserver(() => this.#resize()).observe(this.#box, { box: "border-box" });
  }

  /**
   * @param {Mind | undefined} mind
   * @param {() => Mark[]} former The selector's marks before its path last changed.
   */
  show(mind, former) {
    part("nodes").hidden = !mind;
    if (!mind || mind === this.#mind) return;
    [this.#mind, this.#former] = [mind, former];
    this.#refresh();
  }

  #refresh() {
    if (!this.#mind) return;
    const drawings = this.stage.professions[this.#mind.profession];
    if (drawings[this.#tab] !== this.#drawing) this.#open(drawings);
    this.#mark(this.#mind.marks[this.#tab]);
  }

  /** @param {Drawing[]} drawings */
  #open(drawings) {
    const tabs = drawings.map(({ title }, index) => {
      const tab = make("button", "", title);
      tab.setAttribute("aria-pressed", `${index === this.#tab}`);
      tab.addEventListener("click", () => {
        [this.#tab, this.#chosen] = [index, undefined];
        this.#refresh();
        part("tabs").querySelectorAll("button")[index].focus();
      });
      return tab;
    });
    part("tabs").replaceChildren(...tabs);
    this.#drawing = drawings[this.#tab];
    const { svg, problem } = this.#drawing;
    const picture = svg && new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    this.#box.replaceChildren(picture || make("p", "", `No diagram: ${problem ?? "this choice has none"}.`));
    this.#resize();
  }

  #resize() {
    const picture = this.#box.querySelector("svg");
    if (!picture) return;
    const { width, height } = picture.viewBox.baseVal;
    const whole = Math.min((this.#box.offsetWidth - 2) / width, (this.#box.offsetHeight - 2) / height, 1);
    this.#scale = Math.min(Math.max(whole, this.#chosen ?? SMALLEST_LEGIBLE), LARGEST_DIAGRAM);
    Object.assign(picture.style, { width: `${width * this.#scale}px`, height: `${height * this.#scale}px` });
    this.#path = "";
    this.#showPath();
  }

  /** @param {Mark[]} marks */
  #mark(marks) {
    for (const node of this.#box.querySelectorAll(".node")) {
      const mark = marks[Number(node.getAttribute("data-node"))];
      for (const name of /** @type {const} */ (["active", "met", "unmet"])) {
        node.classList.toggle(name, mark?.[name] ?? false);
      }
      const corner = node.querySelector(".score");
      if (corner) say(corner, mark ? badge(mark) : "");
    }
    const former = this.#box.querySelector(".transition") ? this.#former() : [];
    for (const edge of this.#box.querySelectorAll(".edge")) {
      const [from, to] = ["data-from", "data-to"].map((end) => Number(edge.getAttribute(end)));
      if (edge.classList.contains("transition")) {
        edge.classList.toggle("open", marks[from]?.active === true);
        edge.classList.toggle("taken", former[from]?.active === true && marks[to]?.active && !former[to].active);
      } else {
        edge.classList.toggle("active", marks[from]?.active === true && marks[to]?.active === true);
      }
    }
    const numbers = this.#tab === 0 ? this.stage.selector_numbers : "costs, before any walk";
    say(part("score-key"), marks.some(({ score }) => score !== null) ? `numbers are ${numbers}` : "");
    this.#showPath();
  }

  /** Scrolls to the active path when it changes. If it does not fit, its end matters most. */
  #showPath() {
    const nodes = [...this.#box.querySelectorAll(".node.active")];
    const path = nodes.map((node) => node.getAttribute("data-node")).join();
    if (path === this.#path || nodes.length === 0) return;
    this.#path = path;
    // A machine's states are drawn from the outermost in, and other paths run to the right.
    const boxes = nodes.map((node) => node.getBoundingClientRect());
    if (!this.#box.querySelector(".transition")) boxes.sort((a, b) => a.right - b.right);
    const view = this.#box.getBoundingClientRect();
    /**
     * How far to scroll so that as much of the path as fits, from its end, is in the middle.
     * @param {"left" | "top"} low
     * @param {"right" | "bottom"} high
     */
    const shift = (low, high) => {
      const spans = boxes.map((_, at) => {
        const rest = boxes.slice(at);
        return [Math.min(...rest.map((box) => box[low])), Math.max(...rest.map((box) => box[high]))];
      });
      const room = view[high] - view[low] - 2 * PATH_MARGIN;
      const [from, to] = spans.find(([from, to]) => to - from <= room) ?? spans[spans.length - 1];
      return (from + to - view[low] - view[high]) / 2;
    };
    this.#box.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }
}
