#!/usr/bin/env python3
"""Times `loa train --device gpu` beside a PyTorch trainer, and holds its validation loss against the CPU path's.

Our time is the whole process, from opening the Parquet files to writing the weights. The peer's is its steps alone.
It fails unless we are twice as fast with a loss within 1%.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH = 32_768
PEER_STEPS = 200
MIN_SPEED_RATIO = 2.0
MAX_LOSS_GAP = 0.01


def output_of(*command: object) -> str:
    """Runs a command, showing its errors, and ends this script if it fails."""
    words = [str(word) for word in command]
    print("$", *words, file=sys.stderr, flush=True)
    done = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"error: that command exited with {done.returncode}")
    return done.stdout


def peer_speed(peer: Path) -> float:
    """Positions a second."""
    line = output_of(sys.executable, peer, "--device", "cuda", "--batch", BATCH, "--steps", PEER_STEPS)
    speed = re.search(r"(\d+) positions/s", line)
    if speed is None:
        sys.exit(f"error: {peer} printed no `N positions/s`: {line}")
    return float(speed[1])


def train(loa: Path, work: Path, device: str, samples: str) -> tuple[float, float, str]:
    """Positions a second, the validation loss and the device's name."""
    settings = ["--device", device, "--batch", BATCH, "--samples", samples]
    started = time.perf_counter()
    report = json.loads(output_of(loa, "train", work / "games", *settings, "--out", work / device, "--json"))
    return (report["samples"] / (time.perf_counter() - started), report["validation_loss"], report["device"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loa", type=Path, help="a build with the gpu feature (default: build one)")
    parser.add_argument("--games", type=int, default=1_000_000, help="how many to generate and train on")
    parser.add_argument("--samples", default="100M")
    args = parser.parse_args()
    if args.loa is None:
        where = ["--manifest-path", ROOT / "Cargo.toml", "--target-dir", ROOT / "target"]
        output_of("cargo", "build", "--release", "--features", "gpu", *where)
        args.loa = ROOT / "target/release/loa"

    with tempfile.TemporaryDirectory() as folder:
        loa, work = args.loa.resolve(), Path(folder)
        settings = ["--player", "linear,depth=2", "--games", args.games, "--seed", 1]
        games = output_of(loa, "selfplay", *settings, "--out", work / "games")
        peer = peer_speed(ROOT / "scripts/torch_net.py")
        gpu, gpu_loss, adapter = train(loa, work, "gpu", args.samples)
        cpu, cpu_loss, _ = train(loa, work, "cpu", args.samples)

    gap = gpu_loss / cpu_loss - 1
    print(f"{games}\n{adapter}: positions a second over {args.samples} samples at batch {BATCH}\n")
    print(f"GPU {gpu:,.0f}; PyTorch {peer:,.0f}; ratio {gpu / peer:.1f}; CPU {cpu:,.0f}")
    print(f"validation loss on the GPU {gpu_loss:.6f}, on the CPU {cpu_loss:.6f}: {gap:+.3%}")
    if gpu < MIN_SPEED_RATIO * peer or abs(gap) > MAX_LOSS_GAP:
        sys.exit("error: the GPU path is too slow, or its loss is too far from the CPU path's")


if __name__ == "__main__":
    main()
