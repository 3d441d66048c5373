"""Turns one function into a UGI engine, which `loa arena` can rate, `loa tune` can tune and `loa relabel` can ask.

import random
import loa.ugi

def choose(position, legal_moves):
    return random.choice(legal_moves)

loa.ugi.serve(choose)
"""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, SupportsFloat, overload

from ._native import Game, GameResult, UgiAdapter, UgiError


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


@dataclass(frozen=True)
class Option:
    """A setting that the arena can set, as in `option.NAME=VALUE`.

    It is a whole number from `min` to `max`, which `loa tune` can tune; or true or false; or one of `choices`.
    """

    default: int | bool | str
    min: int | None = None
    max: int | None = None
    choices: Sequence[str] = ()

    def _kind(self) -> str:
        if isinstance(self.default, bool):
            return f"check default {self.default}"
        if isinstance(self.default, str):
            return " var ".join([f"combo default {self.default}", *self.choices])
        return f"spin default {self.default} min {self.min} max {self.max}"

    def _read(self, text: str) -> int | bool | str:
        if isinstance(self.default, bool):
            return text == "true"
        return text if isinstance(self.default, str) else int(text)


Choice = str | tuple[str, SupportsFloat | None]
Choose = Callable[[Position, list[str]], Choice]
ChooseWithOptions = Callable[[Position, list[str], dict[str, Any]], Choice]


def _move_and_score(position: Position, choice: Choice) -> tuple[str, float | None]:
    move, score = choice if isinstance(choice, tuple) and len(choice) == 2 else (choice, None)
    if not isinstance(move, str) or move not in position.legal_moves:
        raise ValueError(f"choose returned {move!r}, which is not one of legal_moves in {position.fen}")
    if score is None:
        return move, None
    if not isinstance(score, SupportsFloat) or math.isnan(score):
        raise ValueError(f"choose returned the score {score!r}, which is not a number, in {position.fen}")
    return move, float(score)


def _answer(
    adapter: UgiAdapter, position: Position, choose: Callable[..., Choice], options: Mapping[str, Option] | None
) -> str:
    legal_moves = list(position.legal_moves)
    if options is None:
        choice = choose(position, legal_moves)
    else:
        values = {name: option._read(text) for (name, option), text in zip(options.items(), adapter.values())}
        choice = choose(position, legal_moves, values)
    return adapter.answer(*_move_and_score(position, choice))


def _adapter_with(name: str, options: Mapping[str, Option]) -> UgiAdapter:
    adapter = UgiAdapter(name)
    for option_name, option in options.items():
        if not isinstance(option, Option):
            raise TypeError(f"the option {option_name!r} must be a loa.ugi.Option, such as Option(10, min=0, max=50)")
        try:
            adapter.declare(option_name, option._kind())
        except UgiError as error:
            raise ValueError(str(error)) from None
    return adapter


@overload
def serve(choose: Choose, name: str = ...) -> None: ...
@overload
def serve(choose: ChooseWithOptions, name: str = ..., *, options: Mapping[str, Option]) -> None: ...
def serve(choose: Callable[..., Choice], name: str = "python", *, options: Mapping[str, Option] | None = None) -> None:
    """Speaks UGI or UCI on standard input and output, until `quit` or the end of the input.

    `choose(position, legal_moves)` returns one of `legal_moves`, or a tuple of that and its score for the mover, which
    is rounded to a whole number within ±10,000. With `options`, it gets a dict of their values as a third argument.

    It is not asked for a forced pass, and is told of no time limit, so the engine declares itself untimed. From here
    on, whatever the program prints goes to standard error, where it cannot pass for UGI.
    """
    adapter = _adapter_with(name, options or {})
    # The descriptor itself is moved, so that native libraries' output follows too.
    with open(os.dup(1), "w", encoding="utf-8") as output:
        os.dup2(2, 1)
        for line in sys.stdin.buffer:
            step = adapter.receive(line.decode(errors="replace"))
            if step.quit:
                return
            text = step.output if step.game is None else _answer(adapter, Position(step.game), choose, options)
            sys.stdout.flush()
            output.write(text)
            output.flush()
