// The part of the map that never changes: buildings, walkable ground, lanes and places.

/** @import { Camera } from "./camera.js" */
/** @import { Line, Scenery } from "./stage.js" */

/** Pixels in a metre from which a place shows its slots, and its kind. */
const SLOTS_FROM = 3;
const NAMES_FROM = 9;

/**
 * Adds the lines that are in view to a new path, without the corners too close together to see.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Line[]} lines
 * @param {boolean} closed
 */
export function trace(pen, camera, lines, closed) {
  pen.beginPath();
  for (const line of lines) {
    if (!camera.sees(line)) continue;
    const { points } = line;
    const [startX, startY] = [camera.screenX(points[0]), camera.screenY(points[1])];
    pen.moveTo(startX, startY);
    for (let at = 2, lastX = startX, lastY = startY; at < points.length; at += 2) {
      const x = camera.screenX(points[at]);
      const y = camera.screenY(points[at + 1]);
      if (closed && Math.abs(x - lastX) + Math.abs(y - lastY) < 0.7) continue;
      pen.lineTo((lastX = x), (lastY = y));
    }
    // `closePath` takes longer the longer the path is.
    if (closed) pen.lineTo(startX, startY);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scenery} scenery
 * @param {{ lanes: boolean, places: boolean }} show
 */
export function drawGround(pen, camera, scenery, show) {
  trace(pen, camera, scenery.buildings, true);
  pen.fillStyle = "#d7dbe1";
  pen.fill();
  pen.lineWidth = camera.scale < 2 ? 0.5 : 1;
  for (const { level, rings } of scenery.levels) {
    // A tunnel is dashed, and a bridge lets what is under it show through.
    trace(pen, camera, rings, true);
    pen.fillStyle = level < 0 ? "#f2f3f5" : level > 0 ? "#fffdf5cc" : "#ffffff";
    pen.fill("evenodd");
    pen.strokeStyle = level > 0 ? "#7f8896" : "#b3bac4";
    pen.setLineDash(level < 0 && camera.scale > 1 ? [4, 3] : []);
    pen.stroke();
  }
  pen.setLineDash([]);
  pen.lineWidth = 1;
  if (show.lanes) {
    trace(pen, camera, scenery.lanes, false);
    pen.strokeStyle = "#8fb4d0";
    pen.stroke();
  }
  if (show.places) drawPlaces(pen, camera, scenery.places);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scenery["places"]} places
 */
function drawPlaces(pen, camera, places) {
  const seen = places.filter(({ line }) => camera.sees(line, 2));
  const near = camera.scale >= SLOTS_FROM;
  const side = Math.max(0.6 * camera.scale, 1);
  pen.fillStyle = near ? "#efe6d6" : "#cdbd9f";
  pen.strokeStyle = "#c4b291";
  for (const { line } of seen) {
    for (let at = 0; at < (near ? line.points.length : 2); at += 2) {
      const x = camera.screenX(line.points[at]) - side / 2;
      const y = camera.screenY(line.points[at + 1]) - side / 2;
      pen.fillRect(x, y, side, side);
      if (near) pen.strokeRect(x, y, side, side);
    }
  }
  if (camera.scale >= NAMES_FROM) namePlaces(pen, camera, seen);
}

/**
 * Leaves out a name that would cover another.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scenery["places"]} places
 */
function namePlaces(pen, camera, places) {
  Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", lineWidth: 3 });
  Object.assign(pen, { fillStyle: "#75633f", strokeStyle: "#ffffffcc" });
  /** @type {{ x: number, y: number, half: number }[]} */
  const written = [];
  for (const { kind, line } of places) {
    const x = camera.screenX((line.left + line.right) / 2);
    const y = camera.screenY(line.top + 0.3) - 4;
    const half = pen.measureText(kind).width / 2 + 3;
    if (written.some((at) => Math.abs(at.y - y) < 13 && Math.abs(at.x - x) < at.half + half)) continue;
    written.push({ x, y, half });
    pen.strokeText(kind, x, y);
    pen.fillText(kind, x, y);
  }
}
