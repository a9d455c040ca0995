// The card that chooses and explains the colours, and the scale bar.

import { colouringsOf } from "./colouring.js";
import { DENSITY_STEPS } from "./density.js";
import { find, grouped, make, part, say } from "./dom.js";

/** @import { Pose, Source } from "./rows.js" */

export class Legend {
  /** @type {number | undefined} The swatch that was clicked, to show it above the rest. */
  stressed = undefined;
  /** @type {HTMLElement[]} */
  #counts = [];
  #items = "";
  #menu = find("colouring", HTMLSelectElement);

  /**
   * @param {Source} source
   * @param {() => void} changed
   */
  constructor(source, changed) {
    this.colourings = colouringsOf(source);
    this.changed = changed;
    this.colouring = this.colourings[0];
    this.#menu.append(...this.colourings.map(({ name }) => new Option(name)));
    this.#menu.addEventListener("change", () => this.choose(this.#menu.value));
    this.#list();
    for (const { from, colour } of DENSITY_STEPS) {
      const step = part("density-steps").appendChild(make("li", "", String(from)));
      step.style.setProperty("--colour", colour);
    }
  }

  /**
   * @param {string} name
   * @returns {boolean} Whether there is such a colouring.
   */
  choose(name) {
    const chosen = this.colourings.find((colouring) => colouring.name.toLowerCase() === name.toLowerCase());
    if (!chosen) return false;
    [this.colouring, this.stressed, this.#menu.value] = [chosen, undefined, chosen.name];
    this.#list();
    this.changed();
    return true;
  }

  #list() {
    this.#counts = this.colouring.swatches.map(() => make("span", "count"));
    const buttons = this.colouring.swatches.map(({ name, colour, shape }, index) => {
      const button = make("button", "", make("i", shape), make("span", "name", name));
      button.append(this.#counts[index]);
      button.style.setProperty("--colour", colour);
      button.title = `${name}: click to pick these out`;
      button.addEventListener("click", () => {
        this.stressed = this.stressed === index ? undefined : index;
        buttons.forEach((other, at) => other.setAttribute("aria-pressed", `${at === this.stressed}`));
        this.changed();
      });
      return button;
    });
    part("legend").replaceChildren(...buttons.map((button) => make("li", "", button)));
  }

  /** @param {[kind: string, count: number][]} kinds What lies on the ground. */
  listItems(kinds) {
    if (this.#items === kinds.join()) return;
    this.#items = kinds.join();
    const rows = kinds.map(([kind, count]) => make("li", "", make("span", "name", kind), make("span", "count", grouped(count))));
    part("items").replaceChildren(...rows);
  }

  /**
   * Sorts agents by swatch, and shows how many each has.
   * @param {Pose[]} poses
   */
  tally(poses) {
    /** @type {Pose[][]} */
    const sorted = this.colouring.swatches.map(() => []);
    for (const pose of poses) sorted[this.colouring.of(pose)].push(pose);
    sorted.forEach(({ length }, index) => say(this.#counts[index], grouped(length)));
    return sorted;
  }
}

/**
 * Shows the longest round distance that fits in 120 pixels.
 * @param {number} scale Pixels in a metre.
 */
export function showScale(scale) {
  const power = 10 ** Math.floor(Math.log10(120 / scale));
  const metres = power * ([5, 2].find((times) => times * power * scale <= 120) ?? 1);
  say(part("scale"), metres >= 1000 ? `${metres / 1000} km` : `${Number(metres.toPrecision(1))} m`);
  part("scale").style.width = `${metres * scale}px`;
}
