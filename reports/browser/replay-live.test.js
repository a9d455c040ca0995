// The viewer inside another page. cli/tests/promises/replay_files.rs writes that page, with a stage and frames.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "./page.js";

const file = process.env.THRONG_TEST_LIVE_PAGE ?? assert.fail("THRONG_TEST_LIVE_PAGE names no file");
const browser = await launch();
after(() => browser.close());

test("a live view draws frames, tells of picks and taps, and keeps its colouring over a restart", async () => {
  const { page, errors, requests } = await open(browser, file);
  const view = page.frameLocator("iframe");
  await view.locator("body[data-state=ready]").waitFor();
  const counts = (await view.locator("#legend .count").allTextContents()).map(Number);
  assert.equal(counts.reduce((sum, count) => sum + count), 50);

  await view.locator("#crowd").click({ position: { x: 4, y: 590 } });
  await page.waitForFunction("heard.tap?.every(Number.isFinite)");
  await view.locator("#crowd").press("n");
  await page.waitForFunction("heard.pick === 0");
  await page.evaluate("view.show(Int32Array.from(later.cells))");
  await view.locator("#diagram .node.active").first().waitFor();
  assert.equal(await view.locator("#facts .goal").textContent(), await page.evaluate("later.goal"));

  await view.locator("#colouring").selectOption("speed");
  await view.locator("#legend").getByText("standing").waitFor();
  await page.waitForTimeout(200);
  await page.evaluate("start()");
  await page.waitForFunction("heard.pick === undefined && document.querySelectorAll('iframe').length === 1");
  assert.equal(await view.locator("#colouring").inputValue(), "speed");
  assert.deepEqual({ errors, requests }, { errors: [], requests: [] });
});
