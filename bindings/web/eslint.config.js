export { default } from "../../reports/eslint.config.js";
