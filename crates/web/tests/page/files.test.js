import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { loa, NEARLY_WON, scratch } from "../harness.js";
import { visit } from "./player.js";

const tags = (values) => Object.entries(values).reduce((text, [name, value]) => `${text}[${name} "${value}"]\n`, "");

test("a game saved as White against Hard opens in a fresh browser as it was, and loa reads it", async (t) => {
  const [saver, opener] = await Promise.all([visit(t), visit(t)]);
  await saver.newGame("Hard", "White", "Scrambled Eggs");
  await saver.sees("Hard AI played");
  const pgn = await saver.savedText();
  await opener.openFile(pgn);
  await opener.sees(/Your move.*Hard AI played/);
  assert.deepEqual(await opener.seats(), ["You", "Hard AI"]);
  assert.deepEqual(await opener.squares(".own"), await saver.squares(".own"));

  writeFileSync(join(scratch, "saved.pgn"), pgn);
  loa("convert", "saved.pgn", "--out", "saved.csv");
  const move = (await saver.moves())[0].replace(/[-x]/, "");
  assert.match(readFileSync(join(scratch, "saved.csv"), "utf8"), new RegExp(`standard,Hard AI,You,,,${move},`));
});

test("a game between others keeps its players and its result, on the screen and when saved", async (t) => {
  const player = await visit(t);
  const games = [
    ["1-0", "connection", `${NEARLY_WON} e1e5`, /<b>North wins.*Black joined/],
    ["0-1", "resignation", "b1b3", /South wins.*Black resigned/],
    ["1/2-1/2", "ply_limit", "b1b3 a3c1", /Draw.*limit on its length/],
  ];
  for (const [Result, Termination, moves, words] of games) {
    const stated = { P1: "<b>North", P2: "South", Result, Rules: "standard", Termination };
    await player.openFile(`${tags(stated)}\n${moves} ${Result}\n`);
    await player.sees(words);
    assert.deepEqual(await player.seats(), ["<b>North", "South"]);
    assert.deepEqual(await player.squares(".own"), []);
    const saved = await player.savedText();
    for (const tag of tags(stated).trim().split("\n")) assert.ok(saved.includes(tag), tag);
  }
});

test("the page opens PGN, SGF and lists as loa does", async (t) => {
  const player = await visit(t);
  const version01 = tags({ Event: "Lines of Action", P1: "You", P2: "Easy AI", Result: "*", Rules: "standard" });
  const files = [
    ["site.pgn", '[P1 "a"]\n[P2 "b"]\n\n1. Ldb3 { [%clk 0:03:00] } 1... Lc2 1-0\n', "d1-b3 a2-c2"],
    ["lines.pgn", "1. e1e3 (1. b1b3 a2c2 (1... h7f7)) 1... h6f6 $1 *", "e1-e3 h6-f6"],
    ["site.sgf", "(;GM[9]SU[Loa 12 100];B[0 Start];B[1 C1-C3  ];W[2 H2-F2  ])", "c1-c3 h2-f2"],
    ["post.txt", Buffer.from("\ufeffClub final\r\n1. b1–b3\r\nThe usual reply:\r\na3xc1", "utf16le"), "b1-b3 a3xc1"],
    ["old.pgn.gz", gzipSync("1. g1g3 h7f7 *"), "g1-g3 h7-f7"],
    ["version-0.1.pgn", `${version01}\n1. c1c3 a2c2\n*\n`, "c1-c3 a2-c2"],
  ];
  for (const [name, content, moves] of files) {
    await player.openFile(content, name);
    await player.sees(moves.slice(-5), "#moves");
    assert.deepEqual(await player.moves(), moves.split(" "));
  }
  assert.deepEqual(await player.seats(), ["You", "Easy AI"]);

  await player.openFile("1. b1b3 *\n1. b1b2 *\n1. f1f3 0-1");
  await player.sees(/1 game that cannot be read.*line 2/, "dialog");
  await player.pick("White wins");
  assert.deepEqual(await player.moves(), ["f1-f3"]);
});

test("a file that cannot be opened says why, and changes nothing", async (t) => {
  const player = await visit(t);
  await player.play("b1b3");
  await player.sees("Easy AI played");
  const files = [
    ["game.pgn", "1. b1b2", /Cannot open game.pgn.*file b holds 2 pieces/],
    ["empty.txt", "", "holds no moves"],
    ["unclear.pgn", `${tags({ White: "a", Black: "b" })}1. b1b3 1-0`, "whether White or Black moved first"],
    ["games.csv", "moves,result\nb1b3,1\n", "loa convert"],
    ["bomb.txt.gz", gzipSync(" ".repeat(17 << 20)), "too large"],
  ];
  for (const [name, content, words] of files) {
    await player.openFile(content, name);
    await player.sees(words);
  }
  assert.equal((await player.moves()).length, 2);
});
