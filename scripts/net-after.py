"""Prints the best net that a run had within some CPU-minutes: net-after.py RUN MINUTES.

It exits with 1 if the run has not yet used that much time.
"""

import json
import sys
from pathlib import Path


def main(run: Path, minutes: float) -> None:
    path = run / "run.json"
    if not path.exists():
        sys.exit(1)
    state = json.loads(path.read_text())
    if state["cpu_seconds"] < 60 * minutes:
        sys.exit(1)
    generation = max(
        candidate["generation"]
        for candidate in state["candidates"]
        if candidate["model"] == "net" and candidate["promoted"] and candidate["cpu_seconds"] <= 60 * minutes
    )
    print(run / "weights" / f"net-{generation}.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
