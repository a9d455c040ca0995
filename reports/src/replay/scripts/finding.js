// Going to an agent of a recording: by its id, or because it got stuck.

import { grouped, input, part, say } from "./dom.js";

/** @import { Film } from "./film.js" */
/** @import { Player } from "./player.js" */

/** Pixels in a metre at which a found agent is shown, unless the view is closer already. */
const FINDING_SCALE = 14;

/**
 * @param {Player} player
 * @param {Film} film
 */
export function connectFinding(player, film) {
  const field = input("find-id");
  field.addEventListener("input", () => field.setCustomValidity(""));
  part("find").addEventListener("submit", (event) => {
    event.preventDefault();
    field.setCustomValidity(goToAgent(player, film, field.valueAsNumber));
    if (field.reportValidity()) part("crowd").focus({ preventScroll: true });
  });

  const stuck = new Set(film.jams.map(({ id }) => id)).size;
  const kept = film.jams.filter(({ id }) => film.agents.has(id)).sort((a, b) => a.from - b.from);
  let shown = 0;
  part("stuck").hidden = stuck === 0;
  part("next-stuck").hidden = kept.length === 0;
  say(part("stuck-count"), `${grouped(stuck)} ${stuck === 1 ? "agent" : "agents"} got stuck`);
  part("next-stuck").addEventListener("click", () => {
    const { id, from } = kept[shown++ % kept.length];
    player.transport.seek(from);
    goToAgent(player, film, id);
    say(part("next-stuck"), kept.length > 1 ? "Show the next" : "Show it");
  });
}

/**
 * @param {Player} player
 * @param {Film} film
 * @param {number} id
 * @returns {string} Why it cannot be shown, or nothing.
 */
export function goToAgent(player, { agents, agentStep }, id) {
  if (!agents.has(id)) {
    const which = agentStep > 1 ? `the multiples of ${agentStep}` : "the ids";
    return `This replay holds ${which} up to ${grouped([...agents.keys()].at(-1) ?? 0)}.`;
  }
  player.pick(id);
  input("follow").checked = true;
  player.camera.zoom(Math.max(FINDING_SCALE / player.camera.scale, 1));
  return "";
}
