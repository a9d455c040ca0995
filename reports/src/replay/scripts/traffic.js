// Roads, their lights, and vehicles.

import { trace } from "./ground.js";

/** @import { Camera } from "./camera.js" */
/** @import { Vehicle } from "./rows.js" */
/** @import { Line } from "./stage.js" */

/** Metres. A little over a lane, so that no seam shows between two. */
const ROAD_WIDTH = 3.15;
/** Green, yellow and red. */
const ASPECT_COLOURS = ["#00b386", "#f5c400", "#e8202a"];
const LIGHTS_IN_A_CELL = 15;
/** Pixels in a metre from which a vehicle shows its windscreen, and its brake lights while it stands. */
const VEHICLE_DETAIL_FROM = 3;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Line[]} roads
 */
export function drawRoads(pen, camera, roads) {
  trace(pen, camera, roads, false, ROAD_WIDTH);
  Object.assign(pen, { strokeStyle: "#b9bfc9", lineWidth: Math.max(ROAD_WIDTH * camera.scale, 1) }).stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Line[]} stopLines
 * @param {number[]} cells Two bits for each.
 */
export function drawLights(pen, camera, stopLines, cells) {
  /** @param {number} at */
  const aspectOf = (at) => (cells[Math.floor(at / LIGHTS_IN_A_CELL)] >> (2 * (at % LIGHTS_IN_A_CELL))) & 3;
  pen.lineWidth = Math.min(Math.max(0.6 * camera.scale, 1), 5);
  ASPECT_COLOURS.forEach((colour, aspect) => {
    trace(pen, camera, stopLines.filter((_, at) => aspectOf(at) === aspect), false);
    pen.strokeStyle = colour;
    pen.stroke();
  });
}

/**
 * Each is a thick line from its rear to its front, which is much quicker to draw than a turned rectangle.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Vehicle[]} vehicles
 */
export function drawVehicles(pen, camera, vehicles) {
  const { scale } = camera;
  const seen = vehicles.filter(({ x, y, length }) => camera.shows(camera.screenX(x), camera.screenY(y), length * scale));
  /** @type {(some: Vehicle[], colour: string, from: number, to: number, breadth: number) => void} */
  const paint = (some, colour, from, to, breadth) => {
    pen.strokeStyle = colour;
    for (const { x, y, heading, length, width } of some) {
      const reach = Math.max(length * scale, 2.5);
      const [dx, dy] = [Math.cos(heading) * reach, -Math.sin(heading) * reach];
      pen.beginPath();
      for (const share of [from, to]) pen.lineTo(camera.screenX(x) + share * dx, camera.screenY(y) + share * dy);
      pen.lineWidth = Math.max(breadth * width * scale, 1.5);
      pen.stroke();
    }
  };
  paint(seen, "#3d4759", -0.5, 0.5, 1);
  if (scale < VEHICLE_DETAIL_FROM) return;
  paint(seen, "#cfe3f2", 0.14, 0.29, 0.78);
  paint(seen.filter(({ speed }) => speed < 0.3), "#ff6a5c", -0.5, -0.44, 0.85);
}
