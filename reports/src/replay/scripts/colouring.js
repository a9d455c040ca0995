// The ways to colour a crowd.

/** @import { Pose, Source, State } from "./rows.js" */

/**
 * @typedef {"disc" | "ring" | "square"} Shape
 * @typedef {{ name: string, colour: string, shape: Shape }} Swatch
 * @typedef {{ name: string, swatches: Swatch[], of: (pose: Pose) => number }} Colouring
 */

/** Okabe and Ito's palette, in the report's order. Grey is kept for having no name. */
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333"];
const NO_COLOUR = "#999999";
/** @type {Shape[]} Past the palette's end, colours come round again in another shape. */
const SHAPES = ["disc", "ring", "square"];

/** Viridis, without its palest end: the top of each band in metres per second, and its colour. */
const SPEED_BANDS = [
  { below: 0.1, name: "standing", colour: "#440154" },
  { below: 0.5, name: "0.1–0.5 m/s", colour: "#443983" },
  { below: 1.0, name: "0.5–1.0 m/s", colour: "#31688e" },
  { below: 1.3, name: "1.0–1.3 m/s", colour: "#21918c" },
  { below: 1.6, name: "1.3–1.6 m/s", colour: "#35b779" },
  { below: Infinity, name: "1.6 m/s or more", colour: "#a5cf2a" },
];

/**
 * One swatch for each name that anyone ever has, and a grey one for having none.
 * @param {Source} source
 * @param {string} name
 * @param {string[]} names
 * @param {keyof State} field
 * @returns {Colouring}
 */
function byName(source, name, names, field) {
  const seen = source.taken(field, names);
  const named = seen.filter((index) => index >= 0).sort((a, b) => a - b);
  /** @type {Swatch[]} */
  const swatches = named.map((index, rank) => {
    // While there are colours enough, a name has the same one in every run.
    const place = names.length <= PALETTE.length ? index : rank;
    const shape = SHAPES[Math.floor(place / PALETTE.length) % SHAPES.length];
    return { name: names[index], colour: PALETTE[place % PALETTE.length], shape };
  });
  if (seen.includes(-1)) swatches.push({ name: "none", colour: NO_COLOUR, shape: "disc" });
  const ranks = names.map((_, index) => named.indexOf(index));
  return { name, swatches, of: ({ state }) => (state[field] < 0 ? named.length : ranks[state[field]]) };
}

/**
 * The colourings that tell something about this run. The first is the one to start with.
 * @param {Source} source
 * @returns {Colouring[]}
 */
export function colouringsOf(source) {
  const { goals, actions, kinds, tiers, statuses, professions } = source.stage;
  const telling = [
    byName(source, "goal", goals, "goal"),
    byName(source, "action", actions, "action"),
    byName(source, professions.length > 0 ? "profession" : "group", kinds, "kind"),
  ];
  /** @type {Colouring} */
  const speed = {
    name: "speed",
    swatches: SPEED_BANDS.map(({ name, colour }) => ({ name, colour, shape: "disc" })),
    of: (pose) => SPEED_BANDS.findIndex(({ below }) => pose.speed < below),
  };
  /** @type {Colouring} */
  const tier = {
    name: "LOD tier",
    swatches: tiers.map((name, index) => ({ name, colour: PALETTE[index], shape: "disc" })),
    of: ({ state }) => state.tier,
  };
  const varied = telling.filter(({ swatches }) => swatches.length > 1);
  return [...varied, speed, tier, byName(source, "movement", statuses, "status")];
}
