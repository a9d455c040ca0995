// The node viewer: a profession's diagrams, marked with how they stand for one agent.

import { input, make, part, say } from "./dom.js";

/** @import { Mark, Mind } from "./life.js" */
/** @import { Drawing } from "./stage.js" */

/** A diagram is shrunk to fit its box, but no further than this, at which its text still reads. */
const SMALLEST_DIAGRAM = 0.8;
/** What the number on a node is, in each diagram. */
const SCORE_NAMES = ["scores", "costs, before any walk"];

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
  /** @type {Drawing | undefined} */
  #drawing = undefined;
  /** The active nodes when the view last moved to them. */
  #path = "";

  /** @param {Drawing[][]} professions */
  constructor(professions) {
    this.professions = professions;
    input("full-size").addEventListener("change", () => this.#resize());
    new ResizeObserver(() => this.#resize()).observe(this.#box);
  }

  /** @param {Mind | undefined} mind */
  show(mind) {
    part("nodes").hidden = !mind;
    if (!mind || mind === this.#mind) return;
    this.#mind = mind;
    this.#refresh();
  }

  #refresh() {
    if (!this.#mind) return;
    const drawings = this.professions[this.#mind.profession];
    if (drawings[this.#tab] !== this.#drawing) this.#open(drawings);
    this.#mark(this.#mind.marks[this.#tab]);
  }

  /** @param {Drawing[]} drawings */
  #open(drawings) {
    const tabs = drawings.map(({ title }, index) => {
      const tab = make("button", "", title);
      tab.setAttribute("aria-pressed", `${index === this.#tab}`);
      tab.addEventListener("click", () => {
        this.#tab = index;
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
    const fit = Math.min((this.#box.offsetWidth - 18) / width, (this.#box.offsetHeight - 4) / height);
    const scale = input("full-size").checked ? 1 : Math.min(Math.max(fit, SMALLEST_DIAGRAM), 1);
    Object.assign(picture.style, { width: `${width * scale}px`, height: `${height * scale}px` });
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
    for (const edge of this.#box.querySelectorAll(".edge")) {
      const ends = ["data-from", "data-to"].map((end) => marks[Number(edge.getAttribute(end))]);
      edge.classList.toggle("active", ends.every((mark) => mark?.active));
    }
    const scored = marks.some(({ score }) => score !== null);
    say(part("score-key"), scored ? `numbers are ${SCORE_NAMES[this.#tab]}` : "");
    this.#showPath();
  }

  /** Scrolls to the active path when it changes. If it does not fit, its far end matters most. */
  #showPath() {
    const nodes = [...this.#box.querySelectorAll(".node.active")];
    const path = nodes.map((node) => node.getAttribute("data-node")).join();
    if (path === this.#path || nodes.length === 0) return;
    this.#path = path;
    const boxes = nodes.map((node) => node.getBoundingClientRect()).sort((a, b) => b.right - a.right);
    const view = this.#box.getBoundingClientRect();
    const [top, bottom] = [Math.min(...boxes.map((box) => box.top)), Math.max(...boxes.map((box) => box.bottom))];
    const middle = bottom - top < view.height ? (top + bottom) / 2 : boxes[0].top;
    const left = this.#box.scrollLeft + boxes[0].right + 32 - view.right;
    this.#box.scrollTo(left, this.#box.scrollTop + middle - (view.top + view.bottom) / 2);
  }
}
