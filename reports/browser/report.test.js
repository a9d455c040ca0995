// The report as a reader meets it. tests/promises/report_in_a_browser.rs writes the reports and runs this.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { AWKWARD_NAME, IN_FIREFOX, labelFaults, launch, open } from "./page.js";

const reports = process.env.THRONG_TEST_REPORTS ?? assert.fail("THRONG_TEST_REPORTS names no folder");
const browser = await launch();
after(() => browser.close());

/** @param {string} name */
const openReport = (name) => open(browser, join(reports, name, "report.html"));

/** @param {import("playwright-core").Page} page */
const overhang = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

/** @param {import("playwright-core").Page} page */
async function asPrinted(page) {
  await page.setViewportSize({ width: 688, height: 1000 }); // A4 within its margins
  if (!IN_FIREFOX) return page.emulateMedia({ media: "print" });
  // Firefox cannot be told to, so the rules for print are turned on one by one.
  return page.evaluate(() => {
    for (const rule of [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules])) {
      if (!(rule instanceof CSSMediaRule)) continue;
      rule.media.mediaText = rule.media.mediaText.replace("screen", "not all").replace("print", "all");
    }
  });
}

for (const name of readdirSync(reports)) {
  test(`the ${name} report is self-contained and legible on a desk, on a phone and in print`, async () => {
    const { page, errors, requests } = await openReport(name);
    assert.ok((await page.locator("svg text").count()) > 0);
    assert.deepEqual(await labelFaults(page), []);
    assert.ok((await overhang(page)) <= 0, "the page scrolls sideways on a desk");

    await page.setViewportSize({ width: 375, height: 700 });
    assert.deepEqual(await labelFaults(page), []);
    assert.ok((await overhang(page)) <= 0, "the page scrolls sideways on a phone");
    const heights = await page.$$eval("svg text", (all) => all.map((text) => text.getBoundingClientRect().height));
    assert.ok(Math.min(...heights) >= 9, "a label is too small for a phone");

    await asPrinted(page);
    assert.ok((await overhang(page)) <= 0, "print cuts the page off");

    assert.deepEqual({ errors, requests }, { errors: [], requests: [] });
    await page.close();
  });
}

test("an awkward name is plain text in the page and in every saved plot", async () => {
  const { page } = await openReport("awkward");
  assert.ok((await page.locator("h1").innerText()).includes(AWKWARD_NAME));
  assert.ok((await page.locator("svg text").allTextContents()).some((text) => text.includes(AWKWARD_NAME)));
  assert.equal(await page.locator("b").count(), 0);
  assert.equal(await page.locator("script").count(), 1);

  const folder = join(reports, "awkward", "plots");
  const plots = readdirSync(folder).map((file) => readFileSync(join(folder, file), "utf8"));
  assert.equal(plots.length, await page.locator("svg").count());
  const strays = await page.evaluate(
    (all) => all.filter((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("parsererror, b")),
    plots,
  );
  assert.deepEqual(strays, []);
  await page.close();
});

test("the table sorts by number both ways, keeps failures last, and filters", async () => {
  const { page, errors } = await openReport("everything");
  const head = page.locator("#table th", { hasText: "p99 tick" });
  const column = await head.evaluate((cell) => /** @type {HTMLTableCellElement} */ (cell).cellIndex + 1);
  const shown = () => page.$$eval(`#table td:nth-child(${column})`, (cells) => cells.map((cell) => cell.firstChild?.textContent));
  for (const direction of [1, -1]) {
    await head.locator("button").click();
    const cells = await shown();
    const times = cells.filter((text) => text !== "–").map((text) => Number(text?.replace(",", "")));
    assert.deepEqual(times, times.toSorted((a, b) => direction * (a - b)));
    assert.equal(cells.at(-1), "–");
  }
  await page.locator("#table input").fill("navmesh timed");
  assert.equal(await page.locator("#table tbody tr:visible").count(), 1);
  assert.deepEqual(errors, []);
  await page.close();
});

test("the filter finds default choices, and a crowd however it is written", async () => {
  const { page } = await openReport("hundreds");
  const found = { bt: 162, lanes: 216, "LOD off": 324, "avoidance off": 216, 10000: 216, "1,000": 216, "bt lod off 1000": 27, navm: 216, "": 648 };
  for (const [query, rows] of Object.entries(found)) {
    await page.locator("#table input").fill(query);
    assert.equal(await page.locator("#table tbody tr:not([hidden])").count(), rows, query);
  }
  await page.close();
});

test("on a phone a row keeps its name beside its figures, and on a wide screen no table scrolls", async () => {
  const { page } = await openReport("everything");
  await page.setViewportSize({ width: 390, height: 800 });
  const hidden = await page.$$eval(".scroll", (tables) =>
    tables.flatMap((table) => {
      table.scrollLeft = table.scrollWidth;
      const name = table.querySelector("td")?.getBoundingClientRect();
      const edge = table.getBoundingClientRect();
      const stays = name && name.left >= edge.left - 1 && name.width < edge.width / 2;
      return stays || table.scrollLeft === 0 ? [] : [table.ariaLabel];
    }),
  );
  assert.deepEqual(hidden, []);

  await page.setViewportSize({ width: 1920, height: 1080 });
  const scrolling = await page.$$eval(".scroll", (tables) =>
    tables.filter((table) => table.scrollWidth > table.clientWidth).map((table) => table.ariaLabel),
  );
  assert.deepEqual(scrolling, []);
  assert.ok((await overhang(page)) <= 0);
  await page.close();
});

test("in print no word of a table is broken, and its heads are plain text that every page can repeat", async () => {
  const { page } = await openReport("everything");
  await asPrinted(page);
  const broken = await page.$$eval("td, th, td small, th small", (cells) =>
    cells
      .flatMap((cell) => [...cell.childNodes])
      .filter((node) => node instanceof Text)
      .flatMap((node) =>
        [...node.data.matchAll(/\w+/g)].flatMap(({ 0: word, index }) => {
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + word.length);
          return range.getClientRects().length > 1 ? [word] : [];
        }),
      ),
  );
  assert.deepEqual(broken, []);
  assert.ok((await page.locator("#table th").first().innerText()).includes("Stack"));
  assert.equal(await page.locator("th button:visible").count(), 0);
  await page.close();
});

test("these checks notice a request, an error and bad labels", async (context) => {
  // Firefox tells of no request for a file, so the picture is on a server.
  const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  context.after(() => server.close());
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const file = join(reports, "one", "faulty.html");
  const labels = '<text x="5" y="20">first</text><text x="9" y="22">second</text><text x="90" y="50">third</text>';
  writeFileSync(file, `<img src="http://127.0.0.1:${port}/absent.png"><svg width="100" height="60">${labels}</svg><script>absent()</script>`);
  const { page, errors, requests } = await open(browser, file);
  assert.equal((await labelFaults(page)).length, 2);
  assert.equal(requests.length, 1);
  assert.ok(errors.some((error) => error.includes("absent is not defined")));
  await page.close();
});
