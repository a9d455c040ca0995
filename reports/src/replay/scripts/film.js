// Every agent in every frame, unpacked so that any moment can be shown at once.

import { Changes, eachRow, pointsOf } from "./track.js";

/** @import { Stage } from "./stage.js" */
/** @import { Reader } from "./track.js" */

/**
 * @typedef {object} Extent
 * @property {number} last_frame
 * @property {number} frame_step
 * @property {number} agent_step
 * @property {number} mind_step
 * @property {number} largest_crowd
 *
 * @typedef {object} Agent
 * @property {number} id
 * @property {number} first The first frame that it is in.
 * @property {number} last
 * @property {number} offset Its sample for a frame is at this plus the frame.
 * @property {Record<"motion" | "state" | "route" | "mind", Uint8Array>} tracks
 *
 * @typedef {ReturnType<typeof readState>} State
 */

const SPEED_STEPS = 20;
/** Metres per second. A faster move is a jump, and is not smoothed into a walk. */
const FASTEST_WALK = 15;

/** @param {number[]} row */
export function readState([kind, tier, status, level, radius, goal, action, phase]) {
  return { kind, tier, status, level, radius: radius / 100, goal, action, phase };
}

/** @param {number[]} row */
function readWorld([crowd, viewers, ...rest]) {
  return { crowd, viewers: pointsOf(rest.slice(0, 2 * viewers)), closed: rest.slice(2 * viewers) };
}

export class Film {
  /** @type {Agent[]} */
  agents = [];
  /** @type {State[]} Each distinct state, once. */
  states = [];
  /** @type {Map<string, number>} */
  #stateIndices = new Map();

  /**
   * @param {Stage} stage
   * @param {Extent} extent
   * @param {Reader} crowd
   * @param {Reader} minds
   */
  constructor(stage, extent, crowd, minds) {
    this.stage = stage;
    this.extent = extent;
    this.frameSeconds = stage.frame_s * extent.frame_step;
    this.lastFrame = extent.last_frame / extent.frame_step;
    this.world = new Changes(crowd.track(), extent.frame_step, readWorld);
    let samples = 0;
    while (!crowd.done) {
      const id = crowd.number();
      const first = crowd.number() / extent.frame_step;
      const last = crowd.number() / extent.frame_step;
      const [motion, state] = [crowd.track(), crowd.track()];
      const tracks = { motion, state, route: minds.track(), mind: minds.track() };
      this.agents.push({ id, first, last, offset: samples - first, tracks });
      samples += last - first + 1;
    }
    this.x = new Float32Array(samples);
    this.y = new Float32Array(samples);
    this.speed = new Uint16Array(samples);
    this.state = new Uint32Array(samples);
    for (const agent of this.agents) this.#develop(agent);
  }

  /**
   * Writes an agent's samples. A row stands until the next one.
   * @param {Agent} agent
   */
  #develop({ first, last, offset, tracks }) {
    const step = this.extent.frame_step;
    let [at, x, y, speed, state] = [offset + first, 0, 0, 0, 0];
    /** @param {number} frame */
    const holdUntil = (frame) => {
      for (const end = offset + Math.min(frame, last + 1); at < end; at++) {
        this.x[at] = x / 100;
        this.y[at] = y / 100;
        this.speed[at] = speed;
      }
    };
    eachRow(tracks.motion, (frame, row) => {
      holdUntil(frame / step);
      [x, y, speed] = row;
    });
    holdUntil(Infinity);

    let from = first;
    eachRow(tracks.state, (frame, row) => {
      const until = Math.min(frame / step, last + 1);
      this.state.fill(state, offset + from, offset + until);
      [from, state] = [until, this.#stateIndex(row)];
    });
    this.state.fill(state, offset + from, offset + last + 1);
  }

  /** @param {number[]} row */
  #stateIndex(row) {
    const key = row.join();
    const index = this.#stateIndices.get(key) ?? this.states.push(readState(row)) - 1;
    this.#stateIndices.set(key, index);
    return index;
  }

  /** @param {number} frame */
  seconds(frame) {
    return this.stage.start_s + frame * this.frameSeconds;
  }

  /** @param {number} seconds */
  frameAt(seconds) {
    return Math.round((seconds - this.stage.start_s) / this.frameSeconds);
  }

  /**
   * Where an agent is, or nothing if it is not there.
   * @param {Agent} agent
   * @param {number} time In frames; between two, the agent is between its two positions.
   * @returns {Pose | undefined}
   */
  pose(agent, time) {
    const frame = Math.floor(time);
    if (frame < agent.first || frame > agent.last) return undefined;
    const at = agent.offset + frame;
    const next = frame < agent.last ? at + 1 : at;
    let dx = this.x[next] - this.x[at];
    let dy = this.y[next] - this.y[at];
    if (dx * dx + dy * dy > (FASTEST_WALK * this.frameSeconds + 2) ** 2) dx = dy = 0;
    const x = this.x[at] + dx * (time - frame);
    const y = this.y[at] + dy * (time - frame);
    const speed = this.speed[at] / SPEED_STEPS;
    return { agent, x, y, dx, dy, speed, state: this.states[this.state[at]] };
  }

  /**
   * Everyone who is there.
   * @param {number} time In frames.
   */
  poses(time) {
    const poses = [];
    for (const agent of this.agents) {
      const pose = this.pose(agent, time);
      if (pose) poses.push(pose);
    }
    return poses;
  }
}

/**
 * @typedef {object} Pose
 * @property {Agent} agent
 * @property {number} x Metres.
 * @property {number} y
 * @property {number} dx Metres to its position in the next frame.
 * @property {number} dy
 * @property {number} speed Metres per second.
 * @property {State} state
 */
