import js from "@eslint/js";
import ts from "typescript-eslint";

const names = [
  ..."Buffer DOMException TextDecoder URL WebAssembly console fetch performance process".split(" "),
  ..."IDBObjectStore Storage document getComputedStyle localStorage navigator".split(" "),
];
const globals = Object.fromEntries(names.map((name) => [name, "readonly"]));

export default [
  { ignores: ["dist", "package/generated", "page/generated"] },
  js.configs.recommended,
  ...ts.configs.recommended,
  { languageOptions: { globals } },
];
