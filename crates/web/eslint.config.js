import js from "@eslint/js";
import ts from "typescript-eslint";

const names = "Buffer TextDecoder URL WebAssembly console document fetch navigator performance process";
const globals = Object.fromEntries(names.split(" ").map((name) => [name, "readonly"]));

export default [
  { ignores: ["dist", "package/generated", "page/generated"] },
  js.configs.recommended,
  ...ts.configs.recommended,
  { languageOptions: { globals } },
];
