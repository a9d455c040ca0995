// What the page can ask of the simulation. It runs off the page's thread, so the page stays responsive.

import { Library, OUT, Refusal } from "./library.js";

/**
 * @typedef {object} Crowd A scenario and its layers.
 * @property {string} scenario
 * @property {Map<string, Uint8Array>} files
 * @property {boolean} [builtIns] Whether copies of the built-in files lie under `files`.
 * @property {Record<string, string | number>} options As for `throng_open`.
 *
 * @typedef {object} Catalogue
 * @property {{ name: string, summary: string, file: string | null }[]} scenarios
 * @property {{ name: string, choices: [name: string, summary: string][] }[]} axes
 * @property {string[]} layers
 *
 * @typedef {typeof requests} Requests
 */

const NOBODY = 0xffffffff;
const MOST_LAYERS = 32;

const library = new Library();
let simulation = 0;

/**
 * @template T
 * @param {Crowd} crowd
 * @param {(setup: number) => T} job
 */
function withSetup({ files, builtIns }, job) {
  const setup = library.make("throng_setup_new");
  try {
    if (builtIns) library.call("page_add_built_ins", setup);
    for (const [path, bytes] of files) library.call("throng_setup_add_file", setup, path, bytes, bytes.length);
    return job(setup);
  } finally {
    library.call("throng_setup_free", setup);
  }
}

/**
 * Replaces the simulation, and returns the new one's stage.
 * @param {number} started
 */
function adopt(started) {
  library.call("throng_close", simulation);
  simulation = started;
  return library.text("page_stage", simulation);
}

function readLayerTimes() {
  // The count is not needed, and lands in a copy of its own.
  const times = library.call("throng_read_layer_times", simulation, OUT, MOST_LAYERS, new Uint8Array(4));
  return Array.from({ length: MOST_LAYERS }, (_, layer) => times.getFloat64(8 * layer, true));
}

const requests = {
  /** @param {ArrayBuffer} wasm */
  start: (wasm) => library.start(wasm),

  /** @returns {Catalogue} */
  catalogue: () => JSON.parse(library.text("page_catalogue")),

  /** @type {(crowd: Crowd) => { path: string, text: string }[]} */
  sources: (crowd) => withSetup(crowd, (setup) => JSON.parse(library.text("page_sources", setup, crowd.scenario))),

  /** @type {(crowd: Crowd, method: object) => string} Lines of a results file. */
  measure: (crowd, method) =>
    withSetup(crowd, (setup) =>
      library.text("page_measure", setup, crowd.scenario, JSON.stringify(crowd.options), JSON.stringify(method)),
    ),

  /** @param {Crowd} crowd */
  open: (crowd) =>
    adopt(withSetup(crowd, (setup) => library.make("throng_open_with", setup, crowd.scenario, JSON.stringify(crowd.options)))),

  /** @param {Uint8Array} snapshot */
  load: (snapshot) => adopt(library.make("throng_load", 0, snapshot, snapshot.length, 0)),

  save: () => library.bytes("throng_save", simulation),

  /** @type {(x: number, y: number) => void} */
  moveViewer: (x, y) => void library.call("page_move_viewer", simulation, x, y),

  /** @type {(ticks: number) => number} The milliseconds that they took. */
  tick(ticks) {
    const began = performance.now();
    for (let tick = 0; tick < ticks; tick++) library.call("throng_tick", simulation);
    return performance.now() - began;
  },

  hash: () => library.call("throng_state_hash", simulation, OUT).getBigUint64(0, true).toString(16).padStart(16, "0"),

  /**
   * @param {number} seconds
   * @param {number | undefined} picked
   */
  advance(seconds, picked) {
    const steps = library.make("throng_advance", simulation, seconds);
    const layerMs = readLayerTimes();
    const frame = new Int32Array(library.bytes("page_frame", simulation, picked ?? NOBODY).buffer);
    const summary = library.call("throng_read_summary", simulation, OUT);
    const [time, agents] = [summary.getFloat64(0, true), summary.getUint32(12, true)];
    return { steps, layerMs, frame, time, agents, stepSeconds: summary.getFloat32(16, true) };
  },
};

/** @type {Library["onProgress"]} */
library.onProgress = (stage, share) => postMessage({ stage, share });

let turn = Promise.resolve();
addEventListener("message", ({ data: { name, given } }) => {
  turn = turn.then(async () => {
    try {
      postMessage({ value: await Reflect.apply(Reflect.get(requests, name), requests, given) });
    } catch (error) {
      if (error instanceof Refusal) return postMessage({ error: error.message });
      // Running out of memory is the one trap that comes with no message.
      const hint = error instanceof WebAssembly.RuntimeError ? ". The device may be out of memory: try fewer agents." : "";
      const cause = library.panic || `${error}${hint}`;
      postMessage({ error: `The simulation stopped: ${cause}`, fatal: true });
    }
  });
});
