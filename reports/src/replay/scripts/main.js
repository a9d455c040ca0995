// Unpacks the page's data and starts the player.

import { connectAddress } from "./address.js";
import { connect } from "./controls.js";
import { part, say } from "./dom.js";
import { Film } from "./film.js";
import { connectFinding } from "./finding.js";
import { connectTimeKeys } from "./keys.js";
import { Player } from "./player.js";
import { Reader, unpack } from "./track.js";

try {
  const [stage, extent, crowd, minds] = await Promise.all(["stage", "extent", "crowd", "minds"].map(unpack));
  /** @param {Uint8Array} bytes */
  const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
  const film = new Film(parse(stage), parse(extent), new Reader(crowd), new Reader(minds));
  const player = new Player(film);
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!still) player.transport.toggle();
  connect(player);
  connectTimeKeys(player);
  connectFinding(player, film);
  connectAddress(player, film);
  player.redraw();
  document.body.dataset.state = "ready";
} catch (error) {
  say(part("message"), `This replay cannot be played: ${error}`);
  document.body.dataset.state = "failed";
  throw error;
}
