"""Replays loa's random games in OpenSpiel, comparing the moves allowed and the results.

OpenSpiel differs in three ways: a blocked side loses, the second occurrence of a board draws, and its
ply cap outranks a win. A game is compared up to the first of those.
"""

import csv
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pyspiel

GAMES = 300
COUNTED_EVERY = 20


def loa(*words):
    return subprocess.run([sys.argv[1], *map(str, words)], check=True, stdout=subprocess.PIPE, text=True).stdout


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def legal_moves(state):
    return {re.sub("[-x]", "", state.action_to_string(action)): action for action in state.legal_actions()}


def board(state):
    return str(state).split("Current player")[0]


def compare(game, positions):
    """Returns whether the whole game could be compared."""
    state = pyspiel.load_game("lines_of_action").new_initial_state()
    boards = {board(state)}
    for ply, move in enumerate(game["moves"].split()):
        assert not state.is_terminal(), f"game {game['game']}: OpenSpiel ends it at ply {ply}"
        moves = legal_moves(state)
        assert move in moves, f"game {game['game']}: OpenSpiel refuses {move} at ply {ply}"
        fen = positions.get((game["game"], ply))
        if fen and (ply + int(game["game"])) % COUNTED_EVERY == 0:
            assert int(loa("perft", 1, "--start", fen)) == len(moves), fen
        state.apply_action(moves[move])
        if board(state) in boards or game["moves"].split()[ply + 1 : ply + 2] == ["0000"]:
            return False
        boards.add(board(state))
    assert state.is_terminal() == (game["ending"] == "connection"), f"game {game['game']} ends differently"
    assert state.returns()[0] == int(game["result"]), f"game {game['game']} has another result"
    return True


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    loa("selfplay", "--player", "random", "--games", GAMES, "--seed", 1, "--max-plies", 900, "--out", folder / "games")
    loa("convert", folder / "games", "--out", folder / "games.csv")
    loa("convert", folder / "games", "--positions", "--out", folder / "positions.csv")
    fens = {(row["game"], int(row["ply"])): row["fen"] for row in read(folder / "positions.csv")}
    assert len(fens) > 20 * GAMES
    whole = sum(compare(game, fens) for game in read(folder / "games.csv"))

assert whole > GAMES / 4, f"only {whole} games were compared to their end"
print(f"OpenSpiel agrees on {GAMES} random games, {whole} of them to the end")
