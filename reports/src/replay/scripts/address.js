// Keeps the page's address, such as `#agent=7&at=30&colour=speed`, and what it shows in step.

import { moment, part, say } from "./dom.js";
import { goToAgent } from "./finding.js";

/** @import { Film } from "./film.js" */
/** @import { Player } from "./player.js" */

/** Milliseconds between changes of address. Safari refuses more than 100 in 30 s. */
const ADDRESS_PAUSE = 350;

/** @param {string} text */
const numberIn = (text) => (text.trim() ? Number(text) : NaN);

/**
 * Each part of an address: its value now, or nothing for the default; and how to go to a value, which
 * returns why that cannot be done, or nothing.
 * @param {Player} player
 * @param {Film} film
 * @returns {Map<string, { now: () => string | number | undefined, go: (value: string) => string }>}
 */
function addressParts(player, film) {
  const { transport, legend, storeys } = player;
  const [start, end] = [0, film.lastFrame].map((frame) => moment(film.seconds(frame)));
  const colourings = legend.colourings.map(({ name }) => name);
  return new Map(
    Object.entries({
      agent: {
        now: () => player.picked?.id,
        go: (/** @type {string} */ id) => goToAgent(player, film, numberIn(id)),
      },
      at: {
        now: () => Number(film.seconds(transport.frame).toFixed(3)),
        go: (/** @type {string} */ seconds) => {
          const frame = film.frameAt(numberIn(seconds));
          if (!Number.isNaN(frame)) transport.seek(frame);
          return frame >= 0 && frame <= film.lastFrame ? "" : `This replay runs from ${start} to ${end}.`;
        },
      },
      storey: {
        now: () => (storeys.several ? (storeys.chosen === undefined ? "all" : storeys.chosen + 1) : undefined),
        go: (/** @type {string} */ name) => {
          const [storey, top] = [name.toLowerCase() === "all" ? undefined : numberIn(name) - 1, storeys.count];
          if (storey !== undefined && !(Number.isInteger(storey) && storey >= 0 && storey < Math.max(top, 1))) {
            return storeys.several ? `The storeys are 1 to ${top}, or all.` : "This map has one storey.";
          }
          storeys.choose(storey);
          return "";
        },
      },
      colour: {
        now: () => (legend.colouring === legend.colourings[0] ? undefined : legend.colouring.name),
        go: (/** @type {string} */ name) => (legend.choose(name) ? "" : `It colours by ${colourings.join(", ")}.`),
      },
    }),
  );
}

/**
 * @param {Player} player
 * @param {Film} film
 */
export function connectAddress(player, film) {
  const parts = addressParts(player, film);
  let known = location.hash;
  const follow = () => {
    known = location.hash;
    player.pick(undefined);
    player.legend.choose(player.legend.colourings[0].name);
    const faults = [...new URLSearchParams(known.slice(1))].flatMap(([name, value]) => {
      const fault = parts.get(name.toLowerCase())?.go(value) ?? `A link can give ${[...parts.keys()].join(", ")}.`;
      return fault ? [`The link asks for “${name}=${value}”. ${fault}`] : [];
    });
    say(part("bad-link"), faults.join(" "));
    part("link-notice").hidden = faults.length === 0;
  };
  addEventListener("hashchange", follow);
  part("dismiss").addEventListener("click", () => (part("link-notice").hidden = true));
  follow();

  let due = false;
  const write = () => {
    due = false;
    // An address that has just been typed in has yet to be followed.
    if (location.hash !== known) return;
    const values = [...parts].map(([name, { now }]) => [name, `${now() ?? ""}`]).filter(([, value]) => value);
    const hash = `#${new URLSearchParams(values)}`;
    if (hash !== known) history.replaceState(null, "", (known = hash));
  };
  player.drawn = () => {
    if (!due) setTimeout(write, ADDRESS_PAUSE);
    due = true;
  };
}
