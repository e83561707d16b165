// For the folder that .ci/steps/report.sh lays out, where script/ holds the report's script and the server's.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["*.js"], languageOptions: { globals: globals.node } },
];
