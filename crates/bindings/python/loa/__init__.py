"""Lines of Action: the rules, and the engine that plays an export's weights.

>>> import loa
>>> game = loa.Game()
>>> game.play("b1b3")
>>> game.side()
<Side.SECOND: 1>
"""

from ._native import Engine, Game, GameResult, LoaError, MoveAnalysis, Reason, Side, feature_names

__all__ = ["Engine", "Game", "GameResult", "LoaError", "MoveAnalysis", "Reason", "Side", "feature_names"]
