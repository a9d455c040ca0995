// Opens a page from disk in a headless browser, and watches for what a self-contained page never does.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** Whether THRONG_TEST_BROWSER asks for Firefox in place of Chromium. */
export const IN_FIREFOX = process.env.THRONG_TEST_BROWSER === "firefox";

/** A name that would break out of a script, markup or a spreadsheet cell if it were not kept as text. */
export const AWKWARD_NAME = '</script><b>"한글" & =1+1';

/**
 * The program that a variable names, or the first of these on the PATH.
 * @param {string} variable
 * @param {string[]} names
 */
function findBrowser(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const found = process.env[variable] ?? onPath;
  if (!found) throw new Error(`No ${names[0]} on the PATH: install it, or set ${variable}.`);
  return found;
}

/** @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  if (IN_FIREFOX) {
    // An ordinary Firefox, over WebDriver BiDi. Playwright 1.66 sends it a command that version 153 lacks.
    const executablePath = findBrowser("THRONG_TEST_FIREFOX", ["firefox", "firefox-esr"]);
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const executablePath = findBrowser("THRONG_TEST_CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"];
  return chromium.launch({ executablePath, args });
}

/**
 * `errors` and `requests` keep filling while the page is open. A request is noted and never sent.
 * @param {import("playwright-core").Browser} browser
 * @param {string} file
 * @param {{width: number, height: number}} [viewport]
 * @returns {Promise<{page: import("playwright-core").Page, errors: string[], requests: string[]}>}
 */
export async function open(browser, file, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(120_000);
  const address = pathToFileURL(file).href;
  /** @type {string[]} */
  const errors = [];
  /** @type {string[]} */
  const requests = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  await page.route(
    (url) => url.href !== address,
    (route) => {
      requests.push(route.request().url());
      return route.abort();
    },
  );
  await page.goto(address);
  return { page, errors, requests };
}

/**
 * Every SVG label on the page that leaves its drawing or overlaps another, as the browser lays them out.
 * @param {import("playwright-core").Page} page
 * @returns {Promise<string[]>}
 */
export function labelFaults(page) {
  return page.evaluate(() => {
    const slack = 1;
    const faults = [];
    // Firefox pads the client rectangle of text, and counts a fallback font's leading as part of the line.
    const boxOf = (/** @type {SVGTextElement} */ text) => {
      const { x, y, width, height } = text.getBBox();
      const line = Math.min(height, 1.2 * parseFloat(getComputedStyle(text).fontSize));
      const { a: scale, e: left, f: top } = text.getScreenCTM() ?? new DOMMatrix();
      return new DOMRect(left + scale * x, top + scale * (y + (height - line) / 2), scale * width, scale * line);
    };
    for (const svg of document.querySelectorAll("svg")) {
      const edge = svg.getBoundingClientRect();
      const labels = [...svg.querySelectorAll("text")]
        .map((text) => ({ text: text.textContent?.trim(), box: boxOf(text) }))
        .filter((label) => label.text);
      for (const [index, { text, box }] of labels.entries()) {
        const outside = [edge.left - box.left, box.right - edge.right, edge.top - box.top, box.bottom - edge.bottom];
        if (Math.max(...outside) > slack) faults.push(`"${text}" is cut off in ${svg.ariaLabel}`);
        for (const other of labels.slice(0, index)) {
          const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
          const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
          if (Math.min(across, down) > slack) faults.push(`"${text}" overlaps "${other.text}" in ${svg.ariaLabel}`);
        }
      }
    }
    return faults;
  });
}
