import assert from "node:assert/strict";
import { test } from "node:test";
import { NEARLY_WON } from "../harness.js";
import { visit } from "./player.js";

test("a game in a second tab leaves the first tab's alone, and two tabs with one game agree", async (t) => {
  const first = await visit(t);
  await first.play("b1b3");
  await first.sees("Easy AI played");
  const moves = await first.moves();
  const second = await first.newTab();
  assert.deepEqual(await second.moves(), moves);
  await second.press("Undo");
  await first.sees("Join all your pieces");
  await second.play("b1b3");
  await first.sees("Easy AI played");

  await second.newGame("Pass & Play");
  await second.play("g1g3");
  await Promise.all([first.reload(), second.reload()]);
  assert.deepEqual([await first.moves(), await second.moves()], [moves, ["g1-g3"]]);
  assert.equal((await first.recentGames()).length, 2);
});

test("Undo stops at the start, and no Restart, Open or Undo loses a game", async (t) => {
  const player = await visit(t);
  await player.newGame("Pass & Play");
  await player.play("b1b3", "a3c1");
  await player.press("Restart");
  await player.sees("Your last game is kept under Games");
  await player.play("c1c3");
  await player.type("u u u");
  assert.deepEqual(await player.moves(), []);
  await player.reload();

  await player.openFile(`${NEARLY_WON} e1e5`);
  await player.sees("Black wins");
  await player.press("Undo");
  await player.sees("Black to move");
  await player.openFile("g1g3 h7f7 d1d3");
  await player.sees("d1-d3");
  const rows = (await player.recentGames()).map((row) => /\n(.*moves?)/.exec(row)[1]);
  assert.deepEqual(rows, [
    "Unfinished · 2 moves",
    "Unfinished · 4 moves",
    "Black wins · 5 moves",
    "Unfinished · 1 move",
  ]);
  await player.pick("1 move ");
  assert.deepEqual(await player.moves(), ["b1-b3", "a3xc1"]);

  await player.recentGames();
  await player.page.locator(".games li", { hasText: "Black wins" }).getByLabel("Remove").press("Enter");
  await player.press("Remove");
  await player.reload();
  assert.equal((await player.recentGames()).length, 3);
});

test("the menu shows the last choices after a reload", async (t) => {
  const player = await visit(t);
  await player.newGame("Hard", "Scrambled Eggs");
  await player.reload();
  await player.press("New game");
  const chosen = await player.page.locator("label:has(:checked)").allInnerTexts();
  assert.deepEqual(chosen, ["Hard", "Black, first", "Scrambled Eggs"]);
});

test("the game that version 0.1 stored still opens, once", async (t) => {
  const player = await visit(t);
  const start = "1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w - - 0 1";
  const stored = { start, rules: "standard", moves: ["b1b3", "a3c1", "g1g3"], level: "hard", side: "second", seed: 7 };
  await player.page.evaluate((game) => {
    localStorage.clear();
    localStorage.setItem("loa 1 /", JSON.stringify(game));
  }, stored);
  await player.reload();
  await player.reload();
  await player.sees("Your move");
  assert.deepEqual(await player.moves(), ["b1-b3", "a3xc1", "g1-g3"]);
  assert.deepEqual(await player.seats(), ["You", "Hard AI"]);
  assert.equal((await player.recentGames()).length, 1);
});

test("with storage full the game goes on, and the page says that it is not kept", async (t) => {
  const refuseToStore = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const player = await visit(t, { prepare: (context) => context.addInitScript(refuseToStore) });
  await player.play("b1b3");
  await player.sees("Easy AI played");
  await player.sees("This game is not being kept", "aside");
});
