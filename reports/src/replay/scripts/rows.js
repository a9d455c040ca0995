// The rows of whole numbers that frame.rs, changes.rs and traffic.rs write, and what the viewer asks of a source of them.

import { Line, readPlace } from "./stage.js";
import { pairs, pointsOf } from "./track.js";

/** @import { Life } from "./life.js" */
/** @import { Stage } from "./stage.js" */

/**
 * @typedef {object} Source A recording, or a simulation that is running. Times are in frames.
 * @property {Stage} stage
 * @property {number} frameSeconds
 * @property {number} lastFrame
 * @property {number} agentStep How many people each agent on show stands for.
 * @property {(frame: number) => number} seconds
 * @property {(frame: number) => World} world
 * @property {(time: number) => Pose[]} poses Everyone who is there.
 * @property {(id: number, time: number) => Pose | undefined} pose
 * @property {(time: number) => Vehicle[]} vehicles
 * @property {(id: number) => Life} life
 * @property {(frame: number) => Jam[]} jamsAt
 * @property {(field: keyof State, names: string[]) => number[]} taken The values that anyone has.
 *
 * @typedef {object} Pose
 * @property {number} id
 * @property {number} x Metres.
 * @property {number} y
 * @property {number} height
 * @property {number} dx Which way it is going.
 * @property {number} dy
 * @property {number} speed Metres per second.
 * @property {State} state
 *
 * @typedef {{ id: number, from: number, to: number }} Jam The frames in which an agent is stuck.
 * @typedef {{ active: boolean, met: boolean, unmet: boolean, score: number | null }} Mark
 * @typedef {ReturnType<typeof readState>} State
 * @typedef {ReturnType<typeof readVehicle>} Vehicle
 * @typedef {ReturnType<typeof readMind>} Mind
 * @typedef {ReturnType<typeof readWorld>} World
 */

export const SPEED_STEPS = 20;
export const HEIGHT_STEPS = 10;
export const STATE_CELLS = 12;
export const WORLD_ROWS = 6;
export const VEHICLE_CELLS = 7;
const SCORE_STEPS = 100;
const LARGEST_SCORE = 2 ** 31 - 1;

/**
 * @param {ArrayLike<number>} cells
 * @param {number} at Where the row starts.
 */
export function readState(cells, at = 0) {
  return {
    kind: cells[at],
    tier: cells[at + 1],
    status: cells[at + 2],
    level: cells[at + 3],
    radius: cells[at + 4] / 100,
    goal: cells[at + 5],
    action: cells[at + 6],
    phase: cells[at + 7],
    storey: cells[at + 8],
    moved: cells[at + 9],
    inParty: cells[at + 10],
    /** Its id, less its leader's. */
    afterLeader: cells[at + 11],
  };
}

/**
 * @param {ArrayLike<number>} cells
 * @param {number} at Where the row starts.
 */
export function readVehicle(cells, at) {
  return {
    x: cells[at] / 100,
    y: cells[at + 1] / 100,
    heading: (cells[at + 2] * Math.PI) / 180,
    speed: cells[at + 3] / SPEED_STEPS,
    length: cells[at + 4] / 100,
    width: cells[at + 5] / 100,
    storey: cells[at + 6],
  };
}

/** @param {number[][]} rows */
export function readWorld([[crowd = 0, traffic = 0], viewers, closed, changes, items, lights]) {
  return { crowd, traffic, viewers: pointsOf(viewers), closed, lights, changes: readChanges(changes), items: readItems(items) };
}

/** Reads a row from its start. Past its end, every list is empty. */
class Cells {
  #at = 0;

  /** @param {number[]} row */
  constructor(row) {
    this.row = row;
  }

  next() {
    return this.row[this.#at++] ?? 0;
  }

  /**
   * @template T
   * @param {() => T} read
   */
  many(read) {
    return Array.from({ length: this.next() }, read);
  }

  list() {
    return this.many(() => this.next());
  }

  text() {
    return String.fromCodePoint(...this.list());
  }
}

/**
 * A row stands for many frames, and is read once.
 * @template T
 * @param {(cells: Cells) => T} read
 * @returns {(row: number[]) => T}
 */
function once(read) {
  const known = new WeakMap();
  return (row) => known.get(row) ?? known.set(row, read(new Cells(row))).get(row);
}

const readChanges = once((cells) => ({
  signature: cells.row.join(),
  obstacles: cells.many(() => ({ storey: cells.next(), name: cells.text(), outline: new Line(cells.list()) })),
  places: cells.many(() => {
    const [index, storey, shut] = [cells.next(), cells.next(), cells.next() > 0];
    return { index, place: readPlace({ storey, shut, name: cells.text(), queue: cells.list(), slots: cells.list() }) };
  }),
  heldSignals: new Map(cells.many(() => [cells.next(), cells.next() > 0])),
}));

const readItems = once((cells) =>
  cells.many(() => ({
    kind: cells.text(),
    lying: cells.many(() => ({ x: cells.next() / 100, y: cells.next() / 100, storey: cells.next() })),
  })),
);

/** @param {number[]} row */
export const readRoute = (row) => pointsOf(row).reverse();

/** @param {number} cell */
const readScore = (cell) => (Math.abs(cell) >= LARGEST_SCORE ? cell * Infinity : cell / SCORE_STEPS);

/** @param {number[]} row */
export function readMind([frame, profession, formerGoal, ...cells]) {
  /** @param {number} width */
  const list = (width) => cells.splice(0, width * (cells.shift() ?? 0));
  const keys = list(1);
  const marks = [readMarks(list(2)), readMarks(list(2))];
  const plan = pairs(list(2)).map(([action, cost]) => ({ action, cost: readScore(cost) }));
  return { frame, profession, formerGoal, keys, marks, plan, waiting: String.fromCodePoint(...cells) };
}

/**
 * @param {number[]} cells
 * @returns {Mark[]}
 */
function readMarks(cells) {
  return pairs(cells).map(([flags, score]) => {
    const [active, met, unmet, scored] = [1, 2, 4, 8].map((bit) => (flags & bit) !== 0);
    return { active, met, unmet, score: scored ? readScore(score) : null };
  });
}
