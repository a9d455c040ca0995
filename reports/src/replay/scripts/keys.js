// The keyboard.

import { agentAt } from "./crowd.js";
import { input, part } from "./dom.js";

/** @import { Player } from "./player.js" */

/** Pixels. */
const PAN_STEP = 80;

/** @param {string} id */
const press = (id) => () => part(id).click();

/**
 * @param {Player} player
 * @param {number} dx Pixels.
 * @param {number} dy
 */
export function drag(player, dx, dy) {
  input("follow").checked = false;
  player.camera.pan(dx, dy);
  player.redraw();
}

/** @param {Player} player */
export function connectMapKeys(player) {
  const { camera, storeys } = player;
  const inView = () => player.shown.filter(({ x, y }) => camera.shows(camera.screenX(x), camera.screenY(y), 0));
  /** @param {1 | -1} way */
  const pickNext = (way) => () => {
    const ids = inView().map(({ id }) => id).sort((a, b) => way * (a - b));
    player.pick(ids.find((id) => way * (id - (player.picked?.id ?? NaN)) > 0) ?? ids[0]);
  };
  listenFor({
    "+": press("zoom-in"),
    "=": press("zoom-in"),
    "-": press("zoom-out"),
    0: press("fit"),
    f: press("follow"),
    d: press("show-density"),
    n: pickNext(1),
    p: pickNext(-1),
    Enter: () => player.pick(agentAt(camera, inView(), camera.width / 2, camera.height / 2, Infinity)),
    PageUp: () => storeys.climb(1),
    PageDown: () => storeys.climb(-1),
    Escape: press("close"),
    ArrowLeft: () => drag(player, PAN_STEP, 0),
    ArrowRight: () => drag(player, -PAN_STEP, 0),
    ArrowUp: () => drag(player, 0, PAN_STEP),
    ArrowDown: () => drag(player, 0, -PAN_STEP),
  });
}

/** @param {Player} player */
export function connectTimeKeys({ transport, source }) {
  /** @param {number} frames */
  const step = (frames) => () => transport.seek(transport.frame + frames);
  const leap = Math.ceil(5 / source.frameSeconds);
  listenFor({
    " ": press("play"),
    ",": step(-1),
    ".": step(1),
    "<": step(-leap),
    ">": step(leap),
    "[": () => transport.changeRate(-1),
    "]": () => transport.changeRate(1),
  });
}

/** @param {Record<string, () => void>} keys */
function listenFor(keys) {
  addEventListener("keydown", (event) => {
    const act = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
    event.preventDefault();
    act();
  });
}

/**
 * Whether the control in focus has its own use for a key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (!(target instanceof Element) || key === "Escape") return false;
  if (key.startsWith("Page")) return target.matches("input, select, #inspector *");
  if (key === "Enter") return !target.matches("#crowd");
  if (key === " ") return target.matches("button, select, [type=checkbox]");
  return target.matches(key.startsWith("Arrow") ? "input, select, #diagram" : "[type=number]");
}
