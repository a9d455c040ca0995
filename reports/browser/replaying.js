// What the tests of the replay share: a folder, the binary, a browser, and ways to use the page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { launch, open } from "./page.js";

/** @import { Page } from "playwright-core" */

const binary = process.env.THRONG_TEST_BINARY ?? assert.fail("THRONG_TEST_BINARY names no program");
export const folder = mkdtempSync(join(tmpdir(), "throng-replay-"));
export const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} words */
export const throng = (words) =>
  execFileSync(binary, words.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** @param {string} name */
export const read = (name) => readFileSync(join(folder, name), "utf8");

/**
 * @param {string} name
 * @param {string} text
 */
export const write = (name, text) => writeFileSync(join(folder, name), text);

write(
  "door.toml",
  `format = 1
seconds = 60
[map]
walkable = "POLYGON ((0 0, 8 0, 8 3, 9 3, 9 0, 13 0, 13 8, 9 8, 9 5, 8 5, 8 8, 0 8, 0 0))"
[[group]]
count = 20
start = "POLYGON ((1 1, 5 1, 5 7, 1 7, 1 1))"
exit = "POLYGON ((12 0, 13 0, 13 8, 12 8, 12 0))"
[[group]]
positions = [[2, 2]]
enters_at = 5
exit = "POLYGON ((12 0, 13 0, 13 8, 12 8, 12 0))"
`,
);

/**
 * Records a run and looks at its page, which must log no error and ask the network for nothing.
 * @param {string} run
 * @param {(page: Page) => Promise<void>} look
 * @param {{width: number, height: number}} [viewport]
 */
export async function replay(run, look, viewport) {
  throng(`run ${run} --replay replay.html`);
  const { page, errors, requests } = await open(browser, join(folder, "replay.html"), viewport);
  await page.waitForSelector("body:not([data-state=loading])");
  assert.deepEqual(errors, []);
  await look(page);
  assert.deepEqual({ errors, requests }, { errors: [], requests: [] });
  await page.close();
}

/** @param {Page} page */
export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function texts(page, selector) {
  await drawn(page);
  return page.locator(selector).allTextContents();
}

/**
 * @param {Page} page
 * @param {string} [canvas]
 */
export async function picture(page, canvas = "#crowd") {
  await drawn(page);
  return page.$eval(canvas, (/** @type {HTMLCanvasElement} */ element) => element.toDataURL());
}

/**
 * @param {Page} page
 * @param {number} frame
 */
export const slide = (page, frame) => page.locator("#time").fill(String(frame));

/**
 * @param {Page} page
 * @param {number} id
 */
export async function findAgent(page, id) {
  // In Firefox, `fill` adds to a number that is there already.
  await page.locator("#find-id").press("ControlOrMeta+a");
  await page.keyboard.type(String(id));
  await page.keyboard.press("Enter");
  await drawn(page);
}

/**
 * Brings an agent to the middle of the map, closes its panel, and clicks there.
 * @param {Page} page
 * @param {number} id
 */
export async function clickAgent(page, id) {
  await findAgent(page, id);
  await page.keyboard.press("Escape");
  await page.waitForSelector("#inspector", { state: "hidden" });
  await page.locator("#crowd").click();
  assert.deepEqual(await texts(page, "#agent:visible"), [`Agent ${id}`]);
}

export const PHONE = { width: 390, height: 750 };

/**
 * Follows a link within the page.
 * @param {Page} page
 * @param {string} hash
 */
export async function goTo(page, hash) {
  await page.evaluate((to) => void (location.hash = to), hash);
  await drawn(page);
}

/**
 * How many pixels of a canvas are of a colour.
 * @param {Page} page
 * @param {string} canvas
 * @param {string} colour As `#rrggbb`.
 */
export async function pixelsOf(page, canvas, colour) {
  await drawn(page);
  const count = (/** @type {HTMLCanvasElement} */ element, /** @type {string} */ hex) => {
    const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
    const data = element.getContext("2d")?.getImageData(0, 0, element.width, element.height).data ?? [];
    let found = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] > 200 && wanted.every((value, channel) => Math.abs(data[at + channel] - value) < 3)) found++;
    }
    return found;
  };
  return page.$eval(canvas, count, colour);
}
