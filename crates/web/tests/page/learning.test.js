import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Engine, replay } from "loa-engine";
import { exported, NEARLY_WON, SITE } from "../harness.js";
import { file, from, visit } from "./player.js";

const arrows = (player) => player.page.locator("#board .arrow").count();

test("buttons, keys and the move list step through a game without changing it", async (t) => {
  const player = await visit(t);
  await player.openFile(NEARLY_WON);
  await player.sees("h3xf1");
  const moves = await player.moves();
  const showsMove = async (move) => assert.deepEqual(await player.squares(".last"), move.match(/../g)?.sort() ?? []);
  await player.press("Previous move");
  await showsMove("b3e6");
  await player.type("ArrowLeft , ,");
  await showsMove("g4g1");
  await player.type("Home");
  await showsMove("");
  await player.press("Next move");
  await showsMove("d1b3");
  await player.page.locator("#moves button", { hasText: "b1-b4" }).click();
  await showsMove("b1b4");
  await player.tap("a3");
  await player.sees("This is an earlier position");
  await player.press("Last position");
  await showsMove("h3f1");
  assert.deepEqual(await player.moves(), moves);

  await player.type("ArrowLeft");
  await player.press("Play on");
  assert.deepEqual([await player.moves(), await player.seats()], [moves.slice(0, -1), ["You", "Easy AI"]]);
  assert.equal((await player.recentGames()).length, 2);
});

test("a hint points out a win, and goes when the position changes", async (t) => {
  const player = await visit(t);
  await player.openFile(NEARLY_WON);
  await player.sees("h3xf1");
  await player.type("h");
  await player.sees("Try e1-e5. It wins at once.");
  await player.tap("e1");
  assert.equal(await arrows(player), 1);
  await player.tap("e5");
  await player.sees("Black wins");
  assert.equal(await arrows(player), 0);
});

test("a review draws the graph, marks a missed win, shows the better move and lets it be tried", async (t) => {
  const player = await visit(t);
  await player.openFile(`${NEARLY_WON} b8b7 0-1`);
  await player.press("Review");
  await player.sees(/Review.*Black: .*White: /s);
  const points = (await player.page.locator("#graph polygon").getAttribute("points")).split(" ").slice(1, -1);
  assert.equal(points.length, 10);
  assert.ok(Number(points[8].split(",")[1]) < 0.1, "Black stands to win before the last move");

  await player.page.getByRole("slider").fill("8");
  await player.press("Next mistake");
  await player.sees(/b8-b7 is a .*Better was e1-e5. It wins at once./);
  assert.match((await player.moves())[8], /^b8-b7\?/);
  assert.equal(await arrows(player), 1);
  await player.press("Retry");
  await player.play("e1e5");
  await player.sees("You win!");
});

test("a puzzle refuses a wrong move, gives hints, answers the right moves, and is followed by another", async (t) => {
  const puzzles = JSON.parse(readFileSync(join(SITE, "puzzles.json"), "utf8"));
  const player = await visit(t);
  const pieces = () => Promise.all(["first", "second"].map((side) => player.squares(`:has(.${side})`)));
  async function shownPuzzle() {
    const shown = JSON.stringify(await pieces());
    const squaresOf = (board, letter) =>
      [...board].flatMap((own, index) => (own === letter ? "abcdefgh"[index % 8] + ((index >> 3) + 1) : [])).sort();
    return puzzles.find(({ fen }) => {
      const { board } = replay({ start: fen, moves: [] });
      return JSON.stringify([squaresOf(board, "X"), squaresOf(board, "O")]) === shown;
    });
  }
  await player.press("New game", "Puzzles");
  await player.sees(/wins in \d moves/);
  const { fen, rules, solution } = await shownPuzzle();
  const legalMoves = replay({ start: fen, rules, moves: [] }).legalMoves();
  await player.play(legalMoves.find((move) => move !== solution[0]));
  await player.sees("is not the winning move");
  assert.deepEqual(await player.moves(), []);
  await player.press("Hint");
  await player.sees(`Look at the piece on ${solution[0].slice(0, 2)}`);
  await player.press("Hint");
  assert.equal(await arrows(player), 1);

  await player.play(...solution.filter((_, ply) => ply % 2 === 0));
  await player.sees(/Solved!.*1 puzzle/);
  await player.press("Next puzzle");
  await player.sees(/wins in/);
  const next = await shownPuzzle();
  assert.notEqual(next.fen, fen);
  await player.reload();
  assert.equal(await shownPuzzle(), next);
});

test("the ladder has ten levels, and only an unaided win leads to the next", async (t) => {
  const { weights } = exported("linear");
  const engine = new Engine(exported("net").weights);
  const player = await visit(t);
  await player.press("New game");
  await player.choose("Ladder");
  assert.deepEqual(await player.page.locator("#ladder label").allInnerTexts(), "1 2 3 4 5 6 7 8 9 10".split(" "));

  // These levels play almost at random, so that the test is sure to win.
  const levels = ["1", "2"].map((name) => ({ name, depth: 1, noise: 10_000 }));
  const files = [
    file("weights.json", weights),
    file("levels.json", JSON.stringify({ format: 1, weights: "weights.json", levels })),
  ];
  await player.page.setInputFiles("#export-files", files);
  await player.sees("Loaded", "#export-message");
  await player.press("Play");
  await player.finish((game) => engine.bestMove(game, "hard", 1).move);
  await player.press("Level 2");
  assert.deepEqual(await player.seats(), ["You", "Level 2 AI"]);

  await player.openFile(`[P1 "You"]\n[P2 "Level 2 AI"]\n${from("7l/8/8/8/8/8/L6l/2L5 w")}`);
  await player.sees("2 pieces", "#near");
  await player.play("c1b2");
  await player.sees("You win!");
  await player.press("New game");
  assert.deepEqual(await player.page.locator("#ladder label").allTextContents(), ["1✓", "2"]);
});

test("the rules picture the count and Scrambled Eggs", async (t) => {
  const player = await visit(t);
  await player.type("?");
  assert.deepEqual(await player.page.locator(".diagram").first().locator("b").allInnerTexts(), ["1", "2", "3"]);
  assert.equal(await player.page.locator("figure", { hasText: "Scrambled Eggs" }).locator(".piece").count(), 24);
});
