// The page's main paths in Firefox and WebKit, which .ci/checks/webdriver.sh runs.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { By } from "selenium-webdriver";
import { NEARLY_WON, scratch, serve, serveOnline, SITE } from "../harness.js";
import { Browser } from "./drivers.js";

const browsers = await Promise.all(["Firefox", "WebKit"].map(Browser.start));
after(() => Promise.all(browsers.map((browser) => browser.quit())));

for (const browser of browsers) {
  test(`${browser.name} plays the AI, also offline, opens a game, and gives a hint, a review and a puzzle`, async (t) => {
    const { driver } = browser;
    const host = await serve(SITE);
    t.after(host.close);
    await driver.get(host.url);
    await browser.press("Rules", "Got it", "New game");
    await browser.choose("Medium");
    await browser.press("Play");
    await browser.play("b1b3");
    await browser.sees("Medium AI played");
    const moves = await browser.texts("#moves button");

    await browser.keepsACopy();
    host.close();
    await driver.get(host.url);
    await browser.sees("Medium AI played");
    assert.deepEqual(await browser.texts("#moves button"), moves);

    const path = join(scratch, "game.txt");
    writeFileSync(path, NEARLY_WON);
    await driver.findElement(By.id("game-file")).sendKeys(path);
    await browser.sees("h3xf1");
    await browser.press("Hint");
    await browser.sees("Try e1-e5");
    await browser.play("e1e5", { isDragged: true });
    await browser.press("Review");
    await browser.sees("Black: ");
    await browser.press("Next move");
    await browser.sees("d1-b3");
    await browser.press("Close", "New game", "Puzzles");
    await browser.sees("wins in");
    await browser.press("Games");
    assert.equal((await browser.texts(".games li")).length, 2);
  });
}

test("Firefox and WebKit play each other through the server", async (t) => {
  const server = await serveOnline();
  t.after(server.close);
  const [black, white] = browsers;
  await black.driver.get(server.url);
  await black.press("New game");
  await black.choose("Online", "Black, first");
  await black.press("Invite");
  await white.driver.get(await (await black.find(By.id("link"))).getProperty("value"));
  await white.press("Join");
  await black.sees("The game is on");
  for (const browser of browsers) {
    await browser.keepsACopy();
    await browser.driver.get(server.url);
  }
  for (const [ply, move] of `${NEARLY_WON} e1e5`.split(" ").entries()) await browsers[ply % 2].play(move);
  await Promise.all([black.sees("You win!"), white.sees("Anonymous wins")]);
});
