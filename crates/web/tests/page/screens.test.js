import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, PHONE_ON_ITS_SIDE, SHORT_PHONE, visit } from "./player.js";

const styleOf = (locator, property) => locator.evaluate((element, name) => getComputedStyle(element)[name], property);

test("a double tap on a dialog's button presses nothing beneath it", async (t) => {
  const player = await visit(t, { device: PHONE });
  await player.newGame("Pass & Play");
  await player.page.evaluate(() => {
    const page = document.querySelector("main");
    page.dataset.clicks = "0";
    page.addEventListener("click", ({ detail }) => detail > 0 && page.dataset.clicks++);
  });
  const screen = await player.page.context().newCDPSession(player.page);
  for (const [opener, closer] of Object.entries({ Rules: ["Got it"], "New game": ["Cancel", "Play"] })) {
    for (const name of closer) {
      await player.press(opener);
      await player.page.waitForTimeout(550);
      const [x, y] = await player.centreOf(player.button(name));
      // The taps carry their own times, so that a busy machine cannot pull them apart.
      const now = Date.now() / 1000;
      for (const [index, type] of ["touchStart", "touchEnd", "touchStart", "touchEnd"].entries()) {
        const touchPoints = type === "touchStart" ? [{ x, y }] : [];
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: now + 0.06 * index });
      }
      await player.page.locator("dialog").waitFor({ state: "detached" });
    }
  }
  await player.page.waitForTimeout(700);
  await player.tap("d5");
  assert.equal(await player.page.locator("main").getAttribute("data-clicks"), "1");
});

test("on a short phone, and on its side, everything is in reach and legible", async (t) => {
  const player = await visit(t, { device: PHONE });
  for (const { viewport } of [PHONE, SHORT_PHONE, PHONE_ON_ITS_SIDE]) {
    async function checkInSight(locator) {
      const { x, y, width, height } = await locator.boundingBox();
      const fits = x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height;
      assert.ok(fits && height > 0, `${locator} at ${viewport.width} by ${viewport.height}`);
    }
    await player.page.setViewportSize(viewport);
    for (const id of ["far", "near", "board", "status", "actions"]) await checkInSight(player.page.locator(`#${id}`));
    assert.ok(parseFloat(await styleOf(player.square("a1").locator(".rank"), "fontSize")) >= 11);
    await player.press("New game");
    await checkInSight(player.button("Play"));
    await player.press("Cancel", "Rules");
    await checkInSight(player.button("Got it"));
    await player.press("Got it");
  }
});

test("with forced colours the squares, the marks and the chosen options can be told apart", async (t) => {
  const player = await visit(t, { forcedColors: "active" });
  await player.tap("b1");
  const backgrounds = (locators) => Promise.all(locators.map((locator) => styleOf(locator, "backgroundColor")));
  assert.equal(new Set(await backgrounds(["d4", "d5", "b1"].map((name) => player.square(name)))).size, 3);
  const [dot, square] = await player
    .square("b3")
    .evaluate((cell) => ["::after", null].map((part) => getComputedStyle(cell, part).backgroundColor.match(/\d+/)[0]));
  assert.ok(Math.abs(dot - square) > 100);
  await player.press("New game");
  const options = ["Easy", "Medium"].map((hasText) => player.page.locator("label", { hasText }));
  assert.equal(new Set(await backgrounds(options)).size, 2);
});

test("the focus stays visible when Undo reaches the start, or a button goes away", async (t) => {
  const player = await visit(t);
  await player.newGame("Pass & Play");
  await player.play("b1b3", "a3c1");
  await player.press("Previous move", "Back");
  await player.sees("New game", ":focus-visible");
  await player.type("Tab Enter Enter Enter");
  assert.deepEqual(await player.moves(), []);
  await player.sees("Undo", ":focus-visible");
});
