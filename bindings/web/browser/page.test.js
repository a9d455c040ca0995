// The web page at a phone's width. `bindings/check page` builds it and runs these.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { AWKWARD_NAME, launch, open } from "../../../reports/browser/page.js";

const { THRONG_TEST_PAGE, THRONG_TEST_COMMAND, THRONG_TEST_PICTURES } = process.env;
const browser = await launch();
const scratch = mkdtempSync(join(tmpdir(), "throng-page-"));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

const ROOM = `format = 1
seconds = 10
map.file = "maps/방.wkt"

[[group]]
count = 12
roam = 10
`;
const PLAN = "POLYGON ((0 0, 12 0, 12 9, 0 9, 0 0))";

/** Also checks that the page made no error and no request, and never scrolls sideways. */
function onAPhone(name, steps) {
  test(name, async () => {
    const { page, errors, requests } = await open(browser, THRONG_TEST_PAGE, { width: 360, height: 740 });
    await page.waitForSelector("body[data-state=ready]");
    await steps(page);
    if (THRONG_TEST_PICTURES) await page.screenshot({ path: join(THRONG_TEST_PICTURES, `${name}.png`), fullPage: true });
    assert.ok(await page.locator("html").first().evaluate((root) => root.scrollWidth <= root.clientWidth));
    assert.deepEqual([errors, requests.filter((url) => !url.startsWith("blob:"))], [[], []]);
    await page.close();
  });
}

const give = (page, files) =>
  page.setInputFiles("#files", Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })));
const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  const path = join(scratch, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

function setHidden(page, hidden) {
  return page.locator("html").evaluate(({ ownerDocument: document }, value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

test("the page is under 6 MB", () => assert.ok(statSync(THRONG_TEST_PAGE).size < 6e6));

onAPhone("the golden hashes hold", async (page) => {
  const lines = readFileSync(new URL("../../../benches/tests/samples/golden-hashes.txt", import.meta.url), "utf8").trim().split("\n");
  assert.ok(lines.length >= 8);
  for (const line of lines) {
    const [scenario, selector, planner, navigation, avoidance, lod, hash] = line.split(" ");
    const options = { agents: 200, selector, planner, navigation, avoidance, lod };
    const found = await page.evaluate(async (crowd) => {
      await globalThis.throng.ask("open", { ...crowd, files: new Map() });
      await globalThis.throng.ask("tick", 450);
      return globalThis.throng.ask("hash");
    }, { scenario, options });
    assert.equal(found, hash, line);
  }
});

onAPhone("a measurement survives the background and goes through throng report", async (page) => {
  await give(page, { "room.toml": ROOM, "방.wkt": PLAN });
  await sees(page, "#summary", "room.toml");
  await page.fill("#device", AWKWARD_NAME);
  await page.selectOption("#effort", "quick");
  await page.selectOption("#soak", "10");
  await page.click("#start");
  await sees(page, "#stage", "Step 1 of 4");
  await setHidden(page, true);
  await sees(page, "#stage", "Waiting to be in front");
  assert.equal(await page.locator("#budgets tr").count(), 0);
  await setHidden(page, false);
  await sees(page, "#heat", "A fixed piece of work");
  await sees(page, "#warnings", "discarded");
  await sees(page, "#measured", AWKWARD_NAME);

  const results = await downloaded(page, "#download");
  const records = readFileSync(results, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(records.map((record) => [record.budget_ms, record.machine.os]), [1, 2, 4, undefined].map((ms) => [ms, "browser"]));
  assert.ok(records.slice(0, 3).every(({ agents, basis }) => agents > 0 && basis === "measured"));
  execFileSync(THRONG_TEST_COMMAND, ["report", results, "--out", join(scratch, "report")]);
  assert.match(readFileSync(join(scratch, "report", "summary.md"), "utf8"), /in a browser/);
});

onAPhone("a measurement can be stopped", async (page) => {
  await page.click("#start");
  await sees(page, "#stage", "1 ms");
  assert.ok(await page.isDisabled("#play-tab"));
  await page.click("#start");
  await sees(page, "#start", "Measure");
  assert.ok(await page.isHidden("#answers"));
});

onAPhone("a bad file gives its line in both tabs, and can be mended", async (page) => {
  await give(page, { "room.toml": ROOM.replace("count", "cuont") });
  await sees(page, "#summary", "room.toml");
  await page.click("#start");
  await sees(page, "#measure-error", /^room\.toml:6: .*cuont/);
  await page.click("#play-tab");
  await sees(page, "#play-error", /^room\.toml:6: .*cuont/);
  await give(page, { "room.toml": ROOM });
  await sees(page, "#play-error", /^room\.toml:3: .*no such file among those given/);
  await give(page, { "방.wkt": PLAN });
  await sees(page, "#clock", /^12 agents/);
  assert.ok(await page.isHidden("#play-error"));
});

onAPhone("play follows its controls", async (page) => {
  const view = page.frameLocator("#view iframe >> nth=-1");
  await page.click("#play-tab");
  await page.selectOption("#scenario", "orchard");
  await sees(page, "#tick", "ms a tick");
  await page.fill("#agents", "150");
  await page.press("#agents", "Enter");
  await sees(page, "#clock", /^150 agents/);
  await page.click("#choices summary");
  await page.selectOption("#axis-lod", "distance");
  await page.selectOption("#axis-selector", "fsm");
  await sees(page, "#clock", /at [1-9]/);
  await page.click("#pause");
  await sees(page, "#clock", "state hash");

  // The snapshot is the crowd on show.
  const shown = (await page.textContent("#clock")).split(" ").at(-1);
  const snapshot = await downloaded(page, "#save");
  await page.setInputFiles("#files", snapshot);
  await page.locator("#agents:disabled").waitFor();
  await sees(page, "#clock", shown);

  // Taps land on the ground until one finds somebody.
  await view.locator("body[data-state=ready]").waitFor();
  for (let tap = 0; await view.locator("#inspector").isHidden(); tap++) {
    assert.ok(tap < 40, "no tap found an agent");
    await view.locator("#crowd").click({ position: { x: 60 + 6 * tap, y: 260 + (tap % 5) * 15 } });
  }
  await view.locator("#needs").getByText("hunger").waitFor();
});

onAPhone("an edit takes effect, or shows its line", async (page) => {
  await page.selectOption("#scenario", "orchard");
  await page.click("#play-tab");
  await sees(page, "#clock", "agents at");
  await page.click("#editor summary");
  const text = await page.inputValue("#text");
  await page.fill("#text", text.replaceAll("wander", "dawdle"));
  await page.click("#apply");
  const view = page.frameLocator("#view iframe >> nth=-1");
  await view.locator("#legend").getByText("dawdle").waitFor();

  const line = text.split("\n").findIndex((it) => it.includes("depletes")) + 1;
  await page.fill("#text", text.replace("depletes", "deplets"));
  await page.click("#apply");
  await sees(page, "#edit-error", `behaviours/orchard.toml:${line}: `);
  const selected = await page.locator("#text").evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd));
  assert.match(selected, /^deplets = \d+$/);
  assert.equal(await page.getAttribute("#play", "data-state"), "playing");
});
