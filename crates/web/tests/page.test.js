import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { Engine, Game } from "loa-engine";
import { exported, launchChromium, loa, scratch, serve, SITE, withPackage } from "./harness.js";
import { PHONE, Player } from "./player.js";

const [browser, server] = await Promise.all([launchChromium(), serve(SITE)]);
after(async () => {
  await browser.close();
  server.close();
});

const engine = new Engine(exported("net").weights);
const level = (name) => (game) => engine.bestMove(game, name, 1).move;
const visit = (t, device) => Player.visit(t, browser, server.url, device);
const from = (fen, rules = "standard") => `[FEN "${fen}"]\n[Rules "${rules}"]\n`;
const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

test("a whole game against the AI, by touch on a phone, after a reload with no network", async (t) => {
  const ownServer = await serve(SITE);
  t.after(ownServer.close);
  const player = await Player.visit(t, browser, ownServer.url, PHONE);
  await player.page.waitForFunction(() => navigator.serviceWorker.controller);
  ownServer.close();
  await player.page.reload();

  await player.newGame("Medium", "White");
  const { result } = await player.finish(level("hard"));
  await player.sees({ first: "Medium AI wins", second: "You win!" }[result.winner] ?? "Draw");
  const { x, y, width, height } = await player.page.locator("#actions").boundingBox();
  assert.ok(x >= 0 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height, "all fits the screen");
});

test("a whole game in Pass & Play, which is saved, read by loa, and opened again", async (t) => {
  const player = await visit(t);
  await player.newGame("Pass & Play", "Scrambled Eggs");
  const game = await player.finish((game) => level(game.side === "first" ? "easy" : "hard")(game), "scrambled");
  await player.sees(game.result.winner === "second" ? "White wins" : "Black wins");
  assert.equal(
    (await player.squares("joined")).length,
    game.board.match(game.result.winner === "second" ? /O/g : /X/g).length,
  );

  const [download] = await Promise.all([player.page.waitForEvent("download"), player.press("Save")]);
  const [pgn, csv] = [join(scratch, download.suggestedFilename()), join(scratch, "game.csv")];
  await download.saveAs(pgn);
  loa("convert", pgn, "--out", csv);
  assert.match(readFileSync(csv, "utf8"), new RegExp(`standard,Black,White,,,${game.moves.join(" ")},.*connection`));

  await player.press("Restart");
  assert.deepEqual(await player.moves(), []);
  await player.openFile(readFileSync(pgn));
  await player.sees("wins");
  assert.deepEqual(await player.moves(), game.notation);
});

test("the page opens the files that loa opens, and saves, with no network", async (t) => {
  const ownServer = await serve(SITE);
  t.after(ownServer.close);
  const player = await Player.visit(t, browser, ownServer.url);
  await player.page.waitForFunction(() => navigator.serviceWorker.controller);
  const fetched = await player.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.ok(!fetched.some((name) => name.includes("notation")), "playing does not load the readers");
  ownServer.close();
  await player.page.reload();
  await player.newGame("Pass & Play");

  const files = [
    [file("site.pgn", '[P1 "a"]\n[P2 "b"]\n\n1. Ldb3 { [%clk 0:03:00] } 1... Lc2 1-0\n'), "d1-b3 a2-c2"],
    [file("site.sgf", "(;GM[9]SU[Loa 12 100];B[0 Start];B[1 C1-C3  ];W[2 H2-F2  ])"), "c1-c3 h2-f2"],
    [file("post.txt", Buffer.from("\ufeff1. b1–b3\r\nThe usual reply:\r\na3xc1", "utf16le")), "b1-b3 a3xc1"],
    [file("old.pgn.gz", gzipSync("1. g1g3 h7f7 *")), "g1-g3 h7-f7"],
  ];
  for (const [game, moves] of files) {
    await player.page.setInputFiles("#game-file", game);
    await player.page.locator("#moves", { hasText: moves.slice(-5) }).waitFor();
    assert.deepEqual(await player.moves(), moves.split(" "));
  }
  await player.openFile("1. b1b3 *\n1. c1c3 *");
  await player.sees("second game at line 2");
  await player.page.setInputFiles("#game-file", file("bomb.txt.gz", gzipSync(" ".repeat(1 << 21))));
  await player.sees("too large");

  const [download] = await Promise.all([player.page.waitForEvent("download"), player.press("Save")]);
  assert.match(readFileSync(await download.path(), "utf8"), /1\. g1g3 h7f7 \*/);
});

test("a game that version 0.1.0 stored or saved still opens", async (t) => {
  const player = await visit(t);
  await player.sees("Your move");
  const start = "1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w - - 0 1";
  const stored = { start, rules: "standard", moves: ["b1b3", "a3c1"], level: null, side: "first", seed: 7 };
  await player.page.evaluate(`localStorage.setItem("loa 1 /", ${JSON.stringify(JSON.stringify(stored))})`);
  await player.page.reload();
  await player.sees("Black to move");
  assert.deepEqual(await player.moves(), ["b1-b3", "a3xc1"]);

  const tags = '[Event "Lines of Action"]\n[P1 "You"]\n[P2 "Easy AI"]\n[Result "*"]\n[Rules "standard"]\n';
  await player.openFile(`${tags}\n1. c1c3 a2c2\n2. g1g3\n*\n`);
  await player.sees("White to move");
  assert.deepEqual(await player.moves(), ["c1-c3", "a2-c2", "g1-g3"]);
});

test("moves show, are marked, can be undone, and outlast a reload and a stray restart", async (t) => {
  const player = await visit(t);
  await player.tap("a2");
  assert.deepEqual(await player.squares("target"), []);
  await player.tap("c1");
  assert.deepEqual(await player.squares("target"), ["a3", "c3", "e3"]);
  await player.tap("a3");
  await player.sees("Easy AI played");
  const moves = await player.moves();
  assert.equal(moves[0], "c1xa3");
  assert.deepEqual(await player.squares("last"), moves[1].split(/[-x]/).sort());

  await player.page.reload();
  await player.sees("Easy AI played");
  await player.press("Restart");
  await player.press("Undo");
  assert.deepEqual(await player.moves(), moves);
  await player.press("Undo");
  assert.deepEqual(await player.moves(), []);
  assert.ok(await player.page.locator("#undo").isDisabled());
});

test("a game can be started and played by keyboard", async (t) => {
  const player = await visit(t);
  const type = async (keys) => {
    for (const key of keys.split(" ")) await player.page.keyboard.press(key);
  };
  await type("Tab Tab Enter");
  assert.deepEqual(await player.squares("target"), ["b3", "d3", "h1"]);
  await type("Escape");
  assert.deepEqual(await player.squares("target"), []);
  await type("n ArrowLeft Enter");
  await player.sees("Black to move");
  await type("Space ArrowUp ArrowUp Enter ArrowLeft Enter ArrowRight ArrowRight ArrowDown ArrowDown Enter");
  assert.deepEqual(await player.moves(), ["b1-b3", "a3xc1"]);
  await type("u");
  assert.deepEqual(await player.moves(), ["b1-b3"]);
});

test("every ending says who won and why, and a pass is announced", async (t) => {
  const player = await visit(t);
  await player.newGame("Pass & Play");
  const both = "8/8/8/8/2L5/L1l5/6ll/8 w";
  const endings = [
    ["1. d1-b3 h5-g4 2. b1-b4 g4xg1 3. b4-e7 a3xc1 4. b3-e6 h3xf1", "e1e5", /Black wins\s+Black joined all/],
    [from("7L/8/8/8/8/2l5/6ll/L1L5 w"), "c1c3", /White wins\s+Black’s capture c1xc3 left all of White’s/],
    [from(both), "a3c3", /Black wins.*both sides at once, which wins for the mover/s],
    [from(both, "olympiad"), "a3c3", /Draw.*both sides at once/s],
    ["b1b3 h5f5 b3b1 f5h5 b1b3 h5f5 b3b1", "f5h5", /Draw\s+The same position came up three times/],
  ];
  for (const [text, move, words] of endings) {
    await player.openFile(text);
    await player.sees("to move");
    await player.play(move);
    await player.sees(words);
  }
  await player.openFile(from("6lL/6ll/8/8/8/8/ll6/Ll6 w"));
  await player.sees(/White to move\s+Black had no legal move and passed/);
});

test("a piece with no moves and a wrong game file change nothing", async (t) => {
  const player = await visit(t);
  await player.openFile(from("7L/8/8/8/8/7l/ll6/Ll6 w"));
  await player.page.locator("#near", { hasText: "2 pieces" }).waitFor();
  await player.tap("a1");
  await player.sees("The piece on a1 cannot move");
  await player.openFile("1. b1b2");
  await player.sees(/Cannot open game.pgn.*file b holds 2 pieces/s);
  await player.play("h8h6");
  assert.equal((await player.moves())[0], "h8-h6");
});

test("the user's export plays, a wrong file gets a message, and restart interrupts the AI", async (t) => {
  const player = await visit(t);
  const linear = exported("linear");
  const load = async (files, message) => {
    await player.page.setInputFiles("#export-files", files);
    await player.page.locator("#export-message", { hasText: message }).waitFor();
  };
  await player.press("New game");
  await load(file("photo.png", "\x89PNG"), /unchanged.*neither a net nor JSON/s);
  await load(file("weights.safetensors", exported("net").weights.subarray(0, 9000)), "cut short");
  await load(linear.path("levels.json"), "The weights are missing");
  await load(readdirSync(linear.path("")).map(linear.path), "Loaded weights.json, with its levels");

  const levels = [
    { name: "slow", movetime: 600_000 },
    { name: "club", depth: 2 },
  ];
  const levelsJson = JSON.stringify({ format: 1, weights: "weights.json", levels });
  await load([file("<b>.json", linear.weights), file("levels.json", levelsJson)], "Loaded <b>.json");
  await player.page.reload();
  await player.newGame("Slow");
  await player.play("b1b3");
  await player.sees("Slow AI is thinking");
  await player.press("Restart");
  await player.sees("Your move");

  await player.newGame("Club", "White");
  await player.sees("Club AI played");
  const seed = await player.page.evaluate("JSON.parse(Object.values(localStorage)[0]).seed");
  const game = new Game();
  game.play(new Engine(linear.weights, levelsJson).bestMove(game, "club", seed).move);
  assert.deepEqual(await player.moves(), game.notation);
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
