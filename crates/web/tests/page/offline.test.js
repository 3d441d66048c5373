import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serve, SITE } from "../harness.js";
import { visit } from "./player.js";

/** A visitor whose browser has a copy of the page, from a host that `intercept` may answer for. */
async function regularVisitor(t, intercept) {
  const host = await serve(SITE, intercept);
  t.after(host.close);
  const player = await visit(t, { url: host.url, serviceWorkers: "allow" });
  await player.page.waitForFunction(() => navigator.serviceWorker.controller);
  return { player, host };
}

async function playsAfterReload(player) {
  await player.reload();
  await player.press("Restart");
  await player.play("b1b3");
  await player.sees("Easy AI played");
}

test("the page plays when the weights stall or break off, and does everything with no network", async (t) => {
  let trouble;
  const { player, host } = await regularVisitor(t, ({ url }, response) => {
    if (!trouble || !url.includes("weights")) return false;
    response.writeHead(200, { "content-length": 1_000_000 }).write("part", () => trouble(response));
    return true;
  });
  for (trouble of [() => {}, (response) => response.destroy()]) await playsAfterReload(player);

  host.close();
  await playsAfterReload(player);
  const fetched = await player.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.ok(!fetched.some((name) => name.includes("notation")), "playing does not load the readers");
  await player.openFile("1. g1g3 h7f7 *");
  await player.sees("h7-f7");
  assert.match(await player.savedText(), /1\. g1g3 h7f7 \*/);
  await player.press("New game");
  assert.equal(await player.page.getByRole("radio", { name: "Online" }).count(), 0);
  await player.press("Puzzles");
  await player.sees("wins in");
});

test("a second visit works on a host that redirects index.html, and a new version replaces the copy", async (t) => {
  const changes = {};
  const { player, host } = await regularVisitor(t, ({ url }, response) => {
    if (url === "/index.html") return response.writeHead(301, { location: "/" }).end();
    const [name, type, change] = changes[url] ?? [];
    return (
      change && response.writeHead(200, { "content-type": type }).end(change(readFileSync(join(SITE, name), "utf8")))
    );
  });
  await player.page.goto(`${host.url}index.html`);
  await player.sees("Your move");

  changes["/"] = ["index.html", "text/html", (text) => text.replace("<html", '<html class="newer"')];
  changes["/service-worker.js"] = ["service-worker.js", "text/javascript", (text) => text.replace(/\w{64}/, "newer")];
  await player.page.goto(host.url);
  await player.sees("Your move", ".newer #status");
});

test("on a first visit the board does not wait for the weights, and the AI moves once they come", async (t) => {
  let isDown = true;
  const host = await serve(
    SITE,
    ({ url }, response) => isDown && url.includes("weights") && response.writeHead(503).end(),
  );
  t.after(host.close);
  const player = await visit(t, { url: host.url });
  await player.play("b1b3");
  await player.sees(/cannot move yet.*status 503/);
  isDown = false;
  await player.sees("Easy AI played");
});
