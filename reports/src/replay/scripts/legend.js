// The card that chooses and explains the colours, and the scale bar.

import { colouringsOf } from "./colouring.js";
import { DENSITY_STEPS } from "./density.js";
import { find, grouped, make, part, say } from "./dom.js";

/** @import { Film, Pose } from "./film.js" */

export class Legend {
  /** @type {number | undefined} The swatch that was clicked, to show it above the rest. */
  stressed = undefined;
  /** @type {HTMLElement[]} */
  #counts = [];

  /**
   * @param {Film} film
   * @param {() => void} changed
   */
  constructor(film, changed) {
    const colourings = colouringsOf(film);
    const menu = find("colouring", HTMLSelectElement);
    this.changed = changed;
    this.colouring = colourings[0];
    menu.append(...colourings.map(({ name }) => new Option(name)));
    menu.addEventListener("change", () => {
      this.colouring = colourings[menu.selectedIndex];
      this.stressed = undefined;
      this.#list();
      changed();
    });
    this.#list();
    for (const { from, colour } of DENSITY_STEPS) {
      const step = part("density-steps").appendChild(make("li", "", String(from)));
      step.style.setProperty("--colour", colour);
    }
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
