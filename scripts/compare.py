"""The measurements of compare.sh. Each gives loa's rate and the rate that it is compared with."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

LOA, EARLIER, ROUNDS = sys.argv[1], sys.argv[2], int(sys.argv[3])
PERFT_LEAVES = 1_938_494_632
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


def selfplay(loa: str, out: Path, games: int, threads: int = 1, seed: int = 1) -> list[str]:
    settings = f"--player net,soft_nodes=50 --games {games} --threads {threads} --seed {seed}"
    return [loa, "selfplay", "--out", str(out), *settings.split()]


def train(loa: str, data: Path, out: Path, settings: str, threads: int = 1) -> list[str]:
    return [loa, "train", str(data), "--out", str(out), "--threads", str(threads), *settings.split()]


def measure_training(work: Path, games: Path, kind: str, samples: int, flags: str) -> Iterator[Measurement]:
    settings = f"{flags} --samples {samples}"
    ours = samples / timed(train(LOA, games, work / kind, settings))[0]
    if flags:
        theirs = samples / timed(train(EARLIER, games, work / f"earlier {kind}", settings))[0]
        yield f"training {kind} against the earlier revision, samples/s", ours, theirs
    else:
        text = timed([sys.executable, str(Path(__file__).with_name("torch_net.py"))])[1]
        yield f"training {kind} against PyTorch, samples/s", ours, float(re.findall(r"(\d+) positions/s", text)[0])
    together = timed(train(LOA, games, work / f"{kind} together", settings, threads=2))[0]
    apart = timed(*(train(LOA, games, work / f"{kind} {half}", settings) for half in (1, 2)))[0]
    yield f"training {kind} on two threads against two processes", samples / together, 2 * samples / apart


def measure(work: Path) -> Iterator[Measurement]:
    ours, theirs = (timed([loa, "perft", "6", "--threads", "1"])[0] for loa in (LOA, EARLIER))
    yield "perft 6 against the earlier revision, leaves/s", PERFT_LEAVES / ours, PERFT_LEAVES / theirs

    together = timed(selfplay(LOA, work / "together", 4000, threads=2))[0]
    apart = timed(*(selfplay(LOA, work / f"half{seed}", 2000, seed=seed) for seed in (1, 2)))[0]
    yield "self-play on two threads against two processes, games/s", 4000 / together, 4000 / apart

    # Both revisions can read the games that the earlier one writes.
    games = work / "games"
    timed(selfplay(EARLIER, games, 8000, threads=2))
    yield from measure_training(work, games, "the usual net", 4_000_000, "")
    yield from measure_training(work, games, "windows", 10_000_000, "--width 64")

    ours, theirs = (nodes_per_second(loa, "ugi") for loa in (LOA, EARLIER))
    yield "search with each one's net, nodes/s", ours, theirs
    ours, theirs = (nodes_per_second(loa, "ugi", "--player", "data/judge.safetensors") for loa in (LOA, EARLIER))
    yield "search with the same net of windows, nodes/s", ours, theirs


def main() -> None:
    rates: dict[str, list[tuple[float, float]]] = {}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as work:
            for name, ours, theirs in measure(Path(work)):
                rates.setdefault(name, []).append((ours, theirs))
    for name, pairs in rates.items():
        ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
        ratios = sorted(a / b for a, b in pairs)
        spread = f"({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"{name:<64}{ours:>15,.0f}{theirs:>15,.0f}{statistics.median(ratios):>7.2f}x {spread}")


main()
