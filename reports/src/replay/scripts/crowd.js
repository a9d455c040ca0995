// The agents, and the route and trail of the one that is picked.

import { circle } from "./dom.js";
import { INK } from "./fixtures.js";
import { writeCaptions } from "./ground.js";

/** @import { Camera } from "./camera.js" */
/** @import { Swatch } from "./colouring.js" */
/** @import { Pose } from "./rows.js" */
/** @import { Point } from "./track.js" */

/** Pixels of radius from which an agent shows which way it is going. */
const HEADING_FROM = 4;
/** Agents in view from which dots are drawn as squares, which is several times as quick. */
const SQUARES_FROM = 3000;
/** Pixels between the dots of a trail, at least. */
const TRAIL_GAP = 6;
/** Pixels in a metre from which parties are joined up. */
const PARTIES_FROM = 3;
const STUCK_COLOUR = "#d1002c";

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
 * Those on lower storeys, who are seen through any gap in the floor.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[]} poses
 */
export function drawBelow(pen, camera, poses) {
  drawBodies(pen, camera, poses, { name: "", colour: "#aeb5bf", shape: "disc" }, poses.length >= SQUARES_FROM);
}

/**
 * Joins each member of a party to the one before it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[]} poses
 */
export function drawParties(pen, camera, poses) {
  if (camera.scale < PARTIES_FROM) return;
  /** @type {Map<number, Pose>} */
  const latest = new Map();
  pen.beginPath();
  for (const pose of poses) {
    if (!pose.state.inParty) continue;
    const leader = pose.id - pose.state.afterLeader;
    const before = latest.get(leader);
    latest.set(leader, pose);
    if (!before) continue;
    pen.moveTo(camera.screenX(before.x), camera.screenY(before.y));
    pen.lineTo(camera.screenX(pose.x), camera.screenY(pose.y));
  }
  Object.assign(pen, { strokeStyle: `${INK}55`, lineWidth: Math.min(Math.max(0.07 * camera.scale, 0.75), 3) }).stroke();
}

/**
 * Marks and names the bodies that the game moves, such as the player.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[]} poses
 * @param {string[]} kinds
 */
export function drawMoved(pen, camera, poses, kinds) {
  const captions = poses.map((pose) => {
    const [x, y] = [camera.screenX(pose.x), camera.screenY(pose.y)];
    const reach = Math.max(1.3 * radiusOf(camera, pose), 6);
    pen.beginPath();
    for (const [dx, dy] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) pen.lineTo(x + reach * dx, y + reach * dy);
    pen.closePath();
    Object.assign(pen, { fillStyle: "#f0e442", strokeStyle: INK, lineWidth: 1.75 }).fill();
    pen.stroke();
    return { text: kinds[pose.state.kind], x, y: y - reach - 9, colour: INK };
  });
  writeCaptions(pen, captions);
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
 * Rings those who are stuck, large enough to be found from far out.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[]} poses
 */
export function drawStuck(pen, camera, poses) {
  Object.assign(pen, { strokeStyle: STUCK_COLOUR, lineWidth: 2 });
  for (const pose of poses) {
    circle(pen, camera.screenX(pose.x), camera.screenY(pose.y), Math.max(radiusOf(camera, pose) + 2.5, 7));
    pen.stroke();
  }
}

/**
 * Dots along the way that an agent has come.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Pose[]} trail
 */
export function drawTrail(pen, camera, trail) {
  pen.fillStyle = `${INK}80`;
  let [lastX, lastY] = [Infinity, Infinity];
  for (const pose of trail) {
    const [x, y] = [camera.screenX(pose.x), camera.screenY(pose.y)];
    if (Math.hypot(x - lastX, y - lastY) < TRAIL_GAP) continue;
    circle(pen, (lastX = x), (lastY = y), 1.3);
    pen.fill();
  }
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
 * The id of the agent nearest to a point of the screen.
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
  return nearest?.id;
}
