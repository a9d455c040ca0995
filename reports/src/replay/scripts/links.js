// Lifts, escalators, ladders and jumps.

/** @import { Camera } from "./camera.js" */
/** @import { Caption } from "./ground.js" */
/** @import { Scenery } from "./stage.js" */

const LINK_INK = "#5b3f9e";
const LINK_WASH = "#e9e2f8";
/** Pixels in a metre from which a link is named. */
const LINK_NAMES_FROM = 2.5;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scenery["links"]} links
 * @param {(storey: number) => boolean} shown
 * @returns {Caption[]}
 */
export function drawLinks(pen, camera, links, shown) {
  return links.flatMap(({ kind, line, storeys, one_way: oneWay }) => {
    const ends = [0, 1].filter((end) => shown(storeys[end]));
    if (ends.length === 0 || !camera.sees(line, 3)) return [];
    const [fromX, toX] = [0, 2].map((at) => camera.screenX(line.points[at]));
    const [fromY, toY] = [1, 3].map((at) => camera.screenY(line.points[at]));
    const length = Math.hypot(toX - fromX, toY - fromY);
    const half = Math.max((kind === "lift" ? 1.1 : 0.55) * camera.scale, kind === "lift" ? 6 : 3);
    const [x, y] = ends[0] === 0 ? [fromX, fromY] : [toX, toY];
    pen.save();
    Object.assign(pen, { strokeStyle: LINK_INK, fillStyle: LINK_WASH, lineWidth: 1.25 });
    if (kind === "lift" || length < 2 * half) {
      pen.translate(x, y);
      drawShaft(pen, half);
    } else {
      pen.translate(fromX, fromY);
      pen.rotate(Math.atan2(toY - fromY, toX - fromX));
      drawRun(pen, length, half, oneWay, kind === "jump");
    }
    pen.restore();
    if (camera.scale < LINK_NAMES_FROM) return [];
    const there = storeys[1 - ends[0]];
    const bothWays = ends.length > 1 ? "" : ` to storey ${there + 1}`;
    const way = oneWay && storeys[0] !== storeys[1] ? (storeys[1] > storeys[0] ? " up" : " down") : bothWays;
    // Beside the end, on the side away from the link itself.
    const below = kind !== "lift" && y > Math.min(fromY, toY) + half;
    return [{ text: kind + way, x, y: y + (below ? 1 : -1) * (half + 9), colour: LINK_INK }];
  });
}

/**
 * A square about the origin, with an arrow up and an arrow down.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} half Pixels.
 */
function drawShaft(pen, half) {
  pen.beginPath();
  pen.rect(-half, -half, 2 * half, 2 * half);
  pen.fill();
  for (const way of [-half, half]) {
    pen.moveTo(-0.4 * half, 0.2 * way);
    pen.lineTo(0, 0.65 * way);
    pen.lineTo(0.4 * half, 0.2 * way);
  }
  pen.stroke();
}

/**
 * A band along x from the origin, with arrows if it goes one way and with rungs if it goes both.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} length Pixels.
 * @param {number} half
 * @param {boolean} oneWay
 * @param {boolean} airborne
 */
function drawRun(pen, length, half, oneWay, airborne) {
  pen.fillRect(0, -half, length, 2 * half);
  pen.setLineDash(airborne ? [3, 3] : []);
  pen.strokeRect(0, -half, length, 2 * half);
  pen.setLineDash([]);
  const marks = Math.min(Math.max(Math.floor(length / (2.2 * half)), 1), 200);
  const point = oneWay ? 0.35 * half : 0;
  pen.beginPath();
  for (let mark = 0.5; mark < marks; mark++) {
    const x = (length * mark) / marks;
    pen.moveTo(x - point, -0.6 * half);
    pen.lineTo(x + point, 0);
    pen.lineTo(x - point, 0.6 * half);
  }
  pen.stroke();
}
