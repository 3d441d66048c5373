// Times the wasm in Chromium beside native loa. Run scripts/build-web.sh first, and keep the machine quiet.
//
//     node crates/web/benchmark.js [GAMES]
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { here, launchChromium, LOA, withPackage } from "./tests/harness.js";

const GAMES = Number(process.argv[2] ?? 50);
/** Each of these positions is searched to this depth, by wasm and by native code in turn. */
const [POSITIONS, DEPTH, ROUNDS] = [12, 15, 3];
const SIMD = process.arch === "x64" ? "avx2" : "neon";

/** Hard plays itself from varied openings. Each answer is timed as the page sees it, from asking to receiving. */
async function playHard({ EngineWorker, Game }, weights, levels, games) {
  const [worker, answers] = [await EngineWorker.load(weights, levels), []];
  for (let seed = 0; seed < games; seed++) {
    const game = new Game();
    for (const choice of [seed, 7 * seed + 3]) game.play(game.legalMoves()[choice % game.legalMoves().length]);
    while (!game.result) {
      const started = performance.now();
      const { move } = await worker.bestMove(game, "hard", seed);
      answers.push({ ms: performance.now() - started, fen: game.fen, ply: game.moves.length });
      game.play(move);
    }
  }
  return answers;
}

async function searchWasm({ EngineWorker }, weights, levels, { fens, depth }) {
  const deep = JSON.stringify({ ...JSON.parse(levels), levels: [{ name: "deep", depth }] });
  const worker = await EngineWorker.load(weights, deep);
  const started = performance.now();
  let nodes = 0;
  for (const start of fens) nodes += (await worker.bestMove({ start, moves: [] }, "deep", 0)).nodes;
  return { nodes, ms: performance.now() - started };
}

async function searchNative({ fens, depth }) {
  const player = `${here("dist/export/weights.safetensors")},hash=16`;
  const engine = spawn(LOA, ["ugi", "--player", player, "--simd", SIMD], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: engine.stdout })[Symbol.asyncIterator]();
  /** Gives the last count of nodes before the reply. */
  async function ask(request, reply) {
    engine.stdin.write(`${request}\n`);
    for (let nodes = 0; ;) {
      const { value: line, done } = await lines.next();
      if (done) throw new Error("loa ugi has exited");
      if (line.startsWith(reply)) return nodes;
      nodes = Number(/ nodes (\d+)/.exec(line)?.[1] ?? nodes);
    }
  }
  await ask("isready", "readyok");
  const started = performance.now();
  let nodes = 0;
  for (const fen of fens) nodes += await ask(`uginewgame\nposition fen ${fen}\ngo depth ${depth}`, "bestmove");
  const ms = performance.now() - started;
  engine.stdin.end();
  return { nodes, ms };
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

const browser = await launchChromium();
const answers = await withPackage(browser, playHard, GAMES);
const times = answers.map(({ ms }) => ms);
const [median, p99, most] = [0.5, 0.99, 1].map((share) => quantile(times, share).toFixed(1));
console.log(`Chromium ${browser.version()}`);
console.log(`hard, ${times.length} positions: median ${median} ms, 99% within ${p99} ms, slowest ${most} ms`);

const middles = answers.filter(({ ply }) => [6, 13, 20].includes(ply));
const task = { fens: middles.slice(0, POSITIONS).map(({ fen }) => fen), depth: DEPTH };
const [wasm, native] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  wasm.push(await withPackage(browser, searchWasm, task));
  native.push(await searchNative(task));
}
await browser.close();

const speeds = Object.entries({ wasm, [`native ${SIMD}`]: native }).map(([name, runs]) => {
  const perSecond = runs.map(({ nodes, ms }) => (1000 * nodes) / ms);
  const speed = quantile(perSecond, 0.5);
  console.log(`${name}: ${(speed / 1e6).toFixed(2)}M nodes/s (median of ${ROUNDS} runs of ${runs[0].nodes} nodes)`);
  return speed;
});
console.log(`wasm / native: ${(speeds[0] / speeds[1]).toFixed(2)}`);
