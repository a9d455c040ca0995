// What stands or lies on the ground: places with their queue lines, obstacles and items.

import { trace } from "./ground.js";

/** @import { Camera } from "./camera.js" */
/** @import { Caption } from "./ground.js" */
/** @import { World } from "./rows.js" */
/** @import { Place } from "./stage.js" */

/** Pixels in a metre from which a place shows its slots, and its name. */
const SLOTS_FROM = 3;
const NAMES_FROM = 9;
/** With no more places than this in view, they are named from as far out as their slots show. */
const FEW_PLACES = 200;
const ITEM_COLOUR = "#7a4a12";

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Place[]} places
 * @returns {Caption[]} Those with most room first.
 */
export function drawPlaces(pen, camera, places) {
  const near = camera.scale >= SLOTS_FROM;
  trace(pen, camera, places.filter(({ queue }) => queue.points.length > 0).map(({ queue }) => queue), false);
  pen.save();
  Object.assign(pen, { strokeStyle: "#f5eddf", lineWidth: Math.max(0.9 * camera.scale, 2), lineCap: "round" }).stroke();
  Object.assign(pen, { strokeStyle: "#c4b291", lineWidth: 1, lineCap: "butt" }).setLineDash([3, 3]);
  pen.stroke();
  pen.restore();

  const seen = places.filter(({ slots }) => camera.sees(slots, 2));
  const side = Math.max(0.6 * camera.scale, 1);
  pen.lineWidth = 1;
  for (const { slots, shut } of seen) {
    pen.fillStyle = shut ? "#e6e8ec" : near ? "#efe6d6" : "#cdbd9f";
    pen.strokeStyle = shut ? "#b3bac4" : "#c4b291";
    for (let at = 0; at < (near ? slots.points.length : 2); at += 2) {
      const x = camera.screenX(slots.points[at]) - side / 2;
      const y = camera.screenY(slots.points[at + 1]) - side / 2;
      pen.fillRect(x, y, side, side);
      if (near) pen.strokeRect(x, y, side, side);
    }
  }
  if (camera.scale < (seen.length <= FEW_PLACES ? SLOTS_FROM : NAMES_FROM)) return [];
  seen.sort((a, b) => b.slots.points.length - a.slots.points.length);
  return seen.map(({ name, shut, slots }) => ({
    text: shut ? `${name} (shut)` : name,
    x: camera.screenX((slots.left + slots.right) / 2),
    y: camera.screenY(slots.top + 0.3) - 8,
    colour: shut ? "#5a6472" : "#75633f",
  }));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {World["changes"]["obstacles"]} obstacles
 * @returns {Caption[]}
 */
export function drawObstacles(pen, camera, obstacles) {
  const seen = obstacles.filter(({ outline }) => camera.sees(outline));
  trace(pen, camera, seen.map(({ outline }) => outline), true);
  Object.assign(pen, { fillStyle: "#f6d9c2", strokeStyle: "#b5541a", lineWidth: 1.25 }).fill();
  pen.stroke();
  return (camera.scale < SLOTS_FROM ? [] : seen).map(({ name, outline }) => ({
    text: name,
    x: camera.screenX((outline.left + outline.right) / 2),
    y: camera.screenY(outline.top) - 8,
    colour: "#9a4412",
  }));
}

/**
 * Crosses, which no agent is drawn as.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {{ x: number, y: number }[]} items
 */
export function drawItems(pen, camera, items) {
  const half = Math.max(0.13 * camera.scale, 1.75);
  pen.beginPath();
  for (const item of items) {
    const [x, y] = [camera.screenX(item.x), camera.screenY(item.y)];
    for (const slant of camera.shows(x, y, half) ? [-half, half] : []) {
      pen.moveTo(x - half, y - slant);
      pen.lineTo(x + half, y + slant);
    }
  }
  Object.assign(pen, { strokeStyle: ITEM_COLOUR, lineWidth: Math.max(half / 2.5, 1) }).stroke();
}
