// The adapter's options and scores, alone and under `loa tune` and `loa relabel`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { here, loa, scratch } from "./harness.js";

const EXAMPLE = `ugi:node '${here("examples/ugi-player.js")}'`;

function converse(choose, options, ...lines) {
  const script = `import { serve } from "loa-engine/ugi"; await serve(${choose}, ${JSON.stringify({ options })});`;
  const settings = { cwd: here(""), input: lines.join("\n"), encoding: "utf8" };
  return spawnSync(process.execPath, ["--input-type=module", "--eval", script], settings);
}

test("options are declared, checked and passed with their types", () => {
  const options = {
    depth: { default: 2, min: -1, max: 4 },
    bold: { default: false },
    style: { default: "calm", choices: ["calm", "Wild"] },
  };
  const choose = (_, moves, values) => (console.log(JSON.stringify(values)), moves[0]);
  const settings = ["DEPTH value -1", "depth value 5", "bold value TRUE", "style value wild"];
  const lines = ["ugi", "go", ...settings.map((setting) => `setoption name ${setting}`), "go"];
  const { stdout, stderr } = converse(choose, options, ...lines);
  assert.match(stdout, /^option name depth type spin default 2 min -1 max 4$/m);
  assert.match(stdout, /^info string error: .*from -1 to 4, not `5`$/m);
  assert.deepEqual(stderr.trim().split("\n").map(JSON.parse), [
    { depth: 2, bold: false, style: "calm" },
    { depth: -1, bold: true, style: "Wild" },
  ]);
});

test("without options, a third parameter keeps its own default", () => {
  const choose = (_, [move], score = 41.5) => ({ move, score });
  assert.equal(converse(choose, undefined, "go").stdout, "info score cp 42\nbestmove b1b3\n");
});

test("a malformed option or score ends the engine with its cause", () => {
  const first = (_, moves) => moves[0];
  for (const [choose, options, cause] of [
    [first, { weight: { default: 0.5, min: 0, max: 1 } }, /`weight`: .*all whole/],
    [first, { weight: 3 }, /`weight`: a number needs a default/],
    [first, { rules: { default: true } }, /already has an option/],
    [(_, [move]) => ({ move, score: NaN }), {}, /the score NaN, which is not a number/],
  ]) {
    const { stdout, stderr, status } = converse(choose, options, "go");
    assert.deepEqual([stdout, status], ["", 1]);
    assert.match(stderr, cause);
  }
});

test("`loa tune` moves the example's options", () => {
  const flags = ["--pairs", "30", "--rate", "0.5", "--match-pairs", "0", "--max-plies", "60", "--out", "tuned"];
  loa("tune", EXAMPLE, ...flags);
  const tuned = readFileSync(join(scratch, "tuned/tuned.player"), "utf8");
  assert.match(tuned, /option\.centre=\d+,option\.hindrance=\d+/);
  assert.doesNotMatch(tuned, /centre=100,option\.hindrance=50/);
});

test("`loa relabel` stores the example's scores, also for a forced pass", () => {
  writeFileSync(join(scratch, "pass.pgn"), '[FEN "6lL/6ll/8/8/8/8/ll6/Ll6 w"]\n\n1. 0000 a2c4 *\n');
  loa("relabel", "pass.pgn", "--player", EXAMPLE, "--scale", "1", "--out", "scored");
  loa("convert", "scored", "--positions", "--out", "scored.csv");
  const [header, ...rows] = readFileSync(join(scratch, "scored.csv"), "utf8").trim().split("\n");
  const [pass, reply] = rows.map((row) => Number(row.split(",")[header.split(",").indexOf("score")]));
  assert.ok(reply !== 0 && pass === -reply, `${pass} and ${reply}`);
});
