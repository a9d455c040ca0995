// Finding one's way about a replay: links, the keyboard, who is stuck, who has left, and a small screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, drawn, findAgent, goTo, pixelsOf, replay, slide, texts, throng, write } from "./replaying.js";

test("the address follows the agent, the time and the colouring, and a reload keeps them", () =>
  replay("door.toml", async (page) => {
    await slide(page, 23);
    await findAgent(page, 7);
    await page.selectOption("#colouring", "LOD tier");
    await page.waitForFunction(() => location.hash === "#agent=7&at=2.3&colour=LOD+tier");
    await page.reload();
    await page.waitForSelector("body[data-state=ready]");
    assert.deepEqual(await texts(page, "#agent:visible, #link-notice:visible"), ["Agent 7"]);
    assert.deepEqual([await page.inputValue("#time"), await page.inputValue("#colouring")], ["23", "LOD tier"]);
    await page.keyboard.press("Escape");
    await page.waitForFunction(() => !location.hash.includes("agent"));
  }));

test("a bad link says what is wrong with it, and the rest of it is followed", () =>
  replay("door.toml --seconds 4", async (page) => {
    const faults = {
      "agent=99&at=1": /“agent=99”\. This replay holds the ids up to 19\./,
      "agent=seven": /“agent=seven”/,
      "at=500": /runs from 0\.0 s to 4\.0 s/,
      "at=soon": /“at=soon”/,
      "colour=mood": /It colours by .*speed/,
      "storey=2": /one storey/,
      "agnet=3": /can give agent, at/,
      "at=2&constructor=1": /“constructor=1”/,
    };
    for (const [hash, words] of Object.entries(faults)) {
      await goTo(page, hash);
      assert.match((await texts(page, "#bad-link:visible")).join(), words);
    }
    assert.equal(await page.inputValue("#time"), "20");
    await goTo(page, "agent=3");
    assert.deepEqual(await texts(page, "#agent:visible, #bad-link:visible"), ["Agent 3"]);
  }));

test("those whom the run calls stuck are counted, ringed, and one click away", async () => {
  write(
    "crawl.toml",
    `format = 1
seconds = 90
map = { walkable = "POLYGON ((0 0, 30 0, 30 9, 0 9, 0 0))" }
group = [
  { positions = [[2, 2]], target = [28, 2] },
  { positions = [[2, 7]], target = [28, 7], speed = 0.01, enters_at = 10 },
]`,
  );
  assert.deepEqual(JSON.parse(throng("run crawl.toml --json")).stuck_agents, [1]);
  await replay("crawl.toml", async (page) => {
    await slide(page, 50);
    assert.deepEqual(await texts(page, "#stuck-count:visible"), ["1 agent got stuck"]);
    assert.equal(await pixelsOf(page, "#crowd", "#d1002c"), 0);
    await page.locator("#next-stuck").click();
    assert.match((await texts(page, "#agent, #facts .stuck")).join(), /^Agent 1,from 1\d\.\d s to (8\d|90)\.\d s$/);
    await page.keyboard.press("Escape");
    assert.ok((await pixelsOf(page, "#crowd", "#d1002c")) > 20);
  });
  await replay("door.toml --seconds 1", async (page) => assert.deepEqual(await texts(page, "#stuck:visible"), []));
});

test("an agent that has left keeps its history", () =>
  replay("door.toml", async (page) => {
    await page.locator("#time").press("End");
    await findAgent(page, 0);
    assert.deepEqual(await texts(page, "#when:visible"), ["When it left"]);
    assert.ok((await texts(page, "#decisions .name:visible")).includes("under way"));
    assert.ok(Number((await texts(page, "#facts .at"))[0].split(",")[0]) > 11.5, "it left by the exit");
    await page.locator("#decisions button").last().click();
    assert.deepEqual(await texts(page, "#when:visible, #absent:visible"), ["Now"]);
  }));

test("the map shows its focus, and keys pick agents", () =>
  replay("door.toml --seconds 2", async (page) => {
    await slide(page, 0);
    await page.locator("#find button").focus();
    await page.keyboard.press("Tab");
    const ring = await page.$eval("#crowd:focus", (map) => getComputedStyle(map).outlineStyle);
    assert.equal(ring, "solid");
    for (const [key, id] of /** @type {const} */ ([["n", 0], ["n", 1], ["p", 0], ["p", 19]])) {
      await page.keyboard.press(key);
      assert.deepEqual(await texts(page, "#agent:visible"), [`Agent ${id}`], key);
    }
    await findAgent(page, 11);
    await page.keyboard.press("Escape");
    await drawn(page);
    await page.keyboard.press("Enter");
    assert.deepEqual(await texts(page, "#agent:visible"), ["Agent 11"]);
  }));

test("on a phone with an agent open, the legend keeps several rows, folded or not", () =>
  replay(
    "town --agents 300 --seconds 3",
    async (page) => {
      await slide(page, 20);
      await findAgent(page, 3);
      for (const state of ["folded", "open"]) {
        const reachable = await page.$$eval("#legend button", (buttons) =>
          buttons.filter((button) => {
            const { left, top, bottom } = button.getBoundingClientRect();
            return [top + 1, bottom - 1].every((y) => button.contains(document.elementFromPoint(left + 9, y)));
          }).length,
        );
        assert.ok(reachable >= 3, `${reachable} rows show while it is ${state}`);
        await page.locator("#fold").click();
      }
    },
    PHONE,
  ));

test("for print the map is drawn again at the paper's width, without the controls", () =>
  replay("town --agents 300 --seconds 3", async (page) => {
    await slide(page, 20);
    await findAgent(page, 3);
    const size = () => page.$eval("#crowd", (/** @type {HTMLCanvasElement} */ map) => [map.width, map.clientWidth]);
    const onScreen = await size();
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.deepEqual(await size(), [680, 680]);
    assert.equal(await page.locator("input:visible, .icon:visible").count(), 0);
    assert.equal(await page.locator("#clock:visible, #legend:visible, #diagram svg:visible").count(), 3);
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    assert.deepEqual(await size(), onScreen);
  }));
