"""The measurements of compare.sh. Each gives loa's rate and the rate that it is compared with."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

LOA, BASELINE, SHARED = sys.argv[1], sys.argv[2], Path(sys.argv[3])
BASELINE_NET = str(SHARED / "baseline/quad.w")
PERFT_LEAVES = 1_938_494_632
SAMPLES = 10_000_000
GAME = ["c8e6", "h4f6", "e1f2", "h2f4", "b8d6", "h3f5", "b1e4", "h5e5"]

Measurement = tuple[str, float, float]


def timed(*commands: list[str]) -> tuple[float, str]:
    """Runs the commands side by side; gives the wall time and the first one's output."""
    started = time.perf_counter()
    running = [
        subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) for words in commands
    ]
    outputs = [process.communicate()[0] for process in running]
    if any(process.returncode for process in running):
        sys.exit("\n".join(outputs))
    return time.perf_counter() - started, outputs[0]


def nodes_per_second(*command: str) -> float:
    engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert engine.stdin and engine.stdout
    nodes = milliseconds = 0
    for plies in range(1, len(GAME) + 1):
        print(f"position startpos moves {' '.join(GAME[:plies])}\ngo movetime 100", file=engine.stdin, flush=True)
        info = "".join(takewhile(lambda line: not line.startswith("bestmove"), engine.stdout))
        nodes += int(re.findall(r" nodes (\d+)", info)[-1])
        milliseconds += int(re.findall(r" time (\d+)", info)[-1])
    engine.communicate("quit\n")
    return 1000 * nodes / milliseconds


def selfplay(out: Path, player: str, games: int, threads: int = 1, seed: int = 1) -> list[str]:
    settings = f"--games {games} --threads {threads} --seed {seed} --json"
    return [LOA, "selfplay", "--player", player, "--out", str(out), *settings.split()]


def train(data: Path, out: Path, threads: int = 1) -> list[str]:
    return [LOA, "train", str(data), "--out", str(out), *f"--width 64 --samples {SAMPLES} --threads {threads}".split()]


def measure(work: Path) -> Iterator[Measurement]:
    ours, theirs = (timed([LOA, "perft", "6", "--threads", "1"])[0], timed([BASELINE, "perft", "6"])[0])
    yield "perft 6, leaves/s", PERFT_LEAVES / ours, PERFT_LEAVES / theirs

    games, quick = work / "games", "net,soft_nodes=50"
    together = timed(selfplay(games, quick, 8000, threads=2))[0]
    apart = timed(*(selfplay(work / f"half{seed}", quick, 4000, seed=seed) for seed in (1, 2)))[0]
    yield ("self-play on two threads against two processes, games/s", 8000 / together, 8000 / apart)

    their_games, their_net = work / "their-games", str(work / "their-net")
    their_selfplay, text = timed([BASELINE, "gen", BASELINE_NET, "400", "20000", "1", str(their_games)])
    _, positions, nodes = map(int, re.findall(r"\d+", text))
    # About as many positions as ours, so that both trainers' data take the same room in the cache.
    their_games.write_bytes(their_games.read_bytes() * 13)

    net = work / "net"
    ours = timed(train(games, net))[0]
    theirs = timed([BASELINE, "fit", "quad", str(SAMPLES), "0.3", their_net, str(their_games)])[0]
    yield "training against the baseline, samples/s", SAMPLES / ours, SAMPLES / theirs
    text = timed([sys.executable, str(SHARED / "peers/torch_trainer.py")])[1]
    yield ("training against PyTorch, samples/s", SAMPLES / ours, float(re.findall(r"(\d+) positions/s", text)[0]))
    together = timed(train(games, work / "net2", threads=2))[0]
    apart = timed(*(train(games, work / name) for name in ("net3", "net4")))[0]
    yield ("training on two threads against two processes, samples/s", SAMPLES / together, 2 * SAMPLES / apart)

    # The net just trained has the baseline's size, whatever the shipped one has.
    ours = nodes_per_second(LOA, "ugi", "--player", str(net))
    yield "search, nodes/s", ours, nodes_per_second(BASELINE, "ugi", BASELINE_NET)
    trial = json.loads(timed(selfplay(work / "trial", f"{net},soft_nodes=400", 100))[1])
    soft_nodes = round(400 * nodes / positions / trial["nodes_per_move"])
    ours, text = timed(selfplay(work / "deep", f"{net},soft_nodes={soft_nodes}", 600))
    summary = json.loads(text)
    yield "self-play, nodes a move", summary["nodes_per_move"], nodes / positions
    yield ("self-play, positions/s", summary["positions"] / ours, positions / their_selfplay)


def main() -> None:
    rates: dict[str, list[tuple[float, float]]] = {}
    for _ in range(int(sys.argv[4])):
        with tempfile.TemporaryDirectory() as work:
            for name, ours, theirs in measure(Path(work)):
                rates.setdefault(name, []).append((ours, theirs))
    for name, pairs in rates.items():
        ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
        ratios = sorted(a / b for a, b in pairs)
        spread = f"({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"{name:<58}{ours:>15,.0f}{theirs:>15,.0f}{statistics.median(ratios):>7.2f}x {spread}")


main()
