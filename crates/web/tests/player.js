// The page as a person uses it.
import assert from "node:assert/strict";
import { replay } from "loa-engine";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

export class Player {
  /** Opens the page in a fresh profile. The test fails if the page throws. */
  static async visit(t, browser, url, device = DESKTOP) {
    const context = await browser.newContext({ ...device, reducedMotion: "reduce" });
    const [page, errors] = [await context.newPage(), []];
    page.on("pageerror", (error) => errors.push(error));
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(url);
    const player = Object.assign(new Player(), { page, touches: device.hasTouch });
    await player.sees("Your move");
    return player;
  }

  /** Waits until the status says this. */
  sees(text) {
    return this.page.locator("#status", { hasText: text }).waitFor();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async tap(square) {
    const { x, y, width } = await this.page.locator(`[data-square=${square}]`).boundingBox();
    const point = [x + width / 2, y + width / 2];
    await (this.touches ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
  }

  async play(...moves) {
    for (const move of moves) for (const square of move.match(/../g)) await this.tap(square);
  }

  async newGame(...choices) {
    await this.press("New game");
    for (const name of choices) await this.page.getByRole("radio", { name }).check();
    await this.press("Play");
  }

  openFile(text) {
    return this.page.setInputFiles("#game-file", {
      name: "game.pgn",
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    });
  }

  moves() {
    return this.page.locator("#moves span").allTextContents();
  }

  /** The names of the squares that have a class. */
  async squares(className) {
    const cells = this.page.locator(`.square.${className}`);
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
