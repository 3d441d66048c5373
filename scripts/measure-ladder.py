#!/usr/bin/env python3
"""Plays each level of a ladder against the one below, on fresh openings, and checks that the steps are even.

Games are added only to steps whose 95% interval still crosses the limit, so an even ladder is confirmed cheaply. The
exit status is 1 if a step is measured outside the limit.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

LOA = os.environ.get("LOA", str(Path(__file__).resolve().parent.parent / "target/release/loa"))
FIRST_PAIRS = 400


@dataclass
class Step:
    """A match that grows: `loa arena` resumes it from its folder."""

    upper: str
    lower: str
    folder: Path
    seed: int
    pairs: int = 0
    elo: float = 0
    error: float = 0

    def play(self, pairs: int) -> None:
        flags = ["--pairs", str(pairs), "--seed", str(self.seed), "--out", str(self.folder), "--json"]
        done = subprocess.run(
            [LOA, "arena", self.upper, self.lower, *flags], capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            sys.exit(done.stderr)
        match = json.loads(done.stdout)
        if None in (match["elo_low"], match["elo_high"]):
            sys.exit(f"error: {self.upper} against {self.lower} is too one-sided to measure")
        self.pairs = pairs
        self.elo = match["elo"]
        self.error = (match["elo_high"] - match["elo_low"]) / 2


def spacing_of(steps: list[Step]) -> float:
    return sum(step.elo for step in steps) / len(steps)


def settle(steps: list[Step], limit: float, most_pairs: int) -> None:
    """Doubles the games of each step that is not clearly within the limit or beyond it."""
    while True:
        spacing = spacing_of(steps)
        unclear = [step for step in steps if abs(abs(step.elo - spacing) - limit) < step.error]
        growing = [step for step in unclear if step.pairs < most_pairs]
        if not growing:
            return
        for step in growing:
            step.play(min(2 * step.pairs, most_pairs))


def report(anchor: Step, steps: list[Step], limit: float) -> bool:
    """Prints a table in Markdown, and gives whether every step is within the limit."""
    spacing = spacing_of(steps)
    print("| Level | Elo | Step | From the spacing | Games |\n|---|---|---|---|---|")
    print(f"| `1` | {anchor.elo:+.0f} ± {anchor.error:.0f} | | | {2 * anchor.pairs:,} |")
    elo = anchor.elo
    error = anchor.error
    for number, step in enumerate(steps, 2):
        elo += step.elo
        error = math.hypot(error, step.error)
        measured = f"{step.elo:+.0f} ± {step.error:.0f} | {step.elo - spacing:+.0f}"
        print(f"| `{number}` | {elo:+.0f} ± {error:.0f} | {measured} | {2 * step.pairs:,} |")
    within = sum(abs(step.elo - spacing) <= limit for step in steps)
    surely = sum(abs(step.elo - spacing) + step.error <= limit for step in steps)
    print(
        f"\nThe spacing is {spacing:.0f}. Of {len(steps)} steps, {within} measure within {limit:.0f} Elo of it", end=""
    )
    print(f", and so do the whole 95% intervals of {surely}.")
    return within == len(steps)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", nargs="?", default="net", help="an export's folder (default: the shipped net)")
    parser.add_argument("--rungs", type=int, default=10, help="how many levels its ladder has (default: 10)")
    parser.add_argument("--limit", type=float, default=60, help="how far a step may be from the spacing (default: 60)")
    parser.add_argument("--most-pairs", type=int, default=1600, help="the most pairs for one step (default: 1600)")
    parser.add_argument("--seed", type=int, default=2718, help="the first of the matches' seeds (default: 2718)")
    args = parser.parse_args()
    if args.rungs < 2:
        parser.error("a ladder has at least 2 rungs")

    players = ["classic", *(f"{args.export},level={number}" for number in range(1, args.rungs + 1))]
    with tempfile.TemporaryDirectory() as work:
        pairings = enumerate(zip(players[1:], players))
        anchor, *steps = [Step(upper, lower, Path(work, str(n)), args.seed + n) for n, (upper, lower) in pairings]
        for step in [anchor, *steps]:
            step.play(min(FIRST_PAIRS, args.most_pairs))
        settle(steps, args.limit, args.most_pairs)
    return 0 if report(anchor, steps, args.limit) else 1


if __name__ == "__main__":
    sys.exit(main())
