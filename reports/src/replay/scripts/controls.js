// Connects the map's gestures, buttons, keys and address to the player.

import { agentAt } from "./crowd.js";
import { grouped, input, part } from "./dom.js";
import { watchGestures } from "./gestures.js";

/** @import { Player } from "./player.js" */

const ZOOM_STEP = 1.6;
/** Pixels. */
const PAN_STEP = 80;
/** Pixels in a metre at which a found agent is shown, unless the view is closer already. */
const FINDING_SCALE = 14;
/** Pixels of map from which the legend starts open, and the whole map is shown beside it. */
const ROOMY_MAP = 700;

/** @param {Player} player */
export function connect(player) {
  connectMap(player);
  connectLayers(player);
  connectKeys(player);
  connectFinding(player);
}

/**
 * @param {Player} player
 * @param {number} dx
 * @param {number} dy
 */
function drag(player, dx, dy) {
  input("follow").checked = false;
  player.camera.pan(dx, dy);
  player.redraw();
}

/** @param {Player} player */
function connectMap(player) {
  const { camera, film, transport } = player;
  const [map, fold] = [part("map"), part("fold")];
  const isFolded = () => part("key").classList.contains("folded");
  const measure = () => {
    const beside = map.clientWidth >= ROOMY_MAP && !isFolded();
    const [left, right] = ["key", "zoom"].map((id) => (beside ? part(id).offsetWidth : 0));
    camera.resize(map.clientWidth, map.clientHeight, { left, right });
  };
  /** @param {boolean} open */
  const unfold = (open) => {
    part("key").classList.toggle("folded", !open);
    fold.setAttribute("aria-expanded", `${open}`);
    measure();
  };
  unfold(map.clientWidth >= ROOMY_MAP);
  new ResizeObserver(() => {
    const roomy = map.clientWidth >= ROOMY_MAP;
    if (roomy !== camera.width >= ROOMY_MAP) unfold(roomy);
    measure();
    player.draw();
  }).observe(map);

  watchGestures(part("crowd"), {
    pan: (dx, dy) => drag(player, dx, dy),
    zoom: (factor, x, y) => {
      camera.zoom(factor, x, y);
      player.redraw();
    },
    tap: (x, y, reach) => {
      const agent = agentAt(camera, film.poses(transport.time), x, y, reach);
      if (agent) player.pick(agent);
    },
  });
  const buttons = {
    "zoom-in": () => camera.zoom(ZOOM_STEP),
    "zoom-out": () => camera.zoom(1 / ZOOM_STEP),
    fit: () => {
      input("follow").checked = false;
      camera.fit();
    },
    fold: () => unfold(isFolded()),
    close: () => player.pick(undefined),
    follow: () => {},
  };
  for (const [id, act] of Object.entries(buttons)) {
    part(id).addEventListener("click", () => {
      act();
      player.redraw();
    });
  }
}

/**
 * Offers only the layers that this map has. Viewers matter only with LOD, so start hidden without.
 * @param {Player} player
 */
function connectLayers(player) {
  const { stage, world } = player.film;
  const sizes = {
    signals: stage.crossings.length,
    places: stage.places.length,
    viewers: world.at(player.film.lastFrame)?.viewers.length,
  };
  for (const [layer, size] of Object.entries(sizes)) {
    if (!size) input(`show-${layer}`).parentElement?.setAttribute("hidden", "");
  }
  input("show-viewers").checked = stage.tier_distances.length > 0;
  part("layers").addEventListener("change", () => player.redraw());
}

/** @param {Player} player */
function connectKeys(player) {
  const { transport, film } = player;
  /** @param {string} id */
  const press = (id) => () => part(id).click();
  /** @param {number} frames */
  const step = (frames) => () => transport.seek(transport.frame + frames);
  const leap = Math.ceil(5 / film.frameSeconds);
  /** @type {Record<string, () => void>} */
  const keys = {
    " ": press("play"),
    ",": step(-1),
    ".": step(1),
    "<": step(-leap),
    ">": step(leap),
    "[": () => transport.changeRate(-1),
    "]": () => transport.changeRate(1),
    "+": press("zoom-in"),
    "=": press("zoom-in"),
    "-": press("zoom-out"),
    0: press("fit"),
    f: press("follow"),
    d: press("show-density"),
    Escape: press("close"),
    ArrowLeft: () => drag(player, PAN_STEP, 0),
    ArrowRight: () => drag(player, -PAN_STEP, 0),
    ArrowUp: () => drag(player, 0, PAN_STEP),
    ArrowDown: () => drag(player, 0, -PAN_STEP),
  };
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
  if (key === " ") return target.matches("button, select, [type=checkbox]");
  return target.matches(key.startsWith("Arrow") ? "input, select, #diagram" : "[type=number]");
}

/**
 * Finding an agent by its id, from the form or from an address that ends `#agent=7&at=30`.
 * @param {Player} player
 */
function connectFinding(player) {
  const field = input("find-id");
  field.addEventListener("input", () => field.setCustomValidity(""));
  part("find").addEventListener("submit", (event) => {
    event.preventDefault();
    field.setCustomValidity(goToAgent(player, field.valueAsNumber));
    if (field.reportValidity()) part("crowd").focus({ preventScroll: true });
  });
  const followAddress = () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    const [seconds, id] = ["at", "agent"].map((name) => parseFloat(asked.get(name) ?? ""));
    if (!Number.isNaN(seconds)) player.transport.seek(player.film.frameAt(seconds));
    if (!Number.isNaN(id)) goToAgent(player, id);
  };
  addEventListener("hashchange", followAddress);
  followAddress();
}

/**
 * @param {Player} player
 * @param {number} id
 * @returns {string} Why it cannot be shown, or nothing.
 */
function goToAgent(player, id) {
  const { film, camera } = player;
  const agent = film.agents.find((candidate) => candidate.id === id);
  if (!agent) {
    const step = film.extent.agent_step;
    const which = step > 1 ? `the multiples of ${step}` : "the ids";
    return `This replay holds ${which} up to ${grouped(film.agents.at(-1)?.id ?? 0)}.`;
  }
  player.pick(agent);
  input("follow").checked = true;
  camera.zoom(Math.max(FINDING_SCALE / camera.scale, 1));
  return "";
}
