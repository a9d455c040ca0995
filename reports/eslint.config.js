import js from "@eslint/js";
import globals from "globals";

// Users' names reach these scripts, so nothing may turn a string into markup or code.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Use textContent or DOM nodes, so that a name stays text.",
}));

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-properties": ["error", ...markup],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["browser/*.js"], languageOptions: { globals: globals.node } },
  // It inserts diagrams that this crate drew, with every name in them escaped.
  { files: ["src/replay/scripts/nodes.js"], rules: { "no-restricted-properties": "off" } },
];
