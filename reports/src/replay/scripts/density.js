// The density overlay: how crowded it is around each agent.

import { circle } from "./dom.js";
import { trace } from "./ground.js";

/** @import { Camera } from "./camera.js" */
/** @import { Pose } from "./rows.js" */
/** @import { Scenery } from "./stage.js" */

/** Metres within which people are counted. Walls are not taken off the circle's area. */
const DENSITY_REACH = 1.5;

/** Pixels in a metre from which the overlay stops at walls. Further out, streets are too thin. */
const WALLED_FROM = 8;

/** People in a square metre from which each colour of ColorBrewer's YlOrRd is used. */
export const DENSITY_STEPS = [
  { from: 0.3, colour: "#fee391" },
  { from: 0.7, colour: "#feb24c" },
  { from: 1, colour: "#fd8d3c" },
  { from: 2, colour: "#f03b20" },
  { from: 4, colour: "#a50026" },
];

/**
 * The agents at each of the {@link DENSITY_STEPS}.
 * @param {Pose[]} poses
 * @param {number} agentStep How many people each recorded one stands for.
 * @param {"level" | "storey"} floor What those who crowd each other share.
 * @returns {Pose[][]}
 */
export function crowding(poses, agentStep, floor) {
  /** @param {Pose} pose */
  const cellOf = ({ x, y }) => Math.floor(x / DENSITY_REACH) * 2 ** 20 + Math.floor(y / DENSITY_REACH);
  const around = [-1, 0, 1].flatMap((column) => [-1, 0, 1].map((row) => column * 2 ** 20 + row));
  /** @type {Map<number, Pose[]>} */
  const cells = new Map();
  for (const pose of poses) {
    const cell = cellOf(pose);
    if (!cells.get(cell)?.push(pose)) cells.set(cell, [pose]);
  }
  /** @type {Pose[][]} */
  const steps = DENSITY_STEPS.map(() => []);
  for (const [cell, members] of cells) {
    const near = around.flatMap((shift) => cells.get(cell + shift) ?? []);
    for (const pose of members) {
      let others = -1;
      for (const { x, y, state } of near) {
        const close = (x - pose.x) ** 2 + (y - pose.y) ** 2 <= DENSITY_REACH ** 2;
        if (close && state[floor] === pose.state[floor]) others++;
      }
      const density = (1 + others * agentStep) / (Math.PI * DENSITY_REACH ** 2);
      steps[DENSITY_STEPS.findLastIndex(({ from }) => density >= from)]?.push(pose);
    }
  }
  return steps;
}

/**
 * Opaque discs, the densest on top. The canvas as a whole is see-through.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[][]} steps
 * @param {Scenery} scenery
 */
export function drawDensity(pen, camera, steps, scenery) {
  const radius = Math.max(0.8 * camera.scale, 6);
  steps.forEach((poses, step) => {
    pen.fillStyle = DENSITY_STEPS[step].colour;
    for (const pose of poses) {
      const [x, y] = [camera.screenX(pose.x), camera.screenY(pose.y)];
      if (!camera.shows(x, y, radius)) continue;
      circle(pen, x, y, radius);
      pen.fill();
    }
  });
  if (camera.scale < WALLED_FROM) return;
  trace(pen, camera, scenery.levels.flatMap(({ rings }) => rings), true);
  pen.globalCompositeOperation = "destination-in";
  pen.fill();
  pen.globalCompositeOperation = "source-over";
}
