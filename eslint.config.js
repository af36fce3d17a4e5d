import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["target/", "**/dist/", "bindings/dotnet/"] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["crates/*/{assets,web,browser}/*.js", "bindings/js/{example,test}/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["crates/playground/web/*.js"], languageOptions: { globals: { BUILT: "readonly" } } },
  { files: ["**/{browser,test}/*.js", "**/build.js", "bench/*.js"], languageOptions: { globals: globals.node } },
];
