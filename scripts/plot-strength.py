"""Draws the matches that scripts/measure-strength.sh played: plot-strength.py FOLDER OUT.svg."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

MATCHES = {
    "10ms": "Equal time, 10 ms a move",
    "500ms": "Equal time, 500 ms a move",
    "quarter": "A quarter of the time, 25 ms against 100",
    "tenth": "A tenth of the time, 10 ms against 100",
    "scrambled": "Scrambled Eggs, 10 ms",
    "olympiad": "Olympiad rules, 10 ms",
    "linear": "Linear weights on both sides, 10 ms",
}


def main(folder: Path, out: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "loa", "font.size": 10})
    figure, axes = plt.subplots(figsize=(8, 3), layout="constrained")
    for name, label in MATCHES.items():
        match = json.loads((folder / f"{name}.json").read_text())
        row, elo = f"{label} ({match['games']:,} games)", match["elo"]
        axes.errorbar(elo, row, xerr=[[elo - match["elo_low"]], [match["elo_high"] - elo]], fmt="o", color="#0072b2")
        axes.annotate(f"{elo:+.0f}", (match["elo_high"], row), (5, 0), textcoords="offset points", va="center")
    axes.axvline(0, color="#555555", linewidth=1)
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.1)
    axes.set_xlabel("Elo over the baseline, with its 95% interval")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(out, metadata={"Date": None})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
