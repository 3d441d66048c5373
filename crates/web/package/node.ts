// What Node imports in place of index.ts: the same API, with the wasm already loaded.
import { readFileSync } from "node:fs";
import { initFromBytes } from "./wasm.js";

initFromBytes(readFileSync(new URL("./loa_bg.wasm", import.meta.url)));

export * from "./index.js";
