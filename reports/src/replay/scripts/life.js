// One agent's routes, thoughts and decisions, unpacked when it is picked. See frame.rs for the rows.

import { readState } from "./film.js";
import { Changes, pairs, pointsOf } from "./track.js";

/** @import { Agent, Film, Pose, State } from "./film.js" */
/** @import { Point } from "./track.js" */

/**
 * @typedef {{ active: boolean, met: boolean, unmet: boolean, score: number | null }} Mark
 * @typedef {ReturnType<typeof readMind>} Mind
 * @typedef {{ frame: number, what: string, name: string }} Decision
 */

const SCORE_STEPS = 100;
const LARGEST_SCORE = 2 ** 31 - 1;
/** Metres that an agent may have walked since its route was noted. */
const ROUTE_SLACK = 4;

/** @param {number} cell */
const readScore = (cell) => (Math.abs(cell) >= LARGEST_SCORE ? cell * Infinity : cell / SCORE_STEPS);

/** @param {number[]} row */
function readMind([frame, profession, ...cells]) {
  /** @param {number} width */
  const list = (width) => cells.splice(0, width * (cells.shift() ?? 0));
  const keys = list(1);
  const marks = [readMarks(list(2)), readMarks(list(2))];
  const plan = pairs(list(2)).map(([action, cost]) => ({ action, cost: readScore(cost) }));
  return { frame, profession, keys, marks, plan, waiting: String.fromCodePoint(...cells) };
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

/**
 * @param {Point} from
 * @param {Point} to
 */
const apart = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @param {Point[]} route */
export const lengthOf = (route) =>
  route.slice(1).reduce((metres, point, at) => metres + apart(route[at], point), 0);

export class Life {
  /**
   * @param {Film} film
   * @param {Agent} agent
   */
  constructor(film, agent) {
    const step = film.extent.frame_step;
    this.agent = agent;
    this.thinnedOut = agent.id % film.extent.mind_step !== 0;
    this.minds = new Changes(agent.tracks.mind, step, readMind);
    this.routes = new Changes(agent.tracks.route, step, (row) => pointsOf(row).reverse());
    this.decisions = decisionsOf(film, new Changes(agent.tracks.state, step, readState));
  }

  /**
   * The agent's position, then the points that it has yet to pass.
   * @param {Pose} pose
   * @param {number} frame
   * @returns {Point[]}
   */
  route({ x, y }, frame) {
    /** @type {Point} */
    const here = [x, y];
    const points = this.routes.at(frame) ?? [];
    // A point is behind the agent once the agent is nearer than it to the point after.
    const ahead = points.findIndex((point, at) => {
      const next = points[at + 1];
      return !next || apart(here, point) > ROUTE_SLACK || apart(here, next) > apart(point, next);
    });
    return [here, ...points.slice(Math.max(ahead, 0))];
  }
}

/**
 * Changes of goal and action or, for an agent that never has a goal, of how its walk is going.
 * @param {Film} film
 * @param {Changes<State>} states
 * @returns {Decision[]}
 */
function decisionsOf({ stage }, { entries }) {
  /** @type {[what: string, name: (state: State) => string | undefined][]} */
  const topics = entries.some(({ value }) => value.goal >= 0)
    ? [
        ["goal", (state) => stage.goals[state.goal]],
        ["action", (state) => stage.actions[state.action]],
      ]
    : [["walk", (state) => stage.statuses[state.status]]];
  return entries.flatMap(({ frame, value }, at) =>
    topics.flatMap(([what, nameOf]) => {
      const name = nameOf(value);
      const changed = at === 0 || name !== nameOf(entries[at - 1].value);
      return name !== undefined && changed ? [{ frame, what, name }] : [];
    }),
  );
}
