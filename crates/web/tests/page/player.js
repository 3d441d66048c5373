// The page as a person uses it, in Chromium.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { replay } from "loa-engine";
import { launchChromium, serve, SITE } from "../harness.js";

const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
export const DESKTOP = { viewport: { width: 1000, height: 640 } };
export const PHONE = phone(375, 667);
export const SHORT_PHONE = phone(375, 553);
export const PHONE_ON_ITS_SIDE = phone(667, 331);

export const [browser, site] = await Promise.all([launchChromium(), serve(SITE)]);
after(async () => {
  await browser.close();
  site.close();
});

export const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
export const from = (fen, rules = "standard") => `[FEN "${fen}"]\n[Rules "${rules}"]\n`;

/** Opens the page in a fresh profile. The test fails if the page throws. */
export async function visit(t, { url = site.url, device = DESKTOP, prepare, ...options } = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", serviceWorkers: "block", ...device, ...options });
  const errors = [];
  context.on("weberror", (event) => errors.push(event.error()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await prepare?.(context);
  return Player.open(context, url, device.hasTouch);
}

export class Player {
  static async open(context, url, touches) {
    const page = await context.newPage();
    await page.goto(url);
    await page.locator("#board").waitFor();
    return Object.assign(new Player(), { page, touches });
  }

  newTab(url = this.page.url()) {
    return Player.open(this.page.context(), url, this.touches);
  }

  async reload() {
    await this.page.reload();
    await this.page.locator("#board").waitFor();
  }

  /** Waits until the status, or another part of the page, says this. */
  async sees(text, part = "#status") {
    try {
      await this.page.locator(part, { hasText: text }).first().waitFor({ timeout: 20_000 });
    } catch {
      assert.fail(`${part} says "${await this.page.locator(part).allInnerTexts()}", not "${text}"`);
    }
  }

  /** In the open dialog, if there is one. */
  button(name) {
    return this.page.locator("dialog[open], main:not(:has(~ dialog))").getByRole("button", { name, exact: true });
  }

  /** By keyboard, because a click that follows another at once may be taken for half of a double tap. */
  async press(...names) {
    for (const name of names) await this.button(name).press("Enter");
  }

  async type(keys) {
    for (const key of keys.split(" ")) await this.page.keyboard.press(key);
  }

  async centreOf(locator) {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  }

  square(name) {
    return this.page.locator(`[data-square=${name}]`);
  }

  tapAt(point) {
    return this.touches ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point);
  }

  async tap(square) {
    await this.tapAt(await this.centreOf(this.square(square)));
  }

  /** Plays each move as soon as its piece can be picked up. */
  async play(...moves) {
    for (const [start, end] of moves.map((move) => move.match(/../g))) {
      await this.tapAt(await this.centreOf(this.page.locator(`.own[data-square=${start}]`)));
      await this.tap(end);
    }
  }

  async choose(...choices) {
    for (const name of choices) await this.page.getByRole("radio", { name, exact: true }).press("Space");
  }

  async newGame(...choices) {
    await this.press("New game");
    await this.choose(...choices);
    await this.press("Play");
  }

  openFile(text, name = "game.pgn") {
    return this.page.setInputFiles("#game-file", file(name, text));
  }

  async savedText() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press("Save")]);
    return readFileSync(await download.path(), "utf8");
  }

  /** Picks the row of the open dialog's list that says this. */
  pick(text) {
    return this.page.locator(".games li > :first-child", { hasText: text }).press("Enter");
  }

  async recentGames() {
    await this.page.locator("main header button").first().press("Enter");
    await this.sees("Your games", "dialog");
    return this.page.locator(".games li").allInnerTexts();
  }

  moves() {
    return this.page.locator("#moves button").allTextContents();
  }

  /** The names at the bottom and at the top of the board. */
  seats() {
    return Promise.all(["#near b", "#far b"].map((seat) => this.page.locator(seat).textContent()));
  }

  /** The names of the squares that match a selector. */
  async squares(selector) {
    const cells = this.page.locator(`#board .square${selector}`);
    return (await cells.evaluateAll((cells) => cells.map((cell) => cell.dataset.square))).sort();
  }

  /** Plays the moves that `choose` gives until the game ends, and returns the game. */
  async finish(choose, start) {
    for (;;) {
      await this.page.waitForFunction(() => document.querySelector(".square.own, #status[data-tone=end]"));
      const game = replay({ start, moves: await this.moves() });
      if (game.result) return game;
      await this.play(choose(game));
    }
  }
}
