import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "loa-engine";
import { exported, NEARLY_WON, withPackage } from "../harness.js";
import { browser, from, PHONE, visit } from "./player.js";

test("a whole game against the AI, by touch on a phone", async (t) => {
  const engine = new Engine(exported("net").weights);
  const player = await visit(t, { device: PHONE });
  await player.newGame("Medium", "White");
  const { result, board } = await player.finish((game) => engine.bestMove(game, "hard", 1).move);
  await player.sees({ first: "Medium AI wins", second: "You win!" }[result.winner] ?? "Draw");
  if (result.reason === "connected") {
    assert.equal(
      (await player.squares(".joined")).length,
      board.match(result.winner === "second" ? /O/g : /X/g).length,
    );
  }
});

test("moves show, are marked, and outlast a reload", async (t) => {
  const player = await visit(t);
  await player.tap("c1");
  assert.deepEqual(await player.squares(".target"), ["a3", "c3", "e3"]);
  await player.tap("a3");
  await player.sees("Easy AI played");
  const moves = await player.moves();
  assert.equal(moves[0], "c1xa3");
  assert.deepEqual(await player.squares(".last"), moves[1].split(/[-x]/).sort());
  await player.reload();
  assert.deepEqual(await player.moves(), moves);
});

test("a game can be started and played by keyboard", async (t) => {
  const player = await visit(t);
  await player.type("Tab Tab Tab Enter");
  assert.deepEqual(await player.squares(".target"), ["b3", "d3", "h1"]);
  await player.type("Escape");
  assert.deepEqual(await player.squares(".target"), []);
  await player.type("n ArrowLeft Enter");
  await player.sees("Black to move");
  await player.type("Space ArrowUp ArrowUp Enter ArrowLeft Enter ArrowRight ArrowRight ArrowDown ArrowDown Enter");
  assert.deepEqual(await player.moves(), ["b1-b3", "a3xc1"]);
  await player.type("u");
  assert.deepEqual(await player.moves(), ["b1-b3"]);
});

test("every ending says who won and why, and a pass is announced", async (t) => {
  const player = await visit(t);
  const both = "8/8/8/8/2L5/L1l5/6ll/8 w";
  const endings = [
    [NEARLY_WON, "e1e5", /Black wins.*Black joined all/],
    [from("7L/8/8/8/8/2l5/6ll/L1L5 w"), "c1c3", /White wins.*Black’s capture c1xc3 left all of White’s/],
    [from(both), "a3c3", /Black wins.*both sides at once, which wins for the mover/],
    [from(both, "olympiad"), "a3c3", /Draw.*both sides at once/],
    ["b1b3 h5f5 b3b1 f5h5 b1b3 h5f5 b3b1", "f5h5", /Draw.*The same position came up too often/],
  ];
  for (const [text, move, words] of endings) {
    await player.openFile(text);
    await player.sees("to move");
    await player.play(move);
    await player.sees(words);
  }
  await player.openFile(from("6lL/6ll/8/8/8/8/ll6/Ll6 w"));
  await player.sees(/White to move.*Black had no legal move and passed/);
});

test("an illegal tap says why, and changes nothing", async (t) => {
  const player = await visit(t);
  await player.openFile(from("7L/8/8/8/8/7l/ll6/Ll6 w"));
  await player.sees("2 pieces", "#near");
  const taps = [
    ["a2", "That piece is White’s, and it is Black’s move"],
    ["a1", "The piece on a1 cannot move"],
    ["a3", "an enemy piece stands between a1 and a3"],
    ["b3", "a1 and b3 share no rank, file or diagonal"],
    ["h8", "The piece on h8 has"],
    ["h7", "file h holds 2 pieces, so h8 moves 2 squares"],
  ];
  for (const [square, words] of taps) {
    await player.tap(square);
    await player.sees(words);
  }
  await player.tap("h6");
  assert.deepEqual(await player.moves(), ["h8-h6"]);
});

test("a piece can be dragged by a mouse or a finger, and returns from an illegal square", async (t) => {
  const player = await visit(t, { device: PHONE });
  const { mouse } = player.page;
  const pointsOf = (move) => Promise.all(move.match(/../g).map((square) => player.centreOf(player.square(square))));
  async function drag(move) {
    const [start, end] = await pointsOf(move);
    await mouse.move(...start);
    await mouse.down();
    await mouse.move(...end, { steps: 3 });
    await mouse.up();
  }
  await player.newGame("Pass & Play");
  await drag("b1b4");
  await player.sees("file b holds 2 pieces");
  const [piece, home] = await Promise.all(
    [player.square("b1").locator(".piece"), player.square("b1")].map(player.centreOf),
  );
  assert.ok(Math.hypot(piece[0] - home[0], piece[1] - home[1]) < 1, "the piece is back on its square");
  await drag("b1b3");

  const screen = await player.page.context().newCDPSession(player.page);
  const touch = (type, ...points) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
  const [start, end] = await pointsOf("a3c1");
  await touch("touchStart", start);
  await touch("touchMove", end);
  await touch("touchEnd");
  await player.sees("White played");
  await player.play("d1d3");
  await player.sees("Black played d1-d3");
  assert.deepEqual(await player.moves(), ["b1-b3", "a3xc1", "d1-d3"]);
});

test("the package's worker gives each level's vectors in Chromium, also after a cancel", async () => {
  const { cases } = exported("net").json("level-vectors.json");
  async function script({ EngineWorker, Game }, weights, levels, cases) {
    const worker = await EngineWorker.load(weights, levels);
    const cancelled = worker.bestMove(new Game(), "expert", 1).catch((error) => error.name);
    worker.cancel();
    const thoughts = await Promise.all(cases.map((vector) => worker.bestMove(vector, vector.level, vector.seed)));
    return [await cancelled, ...thoughts.map(({ move }) => move)];
  }
  assert.deepEqual(await withPackage(browser, script, cases), [
    "AbortError",
    ...cases.map(({ best_move }) => best_move),
  ]);
});
