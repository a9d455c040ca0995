// Unpacks the library, and sets up the two tabs.

import { Choices } from "./choices.js";
import { Costs } from "./costs.js";
import { Engine, unpackLibrary } from "./engine.js";
import { Measure } from "./measure.js";
import { part } from "./parts.js";
import { Play } from "./play.js";

try {
  const wasm = await unpackLibrary();
  const engine = new Engine(wasm);
  const catalogue = await engine.ask("catalogue");
  const choices = new Choices(catalogue);
  const play = new Play(engine, choices, new Costs(catalogue.layers));
  new Measure(new Engine(wasm), choices);
  const tabs = ["measure", "play"];
  for (const chosen of tabs) {
    part(`${chosen}-tab`).onclick = () => {
      for (const tab of tabs) {
        part(tab).hidden = tab !== chosen;
        part(`${tab}-tab`).setAttribute("aria-pressed", String(tab === chosen));
      }
      play.show(chosen === "play");
    };
  }
  // For scripts that drive the simulation themselves, as the checks of its hashes and speed do.
  Object.assign(window, { throng: new Engine(wasm) });
  document.body.dataset.state = "ready";
} catch (error) {
  part("loading").textContent =
    `This browser cannot run Throng, which needs WebAssembly with SIMD. ${error}`;
  throw error;
}
