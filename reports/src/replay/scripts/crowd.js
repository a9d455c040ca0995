// The agents, and the route of the one that is picked.

import { circle } from "./dom.js";
import { INK } from "./fixtures.js";

/** @import { Camera } from "./camera.js" */
/** @import { Swatch } from "./colouring.js" */
/** @import { Pose } from "./film.js" */
/** @import { Point } from "./track.js" */

/** Pixels of radius from which an agent shows which way it is going. */
const HEADING_FROM = 4;
/** Agents in view from which dots are drawn as squares, which is several times as quick. */
const SQUARES_FROM = 3000;

/**
 * Pixels. Far out, an agent is drawn larger than life.
 * @param {Camera} camera
 * @param {Pose} pose
 */
const radiusOf = ({ scale }, { state }) => Math.max(state.radius * scale, scale < 3 ? 1.3 : 1.8);

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[][]} sorted The agents of each swatch.
 * @param {Swatch[]} swatches
 * @param {number | undefined} stressed A swatch to show above the rest, which fade.
 */
export function drawCrowd(pen, camera, sorted, swatches, stressed) {
  /** @param {Pose} pose */
  const inView = (pose) =>
    camera.shows(camera.screenX(pose.x), camera.screenY(pose.y), radiusOf(camera, pose));
  const layers = sorted.map((poses, index) => ({ index, poses: poses.filter(inView) }));
  const many = layers.reduce((sum, { poses }) => sum + poses.length, 0) >= SQUARES_FROM;
  // The commonest colour goes down first, or it would bury the rest.
  /** @param {number} index */
  const depth = (index) => (index === stressed ? -1 : sorted[index].length);
  layers.sort((a, b) => depth(b.index) - depth(a.index));
  for (const { index, poses } of layers) {
    pen.globalAlpha = stressed === undefined || stressed === index ? 1 : 0.15;
    drawBodies(pen, camera, poses, swatches[index], many);
    drawHeadings(pen, camera, poses, swatches[index]);
  }
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[]} poses
 * @param {Swatch} swatch
 * @param {boolean} many
 */
function drawBodies(pen, camera, poses, { colour, shape }, many) {
  pen.fillStyle = pen.strokeStyle = colour;
  for (const pose of poses) {
    const x = camera.screenX(pose.x);
    const y = camera.screenY(pose.y);
    const radius = radiusOf(camera, pose);
    if (shape === "ring") {
      pen.lineWidth = radius / 2;
      circle(pen, x, y, 0.75 * radius);
      pen.stroke();
    } else if (shape === "square" || (many && radius < 2)) {
      pen.fillRect(x - 0.85 * radius, y - 0.85 * radius, 1.7 * radius, 1.7 * radius);
    } else {
      circle(pen, x, y, radius);
      pen.fill();
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[]} poses
 * @param {Swatch} swatch
 */
function drawHeadings(pen, camera, poses, { colour, shape }) {
  pen.fillStyle = shape === "ring" ? colour : "#ffffff";
  for (const pose of poses) {
    const radius = radiusOf(camera, pose);
    if (radius < HEADING_FROM || pose.speed < 0.2 || !(pose.dx || pose.dy)) continue;
    const ahead = (0.48 * radius) / Math.hypot(pose.dx, pose.dy);
    const x = camera.screenX(pose.x) + pose.dx * ahead;
    circle(pen, x, camera.screenY(pose.y) - pose.dy * ahead, 0.27 * radius);
    pen.fill();
  }
}

/**
 * A line from the agent to a square at its destination.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Point[]} route
 */
export function drawRoute(pen, camera, route) {
  const [x, y] = route[route.length - 1];
  pen.beginPath();
  for (const point of route) pen.lineTo(camera.screenX(point[0]), camera.screenY(point[1]));
  if (route.length > 1) pen.rect(camera.screenX(x) - 3, camera.screenY(y) - 3, 6, 6);
  strokeBoldly(pen);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose} pose
 */
export function drawRing(pen, camera, pose) {
  circle(pen, camera.screenX(pose.x), camera.screenY(pose.y), radiusOf(camera, pose) + 5);
  strokeBoldly(pen);
}

/**
 * Dark on a white edge, which shows on any ground.
 * @param {CanvasRenderingContext2D} pen
 */
function strokeBoldly(pen) {
  Object.assign(pen, { strokeStyle: "#ffffffcc", lineWidth: 5 }).stroke();
  Object.assign(pen, { strokeStyle: INK, lineWidth: 1.75 }).stroke();
}

/**
 * The agent nearest to a point of the screen.
 * @param {Camera} camera
 * @param {Pose[]} poses
 * @param {number} x Pixels.
 * @param {number} y
 * @param {number} reach Pixels from an agent's edge within which it counts.
 */
export function agentAt(camera, poses, x, y, reach) {
  let [nearest, gap] = [/** @type {Pose | undefined} */ (undefined), reach];
  for (const pose of poses) {
    const centre = Math.hypot(camera.screenX(pose.x) - x, camera.screenY(pose.y) - y);
    const edge = centre - radiusOf(camera, pose);
    if (edge < gap) [nearest, gap] = [pose, edge];
  }
  return nearest?.agent;
}
