import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { Engine, Game, PuzzleAttempt, replay } from "loa-engine";
import { evaluate, logits, readNet } from "../examples/evaluate.js";
import { exported, here, launchChromium, loa, scratch, SITE, withPackage } from "./harness.js";

describe("the test vectors", () => {
  const positionsOf = (files) => {
    const { positions } = files.json("vectors.json");
    assert.ok(new Set(positions.map(({ evaluation }) => evaluation)).size > 50, "the vectors tell ports apart");
    return positions;
  };

  for (const kind of ["net", "linear"]) {
    test(`wasm gives every legal move, evaluation and level's move of the ${kind} export`, () => {
      const files = exported(kind);
      const engine = new Engine(files.weights, files.levels);
      for (const { fen, legal_moves, evaluation } of positionsOf(files)) {
        assert.deepEqual([new Game(fen).legalMoves(), engine.evaluate(fen)], [legal_moves, evaluation], fen);
      }
      const { cases } = files.json("level-vectors.json");
      assert.ok(cases.length > 50);
      for (const vector of cases) {
        const { move } = engine.bestMove(replay(vector), vector.level, vector.seed);
        assert.equal(move, vector.best_move, JSON.stringify(vector));
      }
    });
  }

  test("the plain JavaScript evaluate gives every evaluation and logit of the net", () => {
    const files = exported("net");
    const net = readNet(files.weights);
    for (const { fen, legal_moves, ...expected } of positionsOf(files)) {
      assert.deepEqual({ evaluation: evaluate(net, fen), logits: logits(net, fen, legal_moves) }, expected, fen);
    }
    assert.throws(() => readNet(exported("linear").weights), /not a safetensors file/);
  });

  test("it also evaluates the nets of windows that each format stored", () => {
    for (const version of ["v1", "v2"]) {
      const read = (name) => readFileSync(here(`../../tests/samples/${version}/${name}`));
      const net = readNet(read("run/best.safetensors"));
      const { positions } = JSON.parse(read("net-vectors.json"));
      assert.deepEqual(
        positions.map(({ fen }) => evaluate(net, fen)),
        positions.map(({ evaluation }) => evaluation),
      );
    }
  });
});

describe("the API", () => {
  test("a game plays, describes and takes back moves", () => {
    const game = new Game().after("B1-B3");
    game.play("a3xc1");
    assert.deepEqual([game.moves, game.side, game.result], [["b1b3", "a3c1"], "first", null]);
    assert.deepEqual([game.undo(), game.undo(), game.undo()], ["a3c1", "b1b3", undefined]);
    assert.deepEqual([game.us, game.them], [0x7e0000000000007en, 0x0081818181818100n]);
    assert.deepEqual(game.after("c1a3").notation, ["c1xa3"]);
    assert.equal(game.fen, game.start);
  });

  test("an analysis finds the win that was missed", () => {
    const game = replay({ moves: "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 b8b7".split(" ") });
    const moves = new Engine(exported("net").weights).analyze(game, 2000);
    const { move, best, bestScore, missedWin } = moves[8];
    assert.deepEqual([moves.length, move, best, bestScore, missedWin], [9, "b8b7", "e1e5", 29999, 1]);
  });

  test("hints and the solver give what the command line gives", () => {
    const moves = "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1";
    const [engine, game] = [new Engine(exported("net").weights), replay({ moves: moves.split(" ") })];
    const native = JSON.parse(loa("analyze", "--moves", moves, "--nodes", "20000", "--solve", "5", "--json"));
    const essence = ({ move, score, pv }) => ({ move, score, pv });
    assert.deepEqual(engine.hints(game, 3, 20000).map(essence), native.lines.map(essence));
    assert.deepEqual(engine.solve(game, 5, 20000), native.forced_win);
    assert.equal(engine.solve(game, 21, 100).answer, "unknown");
  });

  test("a review tells its progress, and a listener that throws cancels it", () => {
    const [engine, game] = [new Engine(exported("net").weights), replay({ moves: ["d1b3", "h5g4", "b1b4"] })];
    const heard = [];
    const moves = engine.analyze(game, 500, (...news) => heard.push(news));
    assert.deepEqual(
      heard,
      [1, 2, 3].map((done) => [done, 3, moves[3 - done]]),
    );
    const stop = () => assert.fail("enough");
    assert.throws(() => engine.analyze(game, 500, stop), /enough/);
    assert.throws(() => engine.hints(game, 3, 4e9, stop), /enough/);
  });

  test("every shipped puzzle can be played to its end", () => {
    const puzzles = JSON.parse(readFileSync(new URL(import.meta.resolve("loa-engine/puzzles.json"))));
    assert.ok(puzzles.length >= 300);
    for (const puzzle of puzzles) {
      const attempt = new PuzzleAttempt(puzzle);
      const wrong = attempt.game.legalMoves().find((move) => move !== attempt.hint);
      assert.deepEqual(attempt.play(wrong), { verdict: "wrong", reply: null });
      assert.deepEqual(attempt.play(attempt.hint), { verdict: "right", reply: puzzle.solution[1] });
      while (!attempt.solved) attempt.play(attempt.hint);
      assert.deepEqual(attempt.game.moves, puzzle.solution);
    }
    assert.throws(() => new PuzzleAttempt({ ...puzzles[0], solution: [] }), /does not end with a winning move/);
    assert.throws(() => new PuzzleAttempt({}), /a puzzle is an object/);
  });

  test("a worker tells the progress of hints and reviews, and can be cancelled", async () => {
    const browser = await launchChromium();
    const seen = await withPackage(browser, async ({ EngineWorker }, weights) => {
      const stale = { name: "stale", depth: 1, calibration: "500 Elo", basis: { target: "500", search: "other" } };
      const levels = JSON.stringify({ format: 2, weights: "", levels: [{ name: "plain", depth: 1 }, stale] });
      const [worker, game] = [await EngineWorker.load(weights, levels), { moves: ["d1b3", "h5g4"] }];
      const cancelled = await worker.hints(game, 2, 4e9, () => worker.cancel()).catch((error) => error.name);
      const done = [];
      await worker.analyze(game, 500, (moves) => done.push(moves));
      const [hints, { answer }] = [await worker.hints(game, 2, 500), await worker.solve(game, 3, 5000)];
      return [cancelled, done, hints.length, answer, await worker.outdatedLevels()];
    }).finally(() => browser.close());
    assert.deepEqual(seen, ["AbortError", [1, 2], 2, "no_win", ["stale"]]);
  });

  test("bad input throws its cause and leaves everything usable", () => {
    const { weights } = exported("net");
    const [game, engine] = [new Game(), new Engine(weights)];
    assert.throws(() => game.play("b1b2"), /file b holds 2 pieces/);
    assert.throws(() => game.play(7), /expected a string/);
    assert.throws(() => new Game("standard", "blitz"), /olympiad/);
    assert.throws(() => engine.evaluate("8/8 w"), Error);
    assert.throws(() => engine.bestMove(game, "brutal", 1), /the levels are easy/);
    assert.throws(() => engine.bestMove(game, "easy"), /expected a number/);
    assert.throws(() => new Engine(weights.subarray(0, 5000)), /cut short/);
    assert.throws(() => new Engine(weights, "{}"), /levels\.json/);
    assert.ok(game.legalMoves().includes(engine.bestMove(game, "easy", 1).move));
  });

  test("changed bytes in weights never trap", () => {
    let state = 1;
    const below = (limit) => (state = (state * 48271) % 0x7fffffff) % limit;
    for (const { weights } of [exported("net"), exported("linear")]) {
      for (let round = 0; round < 200; round++) {
        const changed = Uint8Array.from(weights);
        changed[below(Math.min(changed.length, 1000))] = below(128);
        try {
          new Engine(changed).free();
        } catch (error) {
          assert.match(error.message, /^cannot load the weights/);
        }
      }
    }
  });
});

describe("the UGI adapter", () => {
  function converse(choose, ...lines) {
    const script = `import { serve } from "loa-engine/ugi"; await serve(${choose});`;
    const options = { cwd: here(""), input: lines.join("\r\n"), encoding: "utf8" };
    return spawnSync(process.execPath, ["--input-type=module", "--eval", script], options);
  }

  test("it passes by itself, follows the rules option, and keeps prints off the protocol", () => {
    const choose = async (position, moves) => (console.log("thinking"), position.play(moves[1]), moves[0]);
    const { stdout, stderr, status } = converse(
      choose,
      ...["position fen 6lL/6ll/8/8/8/8/ll6/Ll6 w", "go depth 3"],
      ...["position startpos moves b1b3", "go", "query p1turn", "position startpos moves b1b2"],
      ...["setoption name Rules value olympiad", "position fen 8/8/8/8/2L5/L1l5/6ll/8 w moves a3c3", "query result"],
    );
    const refusal = "info string error: move 1: b1b2 is illegal: file b holds 2 pieces, so b1 moves 2 squares";
    assert.deepEqual(stdout.split("\n"), [
      "bestmove 0000",
      "bestmove a2a8",
      "response false",
      refusal,
      "response draw",
      "",
    ]);
    assert.deepEqual([stderr, status], ["thinking\n", 0]);
  });

  test("it speaks UCI too, and gives no move for a position that it refused", () => {
    const { stdout } = converse((_, moves) => moves[0], "uci", "position startpos moves b1b2", "go wtime 50");
    assert.match(stdout, /default true\nuciok\n.*illegal.*\n.*refused.*\nbestmove 0000\n$/);
  });

  test("an illegal choice ends the engine with its cause", () => {
    const { stdout, stderr, status } = converse(() => "a1a1", "go");
    assert.deepEqual([stdout, status], ["", 1]);
    assert.match(stderr, /choose returned 'a1a1', which is not a legal move/);
  });
});

test("the packed package installs, has types, and its example beats a random player in the arena", () => {
  const app = join(scratch, "app");
  const { name, version } = JSON.parse(readFileSync(here("package.json")));
  const run = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: "utf8" });
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", join(SITE, `../${name}-${version}.tgz`));

  cpSync(here("tests/typed-use.ts"), join(app, "app.ts"));
  run(
    process.execPath,
    here("node_modules/@typescript/native/bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "app.ts",
  );

  const player = `ugi:node ${join(app, "node_modules/loa-engine/examples/ugi-player.js")}`;
  const { wins, losses } = JSON.parse(loa("arena", player, "random", "--pairs", "5", "--threads", "1", "--json"));
  assert.ok(wins >= 8, `${wins} wins and ${losses} losses`);
});

test("compressed, the wasm is under 200 KB, and the page with its weights under 3 MB", (t) => {
  const read = (name) => readFileSync(join(SITE, name));
  const wasm = gzipSync(read("loa_bg.wasm")).length;
  const page = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(read(name)).length, 0);
  t.diagnostic(`gzipped, the wasm is ${wasm} bytes and the page ${page}`);
  assert.ok(wasm < 200_000 && page < 3_000_000);
});
