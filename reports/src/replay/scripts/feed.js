// A simulation that is running: its newest frame, and the picked agent's past. See live.rs for the cells.

import { Life } from "./life.js";
import { HEIGHT_STEPS, SPEED_STEPS, STATE_CELLS, VEHICLE_CELLS, WORLD_ROWS, readMind, readRoute, readState, readVehicle, readWorld } from "./rows.js";

/** @import { Pose, Source, State, Vehicle } from "./rows.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Changes } from "./track.js" */

/** An id, a velocity, a position, a speed and a height come before an agent's state. */
const MOTION_CELLS = 7;
/** Changes of each kind that the picked agent's past holds. */
const LONGEST_PAST = 2000;

/**
 * @template T
 * @param {Changes<T>} changes
 * @param {number} frame
 * @param {T} value
 */
function remember({ entries }, frame, value) {
  if (JSON.stringify(entries.at(-1)?.value) !== JSON.stringify(value)) entries.push({ frame, value });
  if (entries.length > LONGEST_PAST) entries.shift();
}

/** @implements {Source} */
export class Feed {
  lastFrame = 0;
  agentStep = 1;
  /** @type {Pose[]} */
  #poses = [];
  /** @type {Vehicle[]} */
  #vehicles = [];
  #world = readWorld(Array(WORLD_ROWS).fill([]));
  /** @type {Life | undefined} */
  #life = undefined;
  /** @type {Pose | undefined} Where the picked agent was last seen. */
  #picked = undefined;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.frameSeconds = stage.frame_s;
  }

  /** @param {Int32Array} cells */
  take(cells) {
    let at = 0;
    const row = () => [...cells.subarray(at + 1, (at += cells[at] + 1))];
    const frame = (this.lastFrame = cells[at++]);
    this.#world = readWorld(Array.from({ length: WORLD_ROWS }, row));
    const driven = row();
    this.#vehicles = Array.from({ length: driven.length / VEHICLE_CELLS }, (_, it) => readVehicle(driven, it * VEHICLE_CELLS));
    this.#poses = [];
    for (let left = cells[at++]; left > 0; left--, at += MOTION_CELLS + STATE_CELLS) {
      this.#poses.push({
        id: cells[at],
        dx: cells[at + 1],
        dy: cells[at + 2],
        x: cells[at + 3] / 100,
        y: cells[at + 4] / 100,
        speed: cells[at + 5] / SPEED_STEPS,
        height: cells[at + 6] / HEIGHT_STEPS,
        state: readState(cells, at + MOTION_CELLS),
      });
    }
    const life = this.#life;
    if (!life || !this.#follow(life) || cells[at++] !== life.id) return;
    life.routes.entries = [{ frame, value: readRoute(row()) }];
    if (at < cells.length) remember(life.minds, frame, readMind([...cells.subarray(at)]));
  }

  /**
   * @param {Life} life
   * @returns {boolean} Whether it is still there.
   */
  #follow(life) {
    const pose = this.#poses.find(({ id }) => id === life.id);
    if (!pose) return false;
    [this.#picked, life.last] = [pose, this.lastFrame];
    remember(life.states, this.lastFrame, pose.state);
    return true;
  }

  /** @param {number} frame */
  seconds(frame) {
    return frame * this.frameSeconds;
  }

  world() {
    return this.#world;
  }

  vehicles() {
    return this.#vehicles;
  }

  poses() {
    return this.#poses;
  }

  /**
   * @param {number} id
   * @param {number} time
   */
  pose(id, time) {
    return id === this.#life?.id && time === this.#life.last ? this.#picked : undefined;
  }

  /** @param {number} id */
  life(id) {
    this.#life = new Life(this.stage, id, this.lastFrame, this.lastFrame);
    this.#follow(this.#life);
    return this.#life;
  }

  jamsAt() {
    return [];
  }

  /**
   * What is to come is not known, so any name may be taken.
   * @param {keyof State} field
   * @param {string[]} names
   */
  taken(field, names) {
    if (field === "kind") return this.stage.kinds_in_use;
    return field === "status" ? [...names.keys()] : [...names.keys(), -1];
  }
}
