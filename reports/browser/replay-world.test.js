// What the map shows beside the crowd: storeys, links, a world that changes, and traffic.

import assert from "node:assert/strict";
import { test } from "node:test";
import { drawn, findAgent, goTo, picture, pixelsOf, replay, slide, texts, write } from "./replaying.js";

/** @import { Page } from "playwright-core" */

const COLOURS = { link: "#e9e2f8", obstacle: "#f6d9c2", queue: "#f5eddf", player: "#f0e442" };

/** @param {Page} page */
const storeyShown = async (page) => (await texts(page, '#storeys [aria-pressed="true"] .name')).join();

/** @param {Page} page */
const inLegend = async (page) => (await texts(page, "#legend .count")).reduce((sum, count) => sum + Number(count), 0);

test("the picker shows one storey with its people and links, and Follow takes an agent upstairs", () => {
  const floor = 'walkable = "POLYGON ((0 0, 20 0, 20 12, 0 12, 0 0))"';
  write(
    "lift.toml",
    `format = 1
seconds = 30
floor = [{ ${floor} }, { ${floor}, level = 1, height = 4 }, { ${floor}, level = 2, height = 8 }]
link = [{ kind = "lift", from = [10, 6, 0], to = [10, 6, 8], seconds = 4 }]
group = [
  { positions = [[5, 6, 0]], target = [16, 6, 8] },
  { positions = [[2, 2, 0], [3, 2, 0]] },
  { positions = [[2, 9, 4]] },
]`,
  );
  return replay("lift.toml", async (page) => {
    await slide(page, 0);
    assert.deepEqual(await texts(page, "#storeys :is(.height, .count)"), ["8 m", "0", "4 m", "1", "0 m", "3", "", "4"]);
    const seen = async () => [await storeyShown(page), await inLegend(page), (await pixelsOf(page, "#ground", COLOURS.link)) > 0];
    assert.deepEqual(await seen(), ["1", 3, true]);
    await page.locator("#crowd").press("PageUp");
    assert.deepEqual(await seen(), ["2", 1, false]);
    await page.waitForFunction(() => location.hash.includes("storey=2"));
    await goTo(page, "storey=all");
    assert.deepEqual(await seen(), ["All", 4, true]);

    await goTo(page, "agent=0&at=1&storey=2");
    assert.equal(await storeyShown(page), "2");
    await findAgent(page, 0);
    assert.deepEqual([await storeyShown(page), ...(await texts(page, "#facts .height"))], ["1", "0.0 m, storey 1"]);
    await slide(page, 300);
    assert.deepEqual([await storeyShown(page), ...(await texts(page, "#facts .height"))], ["3", "8.0 m, storey 3"]);
    await page.locator("#storeys button", { hasText: "0 m" }).click();
    assert.deepEqual([await storeyShown(page), await page.isChecked("#follow")], ["1", false]);
  });
});

test("groups go by their names, and obstacles, queue lines, parties and the player are drawn", () => {
  write(
    "fair.toml",
    `format = 1
seconds = 6
behaviour = "town"
map = { walkable = "POLYGON ((0 0, 30 0, 30 20, 0 20, 0 0))" }
group = [
  { name = "family", count = 3, party = [3, 3], roam = 8 },
  { name = "hero", path = [[2, 18], [28, 18]], speed = 1.5 },
  { positions = [[1, 1]] },
]
[[event]]
at = 2
add_obstacle = { name = "stall", area = "POLYGON ((20 4, 24 4, 24 8, 20 8, 20 4))" }
add_place = { name = "stall", kind = "shop", slots = [[22, 3]], line = [[20, 2], [10, 2]] }
[[event]]
at = 4
remove_obstacle = "stall"
remove_place = "stall"`,
  );
  return replay("fair.toml", async (page) => {
    for (const [frame, stands] of /** @type {const} */ ([[10, false], [30, true], [50, false]])) {
      await slide(page, frame);
      for (const colour of [COLOURS.obstacle, COLOURS.queue]) {
        assert.equal((await pixelsOf(page, "#ground", colour)) > 500, stands, `${colour} in frame ${frame}`);
      }
    }
    await page.selectOption("#colouring", "profession");
    assert.deepEqual(await texts(page, "#legend .name"), ["family", "hero", "group 2"]);
    assert.ok((await pixelsOf(page, "#crowd", COLOURS.player)) > 20);
    const joined = await picture(page);
    await page.locator("#show-parties").click();
    assert.ok((await picture(page)) !== joined);
    await findAgent(page, 2);
    assert.deepEqual(await texts(page, "#kind, #facts .party"), ["family", "with agent 0"]);
  });
});

test("litter in the mall is drawn, and counted by its kind", () =>
  replay("mall --agents 300 --seconds 150", async (page) => {
    await goTo(page, "at=0&storey=all");
    assert.deepEqual(await texts(page, "#items li"), []);
    await goTo(page, "at=150&storey=all");
    const [kind, count] = await texts(page, "#items span");
    assert.ok(kind === "litter" && Number(count) > 0, `${count} of ${kind}`);
  }));

test("vehicles drive on their roads and lights change, and a town without them has no roads", async () => {
  let roads = 0;
  await replay("city --agents 200 --vehicles 40 --seconds 40", async (page) => {
    await slide(page, 0);
    roads = await pixelsOf(page, "#ground", "#b9bfc9");
    await page.locator("#zoom-in").click();
    assert.deepEqual(await texts(page, "#vehicle-count:visible"), ["40"]);
    assert.ok((await pixelsOf(page, "#ground", "#b9bfc9")) > 5000);
    const reds = new Set();
    for (const frame of [0, 130, 260, 390]) {
      await slide(page, frame);
      assert.ok((await pixelsOf(page, "#crowd", "#3d4759")) > 100);
      reds.add(await pixelsOf(page, "#crowd", "#e8202a"));
    }
    assert.ok(reds.size > 1);
  });
  await replay("city --agents 200 --vehicles 0 --seconds 1", async (page) => {
    await drawn(page);
    assert.ok(!(await page.isVisible("#vehicles")));
    // The smoothed edges of walls have some of the colour of roads.
    assert.ok((await pixelsOf(page, "#ground", "#b9bfc9")) < roads / 10);
  });
});
