// The Play tab: the live crowd in the replay's viewer, and an editor for its files.

import { LiveView } from "../../../reports/src/replay/scripts/host.js";
import { Stopped } from "./engine.js";
import { complain, download, field, find, grouped, menu, part } from "./parts.js";

/** @import { Choices } from "./choices.js" */
/** @import { Costs } from "./costs.js" */
/** @import { Engine } from "./engine.js" */

const editor = () => find("text", HTMLTextAreaElement);

export class Play {
  #shown = false;
  #paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** What has changed since the crowd was started. */
  #stale = /** @type {"scenario" | "settings" | undefined} */ ("scenario");
  #alive = false;
  #busy = false;
  /** Whether a picture is owed, even while paused. */
  #owed = false;
  #lastMs = 0;
  #stepSeconds = 0;
  /** @type {number | undefined} */
  #picked = undefined;
  /** @type {[number, number] | undefined} */
  #viewer = undefined;
  /** @type {Map<string, string>} The files that can be edited, as they are in the editor. */
  #drafts = new Map();
  /** @type {Map<string, string>} The same, as last applied with no error. */
  #applied = new Map();
  /** @type {LiveView | undefined} */
  #view = undefined;
  #engine;
  #choices;
  #costs;

  /**
   * @param {Engine} engine
   * @param {Choices} choices
   * @param {Costs} costs
   */
  constructor(engine, choices, costs) {
    this.#engine = engine;
    this.#choices = choices;
    this.#costs = costs;
    choices.onChange = (isNewScenario) => this.#restart(isNewScenario ? "scenario" : "settings");
    part("restart").onclick = field("agents").onchange = () => this.#restart("settings");
    part("pause").onclick = () => this.#setPaused(!this.#paused);
    part("apply").onclick = () => this.#apply();
    part("save").onclick = () =>
      this.#attempt(async () => download("crowd.throng", await engine.ask("save")));
    menu("source").onchange = () => (editor().value = this.#drafts.get(menu("source").value) ?? "");
    editor().oninput = () => this.#drafts.set(menu("source").value, editor().value);
    this.#setPaused(this.#paused);
  }

  /** @param {boolean} shown */
  show(shown) {
    this.#shown = shown;
    this.#wake();
  }

  /** @param {boolean} paused */
  #setPaused(paused) {
    this.#paused = paused;
    part("pause").textContent = paused ? "Play" : "Pause";
    this.#wake();
  }

  /** @param {"scenario" | "settings"} change */
  #restart(change) {
    if (this.#stale !== "scenario") this.#stale = change;
    // A crowd that is far too large would keep the next one waiting.
    if (this.#busy) this.#engine.stop();
    this.#alive = false;
    this.#wake();
  }

  /** Runs the loop, unless it is running. One request at a time, so a slow crowd builds no backlog. */
  async #wake() {
    this.#owed = true;
    if (this.#busy) return;
    this.#busy = true;
    this.#lastMs = performance.now();
    while (this.#shown && (this.#stale || (this.#alive && (this.#owed || !this.#paused)))) {
      await this.#attempt(() => (this.#stale ? this.#start() : this.#step()));
    }
    this.#busy = false;
  }

  /** @param {() => Promise<unknown>} job */
  async #attempt(job) {
    try {
      await job();
    } catch (error) {
      if (error instanceof Stopped) return;
      this.#alive = false;
      complain("play-error", error);
      part("play").dataset.state = "failed";
    }
  }

  /** @param {Map<string, string>} texts */
  #crowd(texts) {
    const crowd = this.#choices.editable;
    const files = new Map(crowd.files);
    for (const [path, text] of texts) files.set(path, new TextEncoder().encode(text));
    const agents = field("agents").valueAsNumber;
    if (!field("agents").validity.valid) throw new Error("The number of agents must be a whole number from 1.");
    return { ...crowd, files, options: { ...crowd.options, ...(agents ? { agents } : {}) } };
  }

  async #start() {
    const [change, { snapshot }] = [this.#stale, this.#choices];
    this.#stale = undefined;
    part("play").dataset.state = "starting";
    part("clock").textContent = "Starting…";
    field("agents").disabled = Boolean(snapshot);
    if (change === "scenario") {
      [field("agents").value, this.#viewer, this.#applied] = ["", undefined, new Map()];
      this.#offer([]);
      if (!snapshot) this.#offer(await this.#sources());
    }
    await this.#open(await (snapshot ? this.#engine.ask("load", snapshot) : this.#engine.ask("open", this.#crowd(this.#applied))));
  }

  /** If it is stopped, the next start asks again. */
  async #sources() {
    try {
      return await this.#engine.ask("sources", this.#choices.editable);
    } catch (error) {
      if (error instanceof Stopped) this.#stale = "scenario";
      throw error;
    }
  }

  /** @param {string} stage */
  async #open(stage) {
    this.#view ??= new LiveView(part("view"), {
      pick: (id) => {
        this.#picked = id;
        this.#wake();
      },
      tap: (x, y) => {
        this.#viewer = [x, y];
        if (this.#alive) this.#attempt(() => this.#engine.ask("moveViewer", x, y));
        this.#wake();
      },
    });
    this.#picked = undefined;
    this.#view.open(stage);
    this.#costs.clear();
    complain("play-error");
    if (this.#viewer) await this.#engine.ask("moveViewer", ...this.#viewer);
    [this.#alive, this.#owed, this.#lastMs] = [true, true, performance.now()];
  }

  async #step() {
    const nowMs = await new Promise(requestAnimationFrame);
    const seconds = this.#paused ? 0 : (nowMs - this.#lastMs) / 1000;
    // The picture changes only with a step.
    if (!this.#alive || (seconds < 0.75 * this.#stepSeconds && !this.#owed)) return;
    [this.#lastMs, this.#owed] = [nowMs, false];
    const { steps, layerMs, frame, time, agents, stepSeconds } = await this.#engine.ask("advance", seconds, this.#picked);
    this.#stepSeconds = stepSeconds;
    this.#view?.show(frame);
    if (steps) this.#costs.add(layerMs);
    field("agents").placeholder = String(agents);
    const hash = this.#paused ? `; state hash ${await this.#engine.ask("hash")}` : "";
    part("clock").textContent = `${grouped(agents)} agents at ${time.toFixed(1)} s${hash}`;
    part("play").dataset.state = "playing";
  }

  /** @param {{ path: string, text: string }[]} sources */
  #offer(sources) {
    this.#drafts = new Map(sources.map(({ path, text }) => [path, text]));
    const { scenario } = this.#choices.editable;
    const first = sources.find(({ path }) => path !== scenario && path.endsWith(".toml")) ?? sources.at(0);
    menu("source").replaceChildren(...sources.map(({ path }) => new Option(path, path, false, path === first?.path)));
    editor().value = first?.text ?? "";
    part("editor").hidden = !first;
    complain("edit-error");
  }

  /** A faulty edit leaves the old crowd running. */
  async #apply() {
    const texts = new Map(this.#drafts);
    try {
      await this.#open(await this.#engine.ask("open", this.#crowd(texts)));
      this.#applied = texts;
      complain("edit-error");
      this.#wake();
    } catch (error) {
      if (error instanceof Stopped) return;
      complain("edit-error", error);
      this.#pointAt(error instanceof Error ? error.message : "");
    }
  }

  /**
   * Selects the line that a message begins with.
   * @param {string} message
   */
  #pointAt(message) {
    const [, file = "", line] = message.match(/^(.+?):(\d+): /) ?? [];
    const path = [...this.#drafts.keys()].find((path) => file === path) ?? file.split("/").at(-1) ?? "";
    const text = this.#drafts.get(path);
    if (text === undefined) return;
    const lines = text.split("\n").slice(0, Number(line));
    const end = lines.join("\n").length;
    [menu("source").value, editor().value] = [path, text];
    editor().focus({ preventScroll: true });
    editor().setSelectionRange(end - lines[lines.length - 1].length, end);
    editor().scrollTo(0, (lines.length - 4) * parseFloat(getComputedStyle(editor()).lineHeight));
  }
}
