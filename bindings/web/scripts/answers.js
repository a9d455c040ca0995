// Shows the lines of a results file.

import { find, grouped, make, part } from "./parts.js";

/**
 * @typedef {object} Answer
 * @property {"budget"} kind
 * @property {number} budget_ms
 * @property {number} agents
 * @property {number} agents_low
 * @property {number} agents_high
 * @property {boolean} capped
 * @property {number} awake_share
 * @property {string} limiting_layer
 * @property {string[]} warnings
 *
 * @typedef {{ kind: "calibration", workload_ms: number, soak: [seconds: number, ms: number][] }} Soak
 */

/**
 * @param {string} title
 * @param {string} lines
 * @param {string[]} notes
 */
export function showAnswers(title, lines, notes) {
  /** @type {(Answer | Soak)[]} */
  const records = lines.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  const answers = records.filter((record) => record.kind === "budget");
  part("answers").hidden = !records.length;
  part("measured").textContent = title;
  part("budgets").replaceChildren(...answers.map(answerRow));
  const warnings = new Set([...notes, ...answers.flatMap((answer) => answer.warnings)]);
  part("warnings").replaceChildren(...[...warnings].map((warning) => make("li", warning)));
  const soak = records.find((record) => record.kind === "calibration");
  part("heat").hidden = !soak;
  if (soak) showSoak(soak);
}

/** @param {Answer} answer */
function answerRow(answer) {
  const cells = [
    `${answer.budget_ms} ms`,
    `${answer.capped ? "≥ " : ""}${grouped(answer.agents)}`,
    `${grouped(answer.agents_low)}–${grouped(answer.agents_high)}`,
    `${Math.round(100 * answer.awake_share)}%`,
    answer.limiting_layer,
  ];
  return make("tr", ...cells.map((cell) => make("td", cell)));
}

/** @param {Soak} record */
function showSoak({ soak }) {
  const third = Math.ceil(soak.length / 3);
  const [first, last] = [soak.slice(0, third), soak.slice(-third)].map((points) => {
    const times = points.map(([, ms]) => ms).sort((a, b) => a - b);
    return times[times.length >> 1];
  });
  const percent = Math.round(100 * (last / first - 1));
  const change = percent === 0 ? "as long" : `${Math.abs(percent)}% ${percent > 0 ? "longer" : "less time"}`;
  part("slowing").textContent =
    `A fixed piece of work took ${change} at the end of the soak ${percent === 0 ? "as" : "than"} at its start. A rise is throttling.`;
  const [endS, topMs] = [soak[soak.length - 1][0], Math.ceil(1.2 * Math.max(...soak.map(([, ms]) => ms)))];
  const points = soak.map(([seconds, ms]) => `${46 + (290 * seconds) / endS},${110 - (102 * ms) / topMs}`);
  find("curve", SVGElement).setAttribute("points", points.join(" "));
  find("top-ms", SVGElement).textContent = `${topMs} ms`;
  find("end-s", SVGElement).textContent = `${Math.round(endS)} s`;
}
