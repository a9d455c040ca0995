// One agent's routes, thoughts and decisions, gathered when it is picked.

import { Changes } from "./track.js";

/** @import { Mind, Pose, State } from "./rows.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Point } from "./track.js" */

/** @typedef {{ frame: number, what: string, name: string }} Decision */

/** Metres that an agent may have walked since its route was noted. */
const ROUTE_SLACK = 4;

/**
 * @param {Point} from
 * @param {Point} to
 */
const apart = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @param {Point[]} route */
export const lengthOf = (route) =>
  route.slice(1).reduce((metres, point, at) => metres + apart(route[at], point), 0);

export class Life {
  /** @type {number | undefined} If its route and mind were thinned out, the step of the ids that have theirs. */
  keptFor = undefined;
  /** @type {Changes<State>} */
  states = new Changes();
  /** @type {Changes<Mind>} */
  minds = new Changes();
  /** @type {Changes<Point[]>} */
  routes = new Changes();

  /**
   * @param {Stage} stage
   * @param {number} id
   * @param {number} first The first frame that it is in.
   * @param {number} last
   */
  constructor(stage, id, first, last) {
    this.stage = stage;
    this.id = id;
    this.first = first;
    this.last = last;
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

  /**
   * The marks that its selector had before it last changed its path.
   * @param {number} frame
   */
  formerMarks(frame) {
    const { entries } = this.minds;
    /** @param {number} at */
    const path = (at) => entries[at].value.marks[0].map(({ active }) => active).join();
    const now = this.minds.countAt(frame) - 1;
    let before = now - 1;
    while (before >= 0 && path(before) === path(now)) before--;
    return entries[before]?.value.marks[0] ?? [];
  }

  /**
   * Changes of goal and action or, for an agent that never has a goal, of how its walk is going.
   * @param {number} until A frame.
   * @returns {Decision[]}
   */
  decisions(until) {
    const { stage } = this;
    const { entries } = this.states;
    /** @type {[what: string, name: (state: State) => string | undefined][]} */
    const topics = entries.some(({ value }) => value.goal >= 0)
      ? [
          ["goal", (state) => stage.goals[state.goal]],
          ["action", (state) => stage.actions[state.action]],
        ]
      : [["walk", (state) => stage.statuses[state.status]]];
    return entries.slice(0, this.states.countAt(until)).flatMap(({ frame, value }, at) =>
      topics.flatMap(([what, nameOf]) => {
        const name = nameOf(value);
        const changed = at === 0 || name !== nameOf(entries[at - 1].value);
        return name !== undefined && changed ? [{ frame, what, name }] : [];
      }),
    );
  }
}
