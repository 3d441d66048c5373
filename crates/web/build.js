// Builds the npm package into dist/ and the page into SITE, around the wasm that scripts/build-web.sh has generated.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const [exportDir, site] = process.argv.slice(2);
const { weights: weightsFile, levels } = JSON.parse(readFileSync(join(exportDir, "levels.json"), "utf8"));

const bundle = (options) => buildSync({ bundle: true, target: "es2022", format: "esm", ...options });
const constants = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)]));
const copy = (from, names, to) => names.forEach((name) => cpSync(join(from, name), join(to, name)));

const worker = bundle({ entryPoints: ["package/worker.ts"], format: "iife", minify: true, write: false });
const define = constants({
  WORKER_SOURCE: worker.outputFiles[0].text,
  WEIGHTS_FILE: weightsFile,
  LEVELS: levels.map(({ name }) => name),
});

for (const folder of ["dist", site]) rmSync(folder, { recursive: true, force: true });

bundle({
  entryPoints: ["index", "node", "ugi"].map((name) => `package/${name}.ts`),
  outdir: "dist",
  splitting: true,
  external: ["node:*"],
  define,
});
copy("package/generated", ["loa_bg.wasm", "ugi_bg.wasm"], "dist");
copy("package/generated", ["loa.d.ts"], "dist/generated");
copy("../../data", ["puzzles.json"], "dist");
copy(exportDir, [weightsFile, "levels.json"], "dist/export");

bundle({ entryPoints: ["page/main.tsx"], outdir: site, minify: true, define });
// The target makes esbuild flatten nested rules, for the oldest browsers that have wasm SIMD.
bundle({ entryPoints: ["page/styles/style.css"], outdir: site, minify: true, target: "safari16.4" });
copy("page", ["index.html", "icon.svg", "icon.png", "app.webmanifest"], site);
copy("package/generated", ["loa_bg.wasm"], site);
copy("page/generated", ["notation_bg.wasm"], site);
copy("../../data", ["puzzles.json"], site);
copy(exportDir, [weightsFile, "levels.json"], site);

const files = readdirSync(site).sort();
const hash = files.reduce((hash, name) => hash.update(readFileSync(join(site, name))), createHash("sha256"));
bundle({
  entryPoints: ["page/service-worker.ts"],
  outdir: site,
  format: "iife",
  define: constants({ FILES: files.map((name) => (name === "index.html" ? "." : name)), VERSION: hash.digest("hex") }),
});
