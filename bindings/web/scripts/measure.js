// The Measure tab: a search for each budget, then a soak.

import { showAnswers } from "./answers.js";
import { Stopped } from "./engine.js";
import { complain, download, field, find, menu, part } from "./parts.js";

/** @import { Choices } from "./choices.js" */
/** @import { Engine } from "./engine.js" */

const BUDGETS_MS = [1, 2, 4];
const QUICK = { warm_up: 5, seconds: 3, replays: 3 };
const QUICK_NOTE = "A quick look times three early seconds, and not the scenario's busiest, so it may fit too many.";
/** In the order that tells them apart, since each claims to be those after it. */
const BROWSERS = { Edg: "Edge", SamsungBrowser: "Samsung Internet", Firefox: "Firefox", FxiOS: "Firefox", CriOS: "Chrome", Chrome: "Chrome", Safari: "Safari" };

function deviceName() {
  const browser = Object.entries(BROWSERS).find(([mark]) => navigator.userAgent.includes(mark))?.[1];
  const device = navigator.userAgent.match(/iPhone|iPad|Android|Mac|Windows|CrOS|Linux/)?.[0];
  return `${device ?? "A device"}, in ${browser ?? "a browser"}`;
}

/** @returns {Promise<unknown>} */
const inFront = () =>
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

export class Measure {
  running = false;
  #lines = "";
  #wanted = false;
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  #screen = undefined;
  #engine;
  #choices;

  /**
   * @param {Engine} engine
   * @param {Choices} choices
   */
  constructor(engine, choices) {
    this.#engine = engine;
    this.#choices = choices;
    field("device").value = deviceName();
    part("start").onclick = () => {
      this.#wanted = !this.running;
      if (this.running) engine.stop();
      else this.#run();
    };
    part("download").onclick = () => download("throng-results.jsonl", this.#lines);
    // A hidden page is slowed or frozen, so whatever it was timing is thrown away.
    document.addEventListener("visibilitychange", () => document.hidden && engine.stop());
  }

  async #run() {
    const { crowd } = this.#choices;
    const [device_name, soak_seconds] = [field("device").value.trim() || deviceName(), Number(menu("soak").value)];
    const quick = menu("effort").value === "quick";
    const steps = [
      ...BUDGETS_MS.map((ms) => ({ budgets_ms: [ms], ...(quick ? QUICK : {}) })),
      ...(soak_seconds ? [{ budgets_ms: [], soak_seconds }] : []),
    ];
    const title = `${crowd.scenario} (${Object.values(crowd.options).join(" · ")}) on ${device_name}`;
    const notes = quick ? [QUICK_NOTE] : [];
    this.#lines = "";
    showAnswers(title, "", notes);
    complain("measure-error");
    this.#setRunning(true);
    for (let step = 0; step < steps.length && this.#wanted; ) {
      /** @type {(stage: string, share: number) => void} */
      const tell = (stage, share) => {
        part("stage").textContent = `Step ${step + 1} of ${steps.length}. ${stage}`;
        find("progress", HTMLProgressElement).value = (step + share) / steps.length;
      };
      this.#engine.onProgress = tell;
      tell(document.hidden ? "Waiting to be in front" : "Starting", 0);
      while (document.hidden) await inFront();
      // The browser lets go of the screen whenever the page is hidden.
      this.#letScreenSleep();
      this.#screen = navigator.wakeLock?.request("screen").catch(() => undefined);
      try {
        this.#lines += await this.#engine.ask("measure", crowd, { device_name, ...steps[step] });
        step++;
      } catch (error) {
        if (!(error instanceof Stopped)) {
          complain("measure-error", error);
          break;
        }
        if (this.#wanted) notes.push("The page went into the background. That step was discarded, and measured again.");
      }
      showAnswers(title, this.#lines, notes);
    }
    this.#engine.stop();
    this.#letScreenSleep();
    this.#setRunning(false);
  }

  #letScreenSleep() {
    this.#screen?.then((lock) => lock?.release());
    this.#screen = undefined;
  }

  /** @param {boolean} running */
  #setRunning(running) {
    this.running = running;
    part("running").hidden = !running;
    part("start").textContent = running ? "Stop" : "Measure";
    // Playing would disturb the times.
    find("play-tab", HTMLButtonElement).disabled = running;
    for (const id of ["choices", "method"]) find(id, HTMLFieldSetElement).disabled = running;
  }
}
