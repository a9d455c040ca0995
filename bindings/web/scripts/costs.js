// The mean cost of each layer. A browser's clock is too coarse for one tick, but its errors average out.

import { make, part } from "./parts.js";

/** The ticks that a mean covers. */
const TICKS = 120;
/** Ticks between two showings, so that the figures can be read. */
const SHOWN_EVERY = 15;

export class Costs {
  /** @type {number[][]} */
  #ticks = [];
  #seen = 0;
  #cells;

  /** @param {string[]} layers */
  constructor(layers) {
    this.#cells = layers.map((layer) => {
      const cell = make("dd");
      part("costs").append(make("dt", layer), cell);
      return cell;
    });
    this.clear();
  }

  clear() {
    [this.#ticks, this.#seen] = [[], 0];
    part("tick").textContent = "Cost by layer";
    for (const cell of this.#cells) {
      cell.textContent = "…";
      cell.style.setProperty("--share", "0%");
    }
  }

  /** @param {number[]} layerMs */
  add(layerMs) {
    if (this.#ticks.push(layerMs) > TICKS) this.#ticks.shift();
    if (++this.#seen % SHOWN_EVERY) return;
    const means = this.#cells.map((_, layer) => this.#ticks.reduce((sum, tick) => sum + tick[layer], 0) / this.#ticks.length);
    const total = means.reduce((sum, ms) => sum + ms);
    part("tick").textContent = `Cost by layer: ${total.toFixed(2)} ms a tick, on average`;
    for (const [layer, cell] of this.#cells.entries()) {
      cell.textContent = `${means[layer].toFixed(2)} ms`;
      cell.style.setProperty("--share", `${(100 * means[layer]) / (total || 1)}%`);
    }
  }
}
