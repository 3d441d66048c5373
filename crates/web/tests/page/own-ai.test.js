import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { Engine, Game } from "loa-engine";
import { exported } from "../harness.js";
import { file, visit } from "./player.js";

const [net, linear] = [exported("net"), exported("linear")];
const levelsJson = (...levels) => JSON.stringify({ format: 2, weights: "weights.json", levels });
const linearWith = (levels) => [file("weights.json", linear.weights), file("levels.json", levels)];

async function load(player, files, message) {
  await player.page.setInputFiles("#export-files", files);
  await player.sees(message, "#export-message");
}

test("the user's export plays, also after a reload, and Restart interrupts it", async (t) => {
  const player = await visit(t);
  const levels = levelsJson({ name: "slow", movetime: 600_000 }, { name: "club", depth: 2 });
  await player.press("New game");
  await load(player, readdirSync(linear.path("")).map(linear.path), "Loaded weights.json, with its levels");
  await load(player, [file("<b>.json", linear.weights), file("levels.json", levels)], "Loaded <b>.json");
  await player.reload();
  await player.newGame("Slow");
  await player.play("b1b3");
  await player.sees("Slow AI is thinking");
  await player.press("Restart");
  await player.sees("Your move");

  await player.newGame("Club", "White");
  await player.sees("Club AI played");
  const stored = await player.page.evaluate(() => Object.values(localStorage).map((text) => JSON.parse(text)));
  const { seed } = stored.find(({ ai }) => ai?.level === "club").ai;
  const game = new Game();
  game.play(new Engine(linear.weights, levels).bestMove(game, "club", seed).move);
  assert.deepEqual(await player.moves(), game.notation);
});

test("wrong files, another export's levels and full storage each get a message", async (t) => {
  const player = await visit(t);
  const basis = { target: "100", search: "0123456789abcdef" };
  await player.press("New game");
  await load(player, file("photo.png", "\x89PNG"), /unchanged.*neither a net nor JSON/s);
  await load(player, file("weights.safetensors", net.weights.subarray(0, 9000)), "cut short");
  await load(player, linear.path("levels.json"), "The weights are missing");
  await load(player, linearWith(net.levels), /unchanged.*levels belong to another export/);
  await load(
    player,
    linearWith(levelsJson({ name: "club", depth: 2, calibration: "+100", basis })),
    /other weights.*club/,
  );

  await player.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    // This is how a browser reports that its quota is used up.
    IDBObjectStore.prototype.put = function (...values) {
      const request = put.apply(this, values);
      this.transaction.abort();
      return request;
    };
  });
  await load(player, linearWith(linear.levels), /storage is full.*only until the page closes/);
});
