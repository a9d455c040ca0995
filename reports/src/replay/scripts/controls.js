// Connects the map's gestures and buttons to the player.

import { agentAt } from "./crowd.js";
import { input, part } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { connectMapKeys, drag } from "./keys.js";

/** @import { Player } from "./player.js" */

const ZOOM_STEP = 1.6;
/** Pixels of map from which the legend starts open, and the whole map is shown beside it. */
const ROOMY_MAP = 700;

/**
 * @param {Player} player
 * @param {(x: number, y: number) => void} [tapGround] Told of a tap that picks nobody, in metres.
 */
export function connect(player, tapGround) {
  connectMap(player);
  connectGestures(player, tapGround);
  connectLayers(player);
  connectMapKeys(player);
}

/** @param {Player} player */
function connectMap(player) {
  const { camera } = player;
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

  // A browser lays a page out for paper without running its scripts again, so the map takes that size first.
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      document.body.classList.toggle("printing", event === "beforeprint");
      measure();
      player.draw();
    });
  }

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
 * @param {Player} player
 * @param {(x: number, y: number) => void} [tapGround]
 */
function connectGestures(player, tapGround) {
  const { camera } = player;
  watchGestures(part("crowd"), {
    pan: (dx, dy) => drag(player, dx, dy),
    zoom: (factor, x, y) => {
      camera.zoom(factor, x, y);
      player.redraw();
    },
    tap: (x, y, reach) => {
      const id = agentAt(camera, player.shown, x, y, reach);
      const [east, north] = camera.under(x, y);
      if (id === undefined) tapGround?.(east, north);
      else player.pick(id);
    },
  });
}

/**
 * Offers only the layers that this map has. Viewers matter only with LOD, so start hidden without.
 * @param {Player} player
 */
function connectLayers(player) {
  const { source } = player;
  const { stage } = source;
  const sizes = {
    signals: stage.crossings.length + stage.stop_lines.length,
    places: stage.places.length,
    parties: stage.has_parties,
    viewers: source.world(source.lastFrame).viewers.length + stage.tier_distances.length,
  };
  for (const [layer, size] of Object.entries(sizes)) {
    if (!size) input(`show-${layer}`).parentElement?.setAttribute("hidden", "");
  }
  input("show-viewers").checked = stage.tier_distances.length > 0;
  part("layers").addEventListener("change", () => player.redraw());
}
