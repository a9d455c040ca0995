// Every agent in every frame, unpacked so that any moment can be shown at once.

import { Fleet } from "./fleet.js";
import { Life } from "./life.js";
import { HEIGHT_STEPS, SPEED_STEPS, WORLD_ROWS, readMind, readRoute, readState, readWorld } from "./rows.js";
import { Changes, eachRow } from "./track.js";

/** @import { Pose, Source, State } from "./rows.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Reader } from "./track.js" */

/**
 * @typedef {object} Extent Its frames are counted before any thinning.
 * @property {number} last_frame
 * @property {number} frame_step
 * @property {number} agent_step
 * @property {number} mind_step
 * @property {[id: number, from: number, to: number][]} jams
 *
 * @typedef {object} Agent
 * @property {number} id
 * @property {number} first The first frame that it is in.
 * @property {number} last
 * @property {number} offset Its sample for a frame is at this plus the frame.
 * @property {Record<"motion" | "state" | "route" | "mind", Uint8Array>} tracks
 */

/** Metres per second. A faster move is a jump, and is not smoothed into a walk. */
const FASTEST_WALK = 15;

/** @implements {Source} */
export class Film {
  /** @type {Map<number, Agent>} By id, in order. */
  agents = new Map();
  /** @type {State[]} Each distinct state, once. */
  states = [];
  /** @type {Map<string, number>} */
  #stateIndices = new Map();
  #world;

  /**
   * @param {Stage} stage
   * @param {Extent} extent
   * @param {Reader} crowd
   * @param {Reader} minds
   */
  constructor(stage, extent, crowd, minds) {
    const step = extent.frame_step;
    this.stage = stage;
    this.extent = extent;
    this.frameSeconds = stage.frame_s * step;
    this.lastFrame = extent.last_frame / step;
    this.agentStep = extent.agent_step;
    this.jams = extent.jams.map(([id, from, to]) => ({ id, from: Math.ceil(from / step), to: Math.floor(to / step) }));
    this.#world = Array.from({ length: WORLD_ROWS }, () => Changes.of(crowd.track(), step, (row) => row.slice()));
    this.fleet = new Fleet(crowd, step);
    let samples = 0;
    while (!crowd.done) {
      const id = crowd.number();
      const first = crowd.number() / step;
      const last = crowd.number() / step;
      const [motion, state] = [crowd.track(), crowd.track()];
      const tracks = { motion, state, route: minds.track(), mind: minds.track() };
      this.agents.set(id, { id, first, last, offset: samples - first, tracks });
      samples += last - first + 1;
    }
    this.x = new Float32Array(samples);
    this.y = new Float32Array(samples);
    this.height = new Float32Array(stage.storeys.length > 0 ? samples : 0);
    this.speed = new Uint16Array(samples);
    this.state = new Uint32Array(samples);
    for (const agent of this.agents.values()) this.#develop(agent);
  }

  /**
   * Writes an agent's samples. A row stands until the next one.
   * @param {Agent} agent
   */
  #develop({ first, last, offset, tracks }) {
    const step = this.extent.frame_step;
    let [at, x, y, speed, height, state] = [offset + first, 0, 0, 0, 0, 0];
    /** @param {number} frame */
    const holdUntil = (frame) => {
      for (const end = offset + Math.min(frame, last + 1); at < end; at++) {
        this.x[at] = x / 100;
        this.y[at] = y / 100;
        this.speed[at] = speed;
        if (height) this.height[at] = height / HEIGHT_STEPS;
      }
    };
    eachRow(tracks.motion, (frame, row) => {
      holdUntil(frame / step);
      [x, y, speed, height] = row;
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

  /** @param {number} frame */
  world(frame) {
    return readWorld(this.#world.map((rows) => rows.at(frame) ?? []));
  }

  /** @param {number} time */
  vehicles(time) {
    return this.fleet.at(time);
  }

  /** @param {number} frame */
  jamsAt(frame) {
    return this.jams.filter(({ from, to }) => from <= frame && frame <= to);
  }

  /** @param {keyof State} field */
  taken(field) {
    return [...new Set(this.states.map((state) => state[field]))];
  }

  /** @param {number} id */
  life(id) {
    const { first, last, tracks } = /** @type {Agent} */ (this.agents.get(id));
    const { frame_step: step, mind_step: mindStep } = this.extent;
    /** @param {number[]} row */
    const readThinned = ([frame, ...rest]) => readMind([frame / step, ...rest]);
    return Object.assign(new Life(this.stage, id, first, last), {
      keptFor: id % mindStep === 0 ? undefined : mindStep,
      states: Changes.of(tracks.state, step, readState),
      minds: Changes.of(tracks.mind, step, readThinned),
      routes: Changes.of(tracks.route, step, readRoute),
    });
  }

  /**
   * @param {number} id
   * @param {number} time
   */
  pose(id, time) {
    const agent = this.agents.get(id);
    return agent && this.#poseOf(agent, time);
  }

  /**
   * Where an agent is, or nothing if it is not there.
   * @param {Agent} agent
   * @param {number} time In frames; between two, the agent is between its two positions.
   * @returns {Pose | undefined}
   */
  #poseOf(agent, time) {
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
    const height = this.height.length > 0 ? this.height[at] : 0;
    return { id: agent.id, x, y, height, dx, dy, speed, state: this.states[this.state[at]] };
  }

  /** @param {number} time */
  poses(time) {
    const poses = [];
    for (const agent of this.agents.values()) {
      const pose = this.#poseOf(agent, time);
      if (pose) poses.push(pose);
    }
    return poses;
  }
}
