// What the tests and the benchmark share: `loa`, its exports, the servers and Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";

export const here = (path) => join(import.meta.dirname, "..", path);
export const SITE = here("../../target/web/site");
export const LOA = process.env.LOA ?? here("../../target/release/loa");

/** After these moves, Black wins with e1-e5. */
export const NEARLY_WON = "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1";

export const scratch = mkdtempSync(join(tmpdir(), "loa-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const loa = (...args) => execFileSync(LOA, args, { cwd: scratch, encoding: "utf8", stdio: "pipe" });

/** A fresh export of the shipped `net` or `linear` weights. */
export function exported(kind) {
  const path = (name) => join(scratch, kind, name);
  if (!existsSync(path("levels.json"))) loa("export", kind, "--out", path(""));
  const json = (name) => JSON.parse(readFileSync(path(name), "utf8"));
  const weights = readFileSync(path(json("levels.json").weights));
  return { path, json, weights, levels: readFileSync(path("levels.json"), "utf8") };
}

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/**
 * Serves a folder on loopback. Nothing is cacheable, so once it is closed only a service worker can answer.
 * `intercept` may answer a request itself, and then returns true.
 */
export async function serve(folder, intercept = () => false) {
  const server = createServer((request, response) => {
    if (intercept(request, response)) return;
    const file = join(folder, new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html"));
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    response.writeHead(existsSync(file) ? 200 : 404, { "content-type": type, "cache-control": "no-store" });
    response.end(existsSync(file) ? readFileSync(file) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, close };
}

/** Starts `loa-server` with the page. `crash` kills it, and `restart` brings it back with the same games and port. */
export async function serveOnline(...flags) {
  const binary =
    process.env.LOA_SERVER ?? execFileSync(here("../../scripts/build-server.sh"), ["dev"]).toString().trim();
  const data = mkdtempSync(join(scratch, "server-"));
  let child;
  async function start(port) {
    const args = ["--port", port, "--data", data, "--site", SITE, ...flags];
    child = spawn(binary, args, { stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface(child.stdout)) {
      if (line.startsWith("Listening on ")) return new URL(line.split(" ")[2]);
    }
    throw new Error("loa-server did not start");
  }
  const { href, port } = await start("0");
  const crash = () => child.kill("SIGKILL") && once(child, "exit");
  const api = async (path, options) => (await fetch(`${href}api/${path}`, options)).json();
  return { url: href, api, crash, restart: () => start(port), close: crash };
}

/** Starts the browser that `CHROMIUM` names, or else one on PATH. The headless shell takes half the CPU time. */
export async function launchChromium() {
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("no chromium is on PATH: install it, or set CHROMIUM");
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs `script(package, weights, levels, argument)` in an empty tab, with the built package and its export. */
export async function withPackage(browser, script, argument) {
  const [server, page] = await Promise.all([serve(here("dist")), browser.newPage()]);
  try {
    await page.goto(`${server.url}index.js`);
    const load = async () => {
      const api = await import("/index.js");
      const levels = await (await fetch("/export/levels.json")).text();
      const weights = await (await fetch(`/export/${JSON.parse(levels).weights}`)).arrayBuffer();
      await api.init();
      return [api, weights, levels];
    };
    return await page.evaluate(`(${load})().then((loaded) => (${script})(...loaded, ${JSON.stringify(argument)}))`);
  } finally {
    await page.close();
    server.close();
  }
}
