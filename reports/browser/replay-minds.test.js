// The inspector and the diagrams never mislead, and hide nothing.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { labelFaults, open } from "./page.js";
import { browser, drawn, findAgent, folder, read, replay, slide, texts, throng, write } from "./replaying.js";

/** @import { Page } from "playwright-core" */

/** Two goals in turn. The upper planner needs `fetch` before `cook`, and the machine nests them. */
write(
  "cook.toml",
  `format = 1
key = [{ name = "fetched" }, { name = "cooked" }, { name = "hidden" }, { name = "alarm", scope = "world" }]
goal = [
  { name = "fetch", conditions = ["fetched"] },
  { name = "cook", conditions = ["cooked"] },
  { name = "hide", conditions = ["hidden"] },
]
action = [
  { name = "carry", effects = ["fetched"], seconds = [3, 3] },
  { name = "stir", effects = ["cooked"], seconds = [50, 50] },
  { name = "duck", effects = ["hidden"], seconds = [50, 50] },
]
profession = [{ name = "cook", policy = "only" }]
[policy.only.goap]
aim = [{ want = "hidden", while = "alarm" }, { want = "cooked" }]
step = [
  { goal = "fetch", sets = { fetched = true } },
  { goal = "cook", requires = "fetched", sets = { cooked = true } },
  { goal = "hide", sets = { hidden = true } },
]
[policy.only.fsm]
any = [{ to = "hide", when = "alarm" }]
state = [
  { name = "fetch", goal = "fetch", transitions = [{ to = "cook", when = "fetched" }] },
  { name = "cook", goal = "cook" },
  { name = "hide", goal = "hide" },
]`,
);
write(
  "kitchen.toml",
  `format = 1
seconds = 9
behaviour = "cook.toml"
map = { walkable = "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))" }
group = [{ count = 60, profession = "cook" }]
event = [{ at = 6, set = { alarm = true } }]
budgets = { plan_expansions = 1 }`,
);

/**
 * Whether an element lies wholly in the part of the diagram that is on show.
 * @param {Page} page
 * @param {string} selector The last that matches is meant.
 */
async function inDiagramView(page, selector) {
  await drawn(page);
  return page.locator(selector).last().evaluate((element) => {
    const [box, view] = [element, element.closest("#diagram") ?? element].map((it) => it.getBoundingClientRect());
    return box.left >= view.left && box.right <= view.right && box.top >= view.top && box.bottom <= view.bottom;
  });
}

test("the active state stays in view, and a machine zooms out to the whole and in again", () =>
  replay(
    "skirmish --agents 200 --selector fsm --seconds 30",
    async (page) => {
      const states = new Set();
      for (let id = 0; id < 12; id++) {
        await slide(page, 25 * id + 20);
        await findAgent(page, id);
        if (!(await page.locator("#diagram").isVisible())) continue;
        assert.ok(await inDiagramView(page, ".node.active"), `agent ${id}`);
        states.add(await page.locator(".node.active").last().getAttribute("data-node"));
      }
      assert.ok(states.size >= 3);
      assert.ok(!(await inDiagramView(page, "#diagram svg")));
      await page.locator("#diagram-fit").click();
      assert.ok(await inDiagramView(page, "#diagram svg"));
      for (let times = 0; times < 4; times++) await page.locator("#diagram-in").click();
      assert.ok(!(await inDiagramView(page, "#diagram svg")) && (await inDiagramView(page, ".node.active")));
    },
    { width: 1280, height: 720 },
  ));

test("a machine marks the transition that led to its state, and those being tested", () =>
  replay("kitchen.toml --selector fsm", async (page) => {
    await findAgent(page, 0);
    const expected = { 10: [[], ["alarm", "fetched"]], 58: [["fetched"], ["alarm"]], 90: [["alarm"], ["alarm"]] };
    for (const [frame, marks] of Object.entries(expected)) {
      await slide(page, Number(frame));
      assert.deepEqual([await texts(page, ".edge.taken text"), await texts(page, ".edge.open text")], marks, frame);
    }
  }));

test("the goal planner's bold path is unbroken, and its numbers are called costs", () =>
  replay("kitchen.toml --selector goap", async (page) => {
    await slide(page, 10);
    await findAgent(page, 0);
    const path = await texts(page, ".node.active text[font-weight]");
    assert.deepEqual(path.sort(), ["cook", "fetch", "most urgent aim", "want cooked"]);
    assert.equal(await page.locator(".edge.active").count(), 3);
    assert.deepEqual(await texts(page, "#score-key"), ["numbers are costs"]);
  }));

test("keys say when they were read, and a plan stands only under its own goal", () =>
  replay("kitchen.toml --selector fsm", async (page) => {
    await findAgent(page, 0);
    await slide(page, 17);
    assert.deepEqual(await texts(page, "#keys-as-of:visible"), ["as at 1.0 s"]);
    const steps = { fetch: "carry", cook: "stir", hide: "duck" };
    let waits = 0;
    await findAgent(page, 59);
    for (let frame = 58; frame <= 90; frame++) {
      await slide(page, frame);
      const [goal, ...plan] = await texts(page, "#facts .goal, #facts .step");
      assert.ok(plan.every((step) => step === steps[/** @type {keyof steps} */ (goal)]), `${plan} under ${goal}`);
      waits += Number((await texts(page, "#facts .plan"))[0].startsWith("none yet; the last was for"));
    }
    assert.ok(waits > 0, "no frame fell between the new goal and its plan");
    assert.deepEqual(await texts(page, "#facts .step"), ["duck"]);
  }));

test("in the built-in diagrams nothing covers a label, and machines are compact", async () => {
  for (const scenario of ["town", "skirmish", "workshop"]) throng(`graph ${scenario} --out graphs`);
  const files = readdirSync(join(folder, "graphs")).filter((name) => name.endsWith(".svg"));
  write("graphs.html", `<!doctype html><meta charset="utf-8">${files.map((name) => read(join("graphs", name))).join("")}`);
  const { page } = await open(browser, join(folder, "graphs.html"));
  assert.deepEqual(await labelFaults(page), []);
  const faults = await page.$$eval(".edge text", (labels) =>
    labels.flatMap((label) => {
      const { x, y, width, height } = /** @type {SVGTextElement} */ (label).getBBox();
      const svg = /** @type {SVGSVGElement} */ (label.closest("svg"));
      const points = Array.from({ length: width * 3 }, (_, at) => new DOMPoint(x + at / 3, y + (height * (1 + (at % 3))) / 4));
      const crossed = [...svg.querySelectorAll("path")].some(
        (path) => path.parentNode !== label.parentNode && points.some((point) => path.isPointInStroke(point)),
      );
      const later = [...svg.querySelectorAll("rect")].filter((rect) => label.compareDocumentPosition(rect) & Node.DOCUMENT_POSITION_FOLLOWING);
      const covered = later.some((rect) => points.some((point) => rect.isPointInFill(point)));
      return crossed || covered ? [`${label.textContent} in ${svg.ariaLabel}`] : [];
    }),
  );
  assert.deepEqual(faults, []);
  const areas = await page.$$eval("svg:has(.transition)", (all) => all.map((svg) => svg.clientWidth * svg.clientHeight));
  assert.ok(areas.length >= 3 && Math.max(...areas) < 600 * 600, `${areas}`);
  await page.close();
});
