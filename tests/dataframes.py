"""Passes games and positions through polars, pandas and DuckDB. Usage: dataframes.py LOA."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq

LOA = Path(sys.argv[1]).resolve()
# One more than a file holds, so that a glob has two files to join.
GAMES = 4097


def loa(*arguments):
    subprocess.run([LOA, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def as_our_csv(path):
    loa("convert", path, "--out", "back.csv", "--force")
    return Path("back.csv").read_bytes()


def check_globs():
    loa("selfplay", "--player", "classic,depth=1", "--games", GAMES, "--seed", 1, "--out", "parquet")
    loa("selfplay", "--player", "classic,depth=1", "--games", GAMES, "--seed", 1, "--out", "csv", "--format", "csv")
    frame = pl.read_parquet("parquet/*.parquet")
    assert frame["game"].to_list() == list(range(GAMES))
    assert frame.schema["moves"] == pl.List(pl.String)
    assert frame.schema["best_moves"] == pl.List(pl.String)
    assert frame.schema["scores"] == pl.List(pl.Int16)
    moves = frame["moves"].to_list()
    assert pl.read_csv("csv/*.csv")["moves"].str.split(" ").to_list() == moves
    assert [list(row) for row in pd.read_parquet(sorted(Path("parquet").glob("*.parquet")))["moves"]] == moves
    assert [row for (row,) in duckdb.sql("select moves from 'parquet/*.parquet' order by game").fetchall()] == moves
    assert duckdb.sql("select count(*) from 'csv/*.csv'").fetchall() == [(GAMES,)]


def make_varied_games():
    """Scores, best moves, nulls in every column that may have them, and awkward names."""
    loa("selfplay", "--player", "linear,depth=1", "--games", 60, "--seed", 1, "--out", "scored")
    Path("typed.pgn").write_text(
        '[P1 "=1+1"]\n[P2 "Jörg, \\"J\\""]\n[Pair "0"]\n[P1Identity "nodes=5,weights=a1"]\n'
        "1. b1b3 {[%score -12] [%best c1c3]} a2c2 *\n\n"
        '[P1 "<script>"]\n[P2 "7"]\n[Variant "Scrambled Eggs"]\n[Termination "Time forfeit"]\n0-1\n',
        encoding="utf-8",
    )
    loa("convert", "scored", "typed.pgn", "--out", "ours.parquet")
    loa("convert", "ours.parquet", "--out", "ours.csv")


def rewrites():
    """Each name, with a function that saves our games under it."""
    frame, table = pl.read_parquet("ours.parquet"), pd.read_parquet("ours.parquet")
    categories = pl.col("rules", "ending").cast(pl.Categorical)
    return {
        "polars.parquet": frame.write_parquet,
        "polars-categories.parquet": frame.with_columns(categories).select(frame.columns[::-1]).write_parquet,
        "polars-lz4.parquet": lambda path: frame.write_parquet(path, compression="lz4", row_group_size=7),
        "polars.csv": pl.read_csv("ours.csv").write_csv,
        "pandas.parquet": table.to_parquet,
        "pandas-categories.parquet": table.astype({"first": "category"}).iloc[list(range(len(table)))].to_parquet,
        "pandas-gzip.parquet": lambda path: table.to_parquet(path, compression="gzip", use_dictionary=False),
        "pandas-lists.csv": table.to_csv,
        "pandas.csv": pd.read_csv("ours.csv").to_csv,
        "pandas-german.csv": lambda path: pd.read_csv("ours.csv").to_csv(path, sep=";", decimal=","),
        "pandas-utf16.tsv": lambda path: pd.read_csv("ours.csv").to_csv(path, sep="\t", encoding="utf-16"),
        "pyarrow-v2.parquet": lambda path: pq.write_table(pq.read_table("ours.parquet"), path, data_page_version="2.0"),
        "duckdb.parquet": duckdb.sql("from 'ours.parquet'").write_parquet,
        "duckdb-v2.parquet": lambda path: duckdb.sql(f"copy 'ours.parquet' to '{path}' (parquet_version v2)"),
        "duckdb-lists.csv": duckdb.sql("from 'ours.parquet'").write_csv,
        "duckdb.csv": duckdb.sql("from 'ours.csv'").write_csv,
        "duckdb-from-csv.parquet": duckdb.sql("from 'ours.csv'").write_parquet,
    }


def check_rewrites():
    expected = Path("ours.csv").read_bytes()
    for name, save in rewrites().items():
        save(name)
        assert as_our_csv(name) == expected, name


def check_a_row_group_larger_than_a_chunk():
    games = pd.concat([pd.read_parquet("ours.parquet")] * 300, ignore_index=True)
    games.to_parquet("large.parquet", data_page_size=4000)
    assert pq.read_metadata("large.parquet").num_row_groups == 1
    header, rows = Path("ours.csv").read_bytes().split(b"\n", 1)
    assert as_our_csv("large.parquet") == header + b"\n" + rows * 300


def check_partitions() -> None:
    games = pd.read_parquet("ours.parquet")
    games.to_parquet("by-pandas", partition_cols=["rules", "ending"])
    duckdb.sql("copy 'ours.parquet' to 'by-duckdb' (format parquet, partition_by (result, start))")
    expected = sorted(Path("ours.csv").read_bytes().splitlines())
    for folder in ("by-pandas", "by-duckdb"):
        unfinished = Path(folder, "_temporary", "0")
        unfinished.mkdir(parents=True)
        games.to_parquet(unfinished / "part-0.parquet")
        assert sorted(as_our_csv(folder).splitlines()) == expected, folder


def check_a_row_for_each_move() -> None:
    games = pl.read_parquet("scored/*.parquet").select("game", "first", "second", "moves", "result")
    games.write_parquet("whole.parquet")
    rows = games.explode("moves").rename({"moves": "move"}).with_columns(ply=pl.int_range(pl.len()).over("game"))
    rows.write_parquet("rows.parquet", row_group_size=100)
    rows.with_columns(game=pl.format("id{}", "game")).to_pandas().to_csv("rows.csv.gz")
    assert as_our_csv("rows.parquet") == as_our_csv("rows.csv.gz") == as_our_csv("whole.parquet")


def check_float16() -> None:
    games = pq.read_table("ours.parquet")
    halves = games["result"].cast("float32").cast("float16")
    pq.write_table(games.set_column(games.column_names.index("result"), "result", halves), "float16.parquet")
    assert as_our_csv("float16.parquet") == Path("ours.csv").read_bytes()


def check_tables_of_numbers() -> None:
    """A table gives the same fit as float16, and with one of its features in the names of folders."""

    def fit(path: str) -> list[str]:
        loa("train", path, "--model", "linear", "--target", "won", "--out", f"{path}.toml")
        return Path(f"{path}.toml").read_text().split("[weights]")[1].split("[")[0].split()

    rows = range(600)
    table = pd.DataFrame({"won": [float(n % 7 < 2 + n % 3) for n in rows], "lead": [n % 3 / 2 for n in rows]})
    table["tempo"] = [n // 300 for n in rows]
    table.to_parquet("numbers.parquet")
    table.astype("float16").to_parquet("halves.parquet")
    table.to_parquet("numbers", partition_cols=["tempo"])
    assert fit("numbers.parquet") == fit("halves.parquet") == fit("numbers")


def check_positions():
    loa("convert", "ours.parquet", "--positions", "--out", "positions.parquet")
    loa("convert", "ours.parquet", "--positions", "--out", "positions.csv")
    stored, text = (pl.read_parquet("positions.parquet"), pl.read_csv("positions.csv", infer_schema=False))
    assert stored.schema["us"] == pl.UInt64
    assert [int(cell, 16) for cell in text["us"]] == stored["us"].to_list()
    assert (text["opening"] == "true").to_list() == stored["opening"].to_list()
    others = stored.drop("us", "them", "opening")
    assert text.drop("us", "them", "opening").cast(others.schema).equals(others)
    assert (stored["us"].bitwise_count_ones() == stored["pieces_us"]).all()
    assert len(pd.read_parquet("positions.parquet")) == len(stored)
    assert duckdb.sql("select sum(score) from 'positions.parquet'").fetchall() == [(stored["score"].sum(),)]


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    check_globs()
    make_varied_games()
    check_rewrites()
    check_a_row_group_larger_than_a_chunk()
    check_partitions()
    check_a_row_for_each_move()
    check_float16()
    check_tables_of_numbers()
    check_positions()
    os.chdir(LOA.parent)
print("polars, pandas and DuckDB agree")
