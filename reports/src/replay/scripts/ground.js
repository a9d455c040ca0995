// Buildings and walkable ground, and the lines and captions that everything on the map is drawn with.

/** @import { Camera } from "./camera.js" */
/** @import { Line, Scenery } from "./stage.js" */

/** Pixels within which one caption stands for all that would say the same. */
const CAPTION_REACH = 150;

/**
 * Adds the lines that are in view to a new path, without the corners too close together to see.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Line[]} lines
 * @param {boolean} closed
 * @param {number} margin Metres by which a line is thick.
 */
export function trace(pen, camera, lines, closed, margin = 0) {
  pen.beginPath();
  for (const line of lines) {
    if (!camera.sees(line, margin)) continue;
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
 * The ground of a map with no heights.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scenery} scenery
 * @param {(level: number) => void} drawUnder Draws what lies just under a level's ground.
 */
export function drawGround(pen, camera, scenery, drawUnder) {
  trace(pen, camera, scenery.buildings, true);
  pen.fillStyle = "#d7dbe1";
  pen.fill();
  for (const { level, rings } of scenery.levels) {
    drawUnder(level);
    pen.lineWidth = camera.scale < 2 ? 0.5 : 1;
    // A tunnel is dashed, and a bridge lets what is under it show through.
    trace(pen, camera, rings, true);
    pen.fillStyle = level < 0 ? "#f2f3f5" : level > 0 ? "#fffdf5cc" : "#ffffff";
    pen.fill("evenodd");
    pen.strokeStyle = level > 0 ? "#7f8896" : "#b3bac4";
    pen.setLineDash(level < 0 && camera.scale > 1 ? [4, 3] : []);
    pen.stroke();
    pen.setLineDash([]);
  }
}

/** @typedef {{ text: string, x: number, y: number, colour: string }} Caption Its middle, in pixels. */

/**
 * Leaves out a caption that would cover an earlier one, or repeat one close by.
 * @param {CanvasRenderingContext2D} pen
 * @param {Caption[]} captions
 */
export function writeCaptions(pen, captions) {
  Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, { strokeStyle: "#ffffffd8", lineWidth: 3 });
  /** @type {{ text: string, x: number, y: number, half: number }[]} */
  const written = [];
  for (const { text, x, y, colour } of captions) {
    const half = pen.measureText(text).width / 2 + 3;
    if (written.some((at) => Math.abs(at.y - y) < 13 && Math.abs(at.x - x) < at.half + half)) continue;
    if (written.some((at) => at.text === text && Math.hypot(at.x - x, at.y - y) < CAPTION_REACH)) continue;
    written.push({ text, x, y, half });
    pen.fillStyle = colour;
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}
