"""Draws Elo by CPU time from the matches that scripts/measure-strength.sh played: plot-strength.py FOLDER OUT.svg."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt


def main(folder: Path, out: Path) -> None:
    played = {
        int(path.stem.removeprefix("after-")): json.loads(path.read_text()) for path in folder.glob("after-*.json")
    }
    minutes = sorted(played)
    matches = [played[time] for time in minutes]
    elos = [match["elo"] for match in matches]
    below = [match["elo"] - match["elo_low"] for match in matches]
    above = [match["elo_high"] - match["elo"] for match in matches]

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "loa", "font.size": 10})
    figure, axes = plt.subplots(figsize=(7, 3.2), layout="constrained")
    axes.errorbar(minutes, elos, yerr=[below, above], fmt="o-", color="#0072b2", capsize=3)
    for time, elo in zip(minutes, elos, strict=True):
        axes.annotate(f"{elo:+.0f}", (time, elo), (8, -12), textcoords="offset points")
    axes.axhline(0, color="#555555", linewidth=1)
    axes.set_xscale("log")
    axes.set_xticks(minutes, [str(time) for time in minutes])
    axes.minorticks_off()
    axes.margins(x=0.1)
    axes.set_xlabel("CPU-minutes of one loa run, from nothing")
    axes.set_ylabel("Elo over the earlier version")
    axes.set_title(f"10 ms a move; {matches[0]['games']} games for each point, with its 95% interval", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(out, metadata={"Date": None})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
