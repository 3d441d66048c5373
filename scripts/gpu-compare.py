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
BATCH = 16_384
PEER_STEPS = 500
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


def peer_speed(peer: Path, width: int) -> float:
    """Positions a second."""
    line = output_of(
        sys.executable, peer, "--device", "cuda", "--width", width, "--batch", BATCH, "--steps", PEER_STEPS
    )
    speed = re.search(r"(\d+) positions/s", line)
    if speed is None:
        sys.exit(f"error: {peer} printed no `N positions/s`: {line}")
    return float(speed[1])


def train(loa: Path, work: Path, device: str, width: int, samples: str) -> tuple[float, float, str]:
    """Positions a second, the validation loss and the device's name."""
    settings = ["--device", device, "--width", width, "--batch", BATCH, "--samples", samples]
    started = time.perf_counter()
    report = json.loads(
        output_of(loa, "train", work / "games", *settings, "--out", work / f"{device}{width}", "--json")
    )
    return (report["samples"] / (time.perf_counter() - started), report["validation_loss"], report["device"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loa", type=Path, help="a build with the gpu feature (default: build one)")
    parser.add_argument("--peer", type=Path, default=ROOT.parent / "shared/peers/torch_trainer.py")
    parser.add_argument("--games", type=int, default=1_000_000, help="how many to generate and train on")
    parser.add_argument("--samples", default="200M")
    parser.add_argument("--widths", type=int, nargs="+", default=[64, 512])
    args = parser.parse_args()
    if not args.peer.is_file():
        parser.error(f"{args.peer} does not exist; name the PyTorch trainer with --peer")
    if args.loa is None:
        where = ["--manifest-path", ROOT / "Cargo.toml", "--target-dir", ROOT / "target"]
        output_of("cargo", "build", "--release", "--features", "gpu", *where)
        args.loa = ROOT / "target/release/loa"

    rows, is_met = [], True
    with tempfile.TemporaryDirectory() as folder:
        loa, work = args.loa.resolve(), Path(folder)
        games = output_of(loa, "selfplay", "--player", "linear,depth=2", "--games", args.games, "--out", work / "games")
        for width in args.widths:
            peer = peer_speed(args.peer, width)
            gpu, gpu_loss, adapter = train(loa, work, "gpu", width, args.samples)
            cpu, cpu_loss, _ = train(loa, work, "cpu", width, args.samples)
            gap = gpu_loss / cpu_loss - 1
            is_met &= gpu >= MIN_SPEED_RATIO * peer and abs(gap) <= MAX_LOSS_GAP
            speeds = f"{gpu / 1e6:.1f}M | {peer / 1e6:.1f}M | {gpu / peer:.1f}x | {cpu / 1e6:.1f}M"
            rows.append(f"| {width} | {speeds} | {gpu_loss:.6f} | {cpu_loss:.6f} | {gap:+.3%} |")

    print(f"{games}\n{adapter}: positions a second over {args.samples} samples at batch {BATCH}\n")
    print("| Width | GPU | PyTorch | Ratio | CPU | GPU loss | CPU loss | Gap |", "|---" * 8 + "|", *rows, sep="\n")
    if not is_met:
        sys.exit("error: the GPU path is too slow, or its loss is too far from the CPU path's")


if __name__ == "__main__":
    main()
