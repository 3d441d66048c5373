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

from ._native import Game, GameResult, UgiAdapter


class Position:
    """A game at one moment. It never changes, and works out each attribute when it is first read."""

    def __init__(self, game: Game) -> None:
        self._game = game

    @cached_property
    def start(self) -> str:
        """The FEN that the game began from."""
        return self._game.start()

    @cached_property
    def rules(self) -> str:
        """The name of the rule set."""
        return self._game.rules()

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
        return Position(game)

    def _mask(self, letter: str) -> int:
        return sum(1 << square for square, piece in enumerate(self.board) if piece == letter)


Choose = Callable[[Position, list[str]], str]


def _chosen_move(position: Position, choose: Choose) -> str:
    move = choose(position, list(position.legal_moves))
    if move not in position.legal_moves:
        raise ValueError(f"choose returned {move!r}, which is not one of legal_moves in {position.fen}")
    return move


def serve(choose: Choose, name: str = "python") -> None:
    """Speaks UGI or UCI on standard input and output, until `quit` or the end of the input.

    `choose(position, legal_moves)` returns one of `legal_moves`. It is not asked for a forced pass, and is told of no
    time limit, so the engine declares itself untimed. From here on, whatever the program prints goes to standard
    error, where it cannot pass for UGI.
    """
    adapter = UgiAdapter(name)
    # The descriptor itself is moved, so that native libraries' output follows too.
    with open(os.dup(1), "w", encoding="utf-8") as output:
        os.dup2(2, 1)
        for line in sys.stdin.buffer:
            step = adapter.receive(line.decode(errors="replace"))
            if step.quit:
                return
            text = step.output if step.game is None else f"bestmove {_chosen_move(Position(step.game), choose)}\n"
            sys.stdout.flush()
            output.write(text)
            output.flush()
