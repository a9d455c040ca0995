// The parts of the map that change with time: signals, closed lanes and viewers.

import { circle } from "./dom.js";
import { trace } from "./ground.js";

/** @import { Camera } from "./camera.js" */
/** @import { Source } from "./rows.js" */
/** @import { Scenery } from "./stage.js" */

const OPEN_COLOUR = "#009e73";
const CLOSED_COLOUR = "#d55e00";
export const INK = "#1c2430";

/**
 * A closed crossing is tinted and has a bar across each end, so colour is not the only sign.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {(Scenery["crossings"][number] & { held: boolean | undefined })[]} crossings
 * @param {number} seconds
 */
export function drawSignals(pen, camera, crossings, seconds) {
  for (const { line, width, cycle_s, open_s, offset_s, held } of crossings) {
    if (!camera.sees(line, width)) continue;
    const open = held ?? (((seconds - offset_s) % cycle_s) + cycle_s) % cycle_s < open_s;
    const [fromX, fromY, toX, toY] = line.points;
    const length = Math.hypot(toX - fromX, toY - fromY) * camera.scale;
    const across = Math.max(width * camera.scale, 2);
    pen.save();
    pen.translate(camera.screenX(fromX), camera.screenY(fromY));
    pen.rotate(Math.atan2(fromY - toY, toX - fromX));
    pen.fillStyle = open ? OPEN_COLOUR : CLOSED_COLOUR;
    pen.globalAlpha = camera.scale < 2 ? 0.35 : 0.16;
    pen.fillRect(0, -across / 2, length, across);
    if (!open) {
      const bar = Math.min(0.3 * camera.scale, 4);
      pen.globalAlpha = 0.9;
      for (const at of [0, length - bar]) pen.fillRect(at, -across / 2, bar, across);
    }
    pen.restore();
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scenery["lanes"]} lanes
 */
export function drawClosedLanes(pen, camera, lanes) {
  trace(pen, camera, lanes, false);
  pen.save();
  Object.assign(pen, { strokeStyle: CLOSED_COLOUR, lineWidth: 3 }).setLineDash([5, 4]);
  pen.stroke();
  pen.restore();
}

/**
 * Each viewer, with the wedge that it sees and, on request, the edges of the tiers.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Source} source
 * @param {number} time In frames.
 * @param {boolean} rings
 */
export function drawViewers(pen, camera, source, time, rings) {
  const { stage } = source;
  const frame = Math.floor(time);
  const next = source.world(frame + 1).viewers;
  source.world(frame).viewers.forEach(([fromX, fromY], index) => {
    const [toX, toY] = next[index] ?? [fromX, fromY];
    const [dx, dy] = [toX - fromX, toY - fromY];
    const x = camera.screenX(fromX + dx * (time - frame));
    const y = camera.screenY(fromY + dy * (time - frame));
    const { facing, field_of_view: view } = stage.viewers[index] ?? { facing: 0 };
    const heading = -(dx || dy ? Math.atan2(dy, dx) : facing);
    const reach = Math.max((stage.tier_distances[0] ?? 0) * camera.scale, 36);
    Object.assign(pen, { fillStyle: `${INK}14`, strokeStyle: `${INK}66`, lineWidth: 1 });
    if (view) {
      pen.beginPath();
      pen.moveTo(x, y);
      pen.arc(x, y, reach, heading - view / 2, heading + view / 2);
      pen.fill();
    }
    for (const metres of rings ? stage.tier_distances : []) {
      circle(pen, x, y, metres * camera.scale);
      pen.stroke();
    }
    drawEye(pen, x, y);
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 */
function drawEye(pen, x, y) {
  Object.assign(pen, { fillStyle: "#ffffff", strokeStyle: INK, lineWidth: 1.5 });
  pen.beginPath();
  pen.moveTo(x - 10, y);
  pen.quadraticCurveTo(x, y - 12, x + 10, y);
  pen.quadraticCurveTo(x, y + 12, x - 10, y);
  pen.fill();
  pen.stroke();
  pen.fillStyle = INK;
  circle(pen, x, y, 3);
  pen.fill();
}
