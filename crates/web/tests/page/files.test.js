import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { initSync, readGames } from "../../page/generated/notation.js";
import { here, loa, NEARLY_WON, scratch, SITE } from "../harness.js";
import { visit } from "./player.js";

const FACTS = ["start", "rules", "moves", "first", "second", "result", "ending"];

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

test("a table lists its games with their players and results, and names a bad row", async (t) => {
  const player = await visit(t);
  const rows = ["North;South;b1b3 a2c2;0-1", "East;West;b1b2;1-0", `South;North;${NEARLY_WON} e1e5;`];
  await player.openFile(["Club games;;;", "", "First;Second;Moves;Result", ...rows].join("\r\n"), "club.csv");
  await player.sees(/1 game that cannot be read.*line 5: move 1.*North – South.*South wins.*South – North/, "dialog");
  await player.pick("South – North");
  await player.sees(/South wins.*Black joined/);
  assert.deepEqual(await player.seats(), ["South", "North"]);
  assert.equal((await player.moves()).length, 9);

  await player.openFile(`moves,result\n${"b1b3,1\n".repeat(501)}`, "many.csv");
  await player.sees("These are the first 500", "dialog");
});

test("the page's reader finds the games in a table that loa convert does", () => {
  initSync({ module: readFileSync(join(SITE, "notation_bg.wasm")) });
  const games = `first,second,moves,result\n'=Zoë,"Bob, Jr.",1. Ldb3 a2-c2,-1\nbob,ann,${NEARLY_WON} e1e5,\n`;
  const moves = "game_id,ply,first,second,move,result\nx,1,ann,bob,d1b3,\nx,2,,,a2c2,1-0\ny,1,bob,ann,c1c3,0\n";
  const files = [
    ["games.csv", games],
    ["moves.csv.gz", gzipSync(moves)],
    ["moves.txt", Buffer.from(`\ufeffScraped\r\n${moves.replaceAll(",", "\t")}`, "utf16le")],
    ["results.tsv", "first\tsecond\tresult\nann\tbob\t1\n"],
    ["dataset.csv", readFileSync(here("../../tests/samples/v2/csv-dataset/games-000000.csv"))],
  ];
  const facts = ({ games, faults }) => [faults, games.map((game) => FACTS.map((name) => game[name]))];
  for (const [name, content] of files) {
    writeFileSync(join(scratch, name), content);
    loa("convert", name, "--out", `${name}.pgn`);
    const [read, converted] = [name, `${name}.pgn`].map((file) => readGames(file, readFileSync(join(scratch, file))));
    assert.notEqual(read.games.length, 0, name);
    assert.deepEqual(facts(read), facts(converted), name);
  }
});

test("a file that cannot be opened says why, and changes nothing", async (t) => {
  const player = await visit(t);
  await player.play("b1b3");
  await player.sees("Easy AI played");
  const files = [
    ["game.pgn", "1. b1b2", /Cannot open game.pgn.*file b holds 2 pieces/],
    ["empty.txt", "", "holds no moves"],
    ["unclear.pgn", `${tags({ White: "a", Black: "b" })}1. b1b3 1-0`, "whether White or Black moved first"],
    ["games.csv", "moves,winner\nb1b3,ann\n", /no column is named .?result.*winner/i],
    ["rows.csv", "game,ply,move\n7,1,b1b3\n7,3,c1c3\n", /line 3, game 7: move 3 follows move 1/i],
    ["games.parquet", "PAR1", "loa convert"],
    ["bomb.txt.gz", gzipSync(" ".repeat(17 << 20)), "too large"],
  ];
  for (const [name, content, words] of files) {
    await player.openFile(content, name);
    await player.sees(words);
  }
  assert.equal((await player.moves()).length, 2);
});
