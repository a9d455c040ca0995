// Drives the page's simulation in Chromium, for bindings/check.
//
//   drive.js pass IN OUT     loads a snapshot, runs 60 ticks, and saves it
//   drive.js frames AGENTS   prints the milliseconds of a tick, as bindings/c/examples/frames.rs does

import { readFileSync, writeFileSync } from "node:fs";
import { launch, open } from "../../../reports/browser/page.js";

const [verb, first, second] = process.argv.slice(2);
const browser = await launch();
const { page } = await open(browser, process.env.THRONG_TEST_PAGE);
await page.waitForSelector("body[data-state=ready]");

if (verb === "pass") {
  const saved = await page.evaluate(async (snapshot) => {
    await globalThis.throng.ask("load", snapshot);
    await globalThis.throng.ask("tick", 60);
    return globalThis.throng.ask("save");
  }, new Uint8Array(readFileSync(first)));
  writeFileSync(second, saved);
} else {
  const ms = await page.evaluate(async (agents) => {
    const best = Array(10).fill(Infinity);
    for (let replay = 0; replay < 5; replay++) {
      await globalThis.throng.ask("open", { scenario: "town", files: new Map(), options: { agents } });
      await globalThis.throng.ask("tick", 600);
      for (const block of best.keys()) best[block] = Math.min(best[block], await globalThis.throng.ask("tick", 60));
    }
    return best.reduce((sum, ms) => sum + ms) / 600;
  }, Number(first));
  console.log(ms.toFixed(4));
}
await browser.close();
