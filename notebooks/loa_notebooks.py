"""What the notebooks share: calling `loa`, and drawing boards."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from numpy.typing import NDArray

COLOURS = {"classic": "grey", "linear": "tab:orange", "net": "tab:blue"}

plt.rcParams["figure.figsize"] = (8, 4)
plt.rcParams["figure.constrained_layout.use"] = True
plt.rcParams["axes.spines.top"] = plt.rcParams["axes.spines.right"] = False


def loa(*arguments: str | Path) -> Any:
    """The JSON that a command prints. The program is $LOA, or else this checkout's build, or else the installed one."""
    built = Path(__file__).parent.parent / "target" / "release"
    program = os.environ.get("LOA") or shutil.which("loa", path=built) or shutil.which("loa")
    if program is None:
        raise FileNotFoundError("loa is not built: run `cargo build --release`, or set LOA to its path")
    done = subprocess.run([program, *arguments, "--json"], capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def read_positions(games: Path) -> pl.DataFrame:
    """Every position of some games, at about 250 bytes of memory each."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "positions.parquet"
        loa("convert", games, "--positions", "--out", table)
        return pl.read_parquet(table.read_bytes())


def squares(bitboards: pl.Series) -> NDArray[np.uint8]:
    """0 or 1 for each bitboard, rank and file."""
    ranks = bitboards.to_numpy().astype("<u8").view(np.uint8)
    return np.unpackbits(ranks, bitorder="little").reshape(-1, 8, 8)


def draw_board(axes: Axes, values: NDArray[np.float64], title: str, **style: Any) -> AxesImage:
    """Colours each square by its value, with a1 at the bottom left."""
    axes.set_xticks(range(8), list("abcdefgh"))
    axes.set_yticks(range(8), list("12345678"))
    axes.set_title(title)
    axes.spines[["top", "right"]].set_visible(True)
    return axes.imshow(values, origin="lower", **style)
