import instantiate, { initSync } from "./generated/loa.js";

let compiled: WebAssembly.Module | undefined;

/** Fetches the wasm, from beside this script unless `url` says where. Await it once, first. Node does not need it. */
export async function init(url: string | URL = new URL("./loa_bg.wasm", import.meta.url)): Promise<void> {
  if (compiled) return;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  const module = await WebAssembly.compile(await response.arrayBuffer());
  await instantiate({ module_or_path: module });
  compiled = module;
}

export function initFromBytes(bytes: BufferSource): void {
  compiled = new WebAssembly.Module(bytes);
  initSync({ module: compiled });
}

export function compiledModule(): WebAssembly.Module {
  if (!compiled) throw new Error("the wasm is not loaded yet: await init() first");
  return compiled;
}
