// The replay plays what ran. cli/tests/promises/replay_files.rs names the binary and runs the replay's tests.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AWKWARD_NAME, IN_FIREFOX } from "./page.js";
import { clickAgent, findAgent, folder, picture, read, replay, slide, texts, throng, write } from "./replaying.js";

/** @import { Page } from "playwright-core" */

/**
 * @param {Page} page
 * @param {{ requested: { name: string }[], plan: { action: string }[], keys: { name: string, value: number, urgent: boolean | null }[] }} mind
 */
async function showsMind(page, { requested, plan, keys }) {
  assert.deepEqual(await texts(page, "#facts .goal"), [requested[0]?.name ?? "none"]);
  assert.deepEqual(await texts(page, "#facts .step"), plan.map(({ action }) => action));
  const needs = keys.filter(({ urgent }) => urgent !== null);
  const words = needs.flatMap(({ name, value, urgent }) => [name, `${urgent ? "! " : ""}${value}`]);
  assert.deepEqual(await texts(page, "#needs :is(.name, .value)"), words);
}

/**
 * @param {Page} page
 * @param {number} tab
 * @param {{ active: boolean, met: boolean | null, score: number | null }[]} marks
 */
async function showsMarks(page, tab, marks) {
  await page.locator("#tabs button").nth(tab).click();
  const shown = await page.$$eval("#diagram .node", (nodes) =>
    nodes
      .toSorted((a, b) => Number(a.getAttribute("data-node")) - Number(b.getAttribute("data-node")))
      .map((node) => [node.classList.contains("active"), node.querySelector(".score")?.textContent]),
  );
  const expected = marks.map(({ active, met, score }) => {
    const number = score === null ? "" : Number(score.toFixed(2));
    return [active, `${met === null ? "" : met ? "✓" : "✗"} ${number}`.trim()];
  });
  assert.ok(marks.length > 0);
  assert.deepEqual(shown, expected);
}

/**
 * @param {Page} page
 * @param {string} trajectory
 * @param {number} frameTicks
 * @param {[id: number, frame: number][]} samples
 */
async function matchesTrajectory(page, trajectory, frameTicks, samples) {
  const rows = read(trajectory).split("\n").map((row) => row.split(" ").map(Number));
  for (const [id, frame] of samples) {
    await slide(page, frame);
    await clickAgent(page, id);
    const [x, y] = (await texts(page, "#facts .at"))[0].split(", ").map(Number);
    const row = rows.find((cells) => cells[0] === id && cells[1] === frameTicks * frame) ?? assert.fail();
    assert.ok(Math.hypot(x - row[2], y - row[3]) < 0.08, `${id} is at ${x}, ${y}, not ${row}`);
  }
}

test("it plays, and the slider moves the agents to where the trajectory has them", () =>
  replay("door.toml --trajectory door.txt", async (page) => {
    await slide(page, 0);
    const start = await picture(page);
    await slide(page, 30);
    assert.notEqual(await picture(page), start);
    await slide(page, 0);
    assert.equal(await picture(page), start);
    await page.keyboard.press("Space");
    await page.waitForFunction(() => !document.getElementById("clock")?.textContent?.startsWith("0."));

    await matchesTrajectory(page, "door.txt", 3, [[0, 0], [7, 13], [19, 40], [20, 77]]);
  }));

test("agents enter and leave", () =>
  replay("door.toml", async (page) => {
    await slide(page, 10);
    await findAgent(page, 20);
    assert.deepEqual(await texts(page, "#absent, #count"), ["It enters at 5.1 s.", "20 agents"]);
    await slide(page, 51);
    assert.deepEqual(await texts(page, "#absent:visible, #nodes:visible"), []);
    await page.locator("#time").press("End");
    await findAgent(page, 0);
    assert.match((await texts(page, "#absent"))[0], /^It left after \d+\.\d s\.$/);
  }));

test("the mouse, fingers and keys pan and zoom, and a phone's width holds the page", () =>
  replay(
    "door.toml --seconds 2",
    async (page) => {
      await slide(page, 0);
      const whole = await picture(page, "#ground");
      const pinch = async () => {
        const screen = await page.context().newCDPSession(page);
        for (const [type, apart] of /** @type {const} */ ([["touchStart", 20], ["touchMove", 90]])) {
          const touchPoints = [-apart, apart].map((x) => ({ x: 190 + x, y: 400 }));
          await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
        }
        await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      };
      const map = page.locator("#crowd");
      const moves = {
        drag: () => map.dragTo(map, { targetPosition: { x: 60, y: 300 } }),
        wheel: () => page.mouse.wheel(0, -300),
        plus: () => map.press("+"),
        arrow: () => map.press("ArrowLeft"),
        // Only Chromium can be sent two fingers.
        ...(IN_FIREFOX ? {} : { pinch }),
      };
      for (const [name, move] of Object.entries(moves)) {
        await move();
        assert.ok((await picture(page, "#ground")) !== whole, `${name} moved nothing`);
        await map.press("0");
        assert.ok((await picture(page, "#ground")) === whole, `0 did not undo ${name}`);
      }
      await findAgent(page, 3);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    },
    { width: 375, height: 700 },
  ));

test("every colouring counts everyone, and the layers change the picture", () =>
  replay("town --agents 500 --seconds 6 --lod distance", async (page) => {
    await slide(page, 50);
    const pictures = new Set();
    for (const colouring of ["goal", "action", "speed", "LOD tier"]) {
      await page.selectOption("#colouring", colouring);
      const counts = (await texts(page, "#legend .count")).map(Number);
      assert.equal(counts.reduce((sum, count) => sum + count), 500, colouring);
      pictures.add(await picture(page));
    }
    assert.equal(pictures.size, 4);
    const canvases = { density: "#density", lanes: "#ground", places: "#ground", viewers: "#crowd" };
    for (const [layer, canvas] of Object.entries(canvases)) {
      const before = await picture(page, canvas);
      await page.locator(`#show-${layer}`).click();
      assert.ok((await picture(page, canvas)) !== before, `${layer} changed nothing`);
    }
  }));

for (const choices of ["bt --planner backward", "fsm --planner astar", "utility", "goap"]) {
  const scene = `town --agents 200 --selector ${choices}`;
  test(`a click shows what explain does, with --selector ${choices}`, () =>
    replay(`${scene} --seconds 30`, async (page) => {
      // Most people stroll, so look for the first with each plan.
      const plans = new Set();
      for (let id = 0; plans.size < 4; id++) {
        assert.ok(id < 200, "the crowd has too few different plans to show much");
        const seconds = 1 + ((7 * id) % 30);
        const explained = throng(`explain ${scene} --agent ${id} --at ${seconds} --json`);
        const { mind, selector_marks } = JSON.parse(explained);
        const plan = mind.plan.map((/** @type {{ action: string }} */ step) => step.action).join();
        if (plans.has(plan)) continue;
        plans.add(plan);
        await slide(page, 10 * seconds);
        await clickAgent(page, id);
        await showsMind(page, mind);
        await showsMarks(page, 0, selector_marks);
        await showsMarks(page, 1, mind.marks);
      }
    }));
}

test("an awkward name is plain text wherever it appears", async () => {
  const name = JSON.stringify(AWKWARD_NAME);
  write(
    "mind.toml",
    `format = 1
key = [{ name = "done" }]
goal = [{ name = ${name}, conditions = ["done"] }]
action = [{ name = ${name}, effects = ["done"], seconds = [50, 50] }]
profession = [{ name = ${name}, policy = "only" }]
[policy.only.utility]
option = [{ goal = ${name}, weight = 1 }]`,
  );
  write(
    "awkward.toml",
    `format = 1
name = ${name}
behaviour = "mind.toml"
map = { walkable = "POLYGON ((0 0, 8 0, 8 8, 0 8, 0 0))" }
group = [{ count = 3, profession = ${name} }]`,
  );
  await replay("awkward.toml --selector utility --seconds 2", async (page) => {
    await slide(page, 20);
    await clickAgent(page, 1);
    await page.locator("#tabs button").last().click();
    for (const where of ["h1", "#kind", "#legend .name", "#facts .goal", "#facts .step", "#diagram text"]) {
      assert.ok((await texts(page, where)).join(" ").includes(AWKWARD_NAME), where);
    }
    assert.ok((await page.title()).startsWith(AWKWARD_NAME));
    assert.equal(await page.locator(":not(#settings span) > b").count(), 0);
  });
});

test("a crowd too large to draw is thinned, and the page says how", () =>
  replay("town-walkers --agents 50000 --seconds 0.2 --avoidance none", async (page) => {
    assert.match((await texts(page, "#thinned"))[0], /1 agent in 2/);
    assert.deepEqual(await texts(page, "#count"), ["25,000 of 50,000 agents"]);
  }));

test("a run too long to keep whole loses frames, and those left are true", async () => {
  write(
    "long.toml",
    `format = 1
dt = 0.1
map = { walkable = "POLYGON ((0 0, 30 0, 30 30, 0 30, 0 0))" }
group = [{ count = 2, roam = 30 }]`,
  );
  await replay("long.toml --seconds 2100 --trajectory long.txt", async (page) => {
    assert.match((await texts(page, "#thinned"))[0], /every 0\.2 s/);
    await matchesTrajectory(page, "long.txt", 2, [[0, 77], [1, 9001], [0, 10500]]);
  });
});

test("five thousand agents for a minute are kept whole in under 25 MB", () =>
  replay("town --agents 5000 --seconds 60", async (page) => {
    assert.ok(statSync(join(folder, "replay.html")).size < 25e6);
    await slide(page, 600);
    assert.deepEqual(await texts(page, "#thinned, #clock, #count"), ["60.0 / 60.0 s", "5,000 agents"]);
  }));
