// Starts the viewer inside another page, which sends it a stage and then frames. host.js is that side.

import { connect } from "./controls.js";
import { Feed } from "./feed.js";
import { Player } from "./player.js";

/** @import { Report, View } from "./host.js" */

/** @param {Report} report */
const tell = (report) => parent.postMessage(report, "*");

/**
 * @param {string} stage
 * @param {View | undefined} view How the last simulation was being looked at.
 */
function start(stage, view) {
  const feed = new Feed(JSON.parse(stage));
  const player = new Player(feed);
  const { camera, legend, storeys } = player;
  const map = JSON.stringify(camera.bounds);
  connect(player, (x, y) => tell({ tap: [x, y] }));
  if (view) legend.choose(view.colouring);
  if (view?.map === map && !view.camera.fitted) Object.assign(camera, view.camera);
  if (view?.map === map) storeys.show(view.storey);
  player.drawn = () => {
    const { x, y, scale, fitted } = camera;
    document.body.dataset.state = "ready";
    const choices = { colouring: legend.colouring.name, storey: storeys.chosen, picked: player.picked?.id };
    tell({ view: { map, camera: { x, y, scale, fitted }, ...choices } });
  };
  return { feed, player };
}

/** @type {ReturnType<typeof start> | undefined} */
let running = undefined;
addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if (data.stage) running = start(data.stage, data.view);
  if (!running || !data.cells) return;
  running.feed.take(data.cells);
  running.player.transport.seek(running.feed.lastFrame);
});
