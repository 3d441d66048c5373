"""Turns one function into a UGI engine, which `loa arena` can rate.

import random
import loa.ugi

def choose(position, legal_moves):
    return random.choice(legal_moves)

loa.ugi.serve(choose)
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cached_property

from ._native import Game, GameResult, LoaError, Side

PASS = "0000"
# `choose` is told of no limits, so the engine asks the arena to keep it off the clock.
_OPTIONS: list[str] = [
    "option name Rules type combo default standard var standard var olympiad",
    "option name Untimed type check default true",
]


class Position:
    """A game at one moment. It never changes, and works out each attribute when it is first read."""

    def __init__(self, game: Game, start: str, rules: str) -> None:
        self._game = game
        self.start = start
        """The FEN that the game began from."""
        self.rules = rules
        """standard or olympiad."""

    @cached_property
    def fen(self) -> str:
        return self._game.fen()

    @cached_property
    def side(self) -> str:
        """Who is to move: first or second."""
        return self._game.side().name.lower()

    @cached_property
    def board(self) -> str:
        """64 characters for a1, b1 and so on to h8: X for the first player, O for the second and a dot for neither."""
        return self._game.board()

    @cached_property
    def us(self) -> int:
        """The mover's pieces, with a1 as bit 0."""
        return self._mask("X" if self.side == "first" else "O")

    @cached_property
    def them(self) -> int:
        """The other side's pieces."""
        return self._mask("O" if self.side == "first" else "X")

    @cached_property
    def features(self) -> list[int]:
        """The linear features for the mover, in the order of `loa.feature_names()`."""
        return self._game.features()

    @cached_property
    def moves(self) -> list[str]:
        """The moves since the start."""
        return self._game.moves()

    @cached_property
    def legal_moves(self) -> list[str]:
        return self._game.legal_moves()

    @cached_property
    def result(self) -> GameResult | None:
        """None while the game goes on."""
        return self._game.result()

    def game(self) -> Game:
        """A game of your own with these moves, to play on and take back."""
        return self._game.fork()

    def after(self, move: str) -> Position:
        """The position after a legal move."""
        game = self.game()
        game.play(move)
        return Position(game, self.start, self.rules)

    def _mask(self, letter: str) -> int:
        return sum(1 << square for square, piece in enumerate(self.board) if piece == letter)


Choose = Callable[[Position, list[str]], str]


class _BadCommandError(Exception):
    pass


class _Session:
    def __init__(self, choose: Choose, name: str) -> None:
        self.choose = choose
        self.name = " ".join(name.split())
        self.position = _set_up("standard", "standard", [])

    def answer(self, command: str, words: list[str]) -> list[str]:
        """The lines that a command is answered with."""
        now = self.position
        match command, words:
            case "ugi", _:
                return [f"id name {self.name}", *_OPTIONS, "ugiok"]
            case "isready", _:
                return ["readyok"]
            case "uginewgame", _:
                self.position = _set_up("standard", now.rules, [])
            case "setoption", ["name", name, "value", rules] if name.lower() == "rules":
                self.position = _set_up(now.start, rules.lower(), now.moves)
            case "setoption", ["name", name, *_] if name.lower() == "untimed":
                pass
            case "position", ["startpos" | "fen", *_]:
                end = words.index("moves") if "moves" in words else len(words)
                self.position = _set_up(" ".join(words[1:end]) or "standard", now.rules, words[end + 1 :])
            case "go", _:
                return [f"bestmove {self.best_move()}"]
            case "query", ["p1turn"]:
                return [f"response {str(now.side == 'first').lower()}"]
            case "query", ["gameover"]:
                return [f"response {str(now.result is not None).lower()}"]
            case "query", ["result"]:
                names = {Side.FIRST: "p1win", Side.SECOND: "p2win", None: "draw"}
                return [f"response {names[now.result.winner] if now.result else 'none'}"]
            case "stop", _:
                pass
            case _:
                raise _BadCommandError(f"`{' '.join([command, *words])[:100]}` is not a command that this engine knows")
        return []

    def best_move(self) -> str:
        legal_moves = self.position.legal_moves
        if legal_moves in ([], [PASS]):
            return PASS
        move = self.choose(self.position, list(legal_moves))
        if move not in legal_moves:
            raise ValueError(f"choose returned {move!r}, which is not one of legal_moves in {self.position.fen}")
        return move


def _set_up(start: str, rules: str, moves: list[str]) -> Position:
    try:
        game = Game(start, rules)
        fen = game.fen()
        for move in moves:
            game.play(move)
    except LoaError as error:
        raise _BadCommandError(error) from error
    return Position(game, fen, rules)


def serve(choose: Choose, name: str = "python") -> None:
    """Speaks UGI on standard input and output, until `quit` or the end of the input.

    `choose(position, legal_moves)` returns one of `legal_moves`. It is not asked for a forced pass, and is told of no
    time limit, so the engine declares itself untimed. From here on, whatever the program prints goes to standard
    error, where it cannot pass for UGI.
    """
    session = _Session(choose, name)
    # The descriptor itself is moved, so that native libraries' output follows too.
    with open(os.dup(1), "w", encoding="utf-8") as output:
        os.dup2(2, 1)
        for line in sys.stdin.buffer:
            command, *words = line.decode("utf-8-sig", errors="replace").split() or ["stop"]
            if command == "quit":
                return
            try:
                lines = session.answer(command, words)
            except _BadCommandError as error:
                lines = [f"info string error: {' '.join(str(error).split())}"]
            sys.stdout.flush()
            output.writelines(f"{text}\n" for text in lines)
            output.flush()
