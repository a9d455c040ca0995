// The card that chooses a storey, and counts who is on each.

import { grouped, input, make, part, say } from "./dom.js";

/** @import { Pose } from "./rows.js" */

export class StoreyPicker {
  /** @type {number | undefined} From 0 at the bottom. With none, all are shown. */
  chosen = undefined;
  #rows;

  /**
   * @param {number[]} heights Metres, ascending.
   * @param {() => void} changed
   * @param {() => number | undefined} followed The storey of the agent that is picked.
   */
  constructor(heights, changed, followed) {
    this.followed = followed;
    this.count = heights.length;
    this.several = heights.length > 1;
    this.changed = changed;
    this.#rows = [undefined, ...heights.keys()].map((storey) => {
      const count = make("span", "count");
      const height = storey === undefined ? "" : `${Number(heights[storey].toFixed(1))} m`.replace("-", "−");
      const name = make("span", "name", storey === undefined ? "All" : `${storey + 1}`);
      const button = make("button", "", name, make("span", "height", height), count);
      button.title = storey === undefined ? "Every storey at once" : `Storey ${storey + 1}, at ${height} (Page Up, Page Down)`;
      button.addEventListener("click", () => this.choose(storey));
      return { storey, button, count };
    });
    part("storey-list").replaceChildren(...this.#rows.map(({ button }) => button).reverse());
    for (const id of ["storeys", "other-ground", "other-crowd"]) part(id).hidden = !this.several;
    this.show(0);
  }

  /** @param {number} storey */
  shows(storey) {
    return this.chosen === undefined || storey === this.chosen;
  }

  /**
   * @template {{ storey: number }} T
   * @param {T[]} things
   */
  keep(things) {
    return things.filter(({ storey }) => this.shows(storey));
  }

  /** @param {number | undefined} storey */
  show(storey) {
    if (!this.several || storey === this.chosen) return;
    this.chosen = storey;
    for (const row of this.#rows) row.button.setAttribute("aria-pressed", `${row.storey === storey}`);
  }

  /**
   * As the user asks. Following an agent on another would take the choice back.
   * @param {number | undefined} storey
   */
  choose(storey) {
    const followed = this.followed();
    if (storey !== undefined && followed !== undefined && storey !== followed) input("follow").checked = false;
    this.show(storey);
    this.changed();
  }

  /** @param {number} steps Up. */
  climb(steps) {
    this.choose(Math.min(Math.max((this.chosen ?? 0) + steps, 0), this.count - 1));
  }

  /**
   * Shows how many are on each.
   * @param {Pose[]} poses
   * @returns {number} The storey to start on: the player's, or the one with most.
   */
  tally(poses) {
    if (!this.several) return 0;
    const counts = Array(this.count).fill(0);
    for (const { state } of poses) counts[state.storey]++;
    for (const { storey, count } of this.#rows) say(count, grouped(storey === undefined ? poses.length : counts[storey]));
    return poses.find(({ state }) => state.moved)?.state.storey ?? counts.indexOf(Math.max(...counts));
  }
}
