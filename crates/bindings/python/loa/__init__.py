"""Lines of Action: the rules, and the engine that plays an export's weights.

>>> import loa
>>> game = loa.Game()
>>> game.play("b1b3")
>>> game.side()
<Side.SECOND: 1>
"""

from ._native import (
    Answer,
    Engine,
    Game,
    GameResult,
    HintsProgress,
    Line,
    LoaError,
    MoveAnalysis,
    PuzzleAttempt,
    PuzzleStep,
    PuzzleVerdict,
    Reason,
    ReviewProgress,
    Side,
    Solution,
    feature_names,
)

__all__ = [
    "Answer",
    "Engine",
    "Game",
    "GameResult",
    "HintsProgress",
    "Line",
    "LoaError",
    "MoveAnalysis",
    "PuzzleAttempt",
    "PuzzleStep",
    "PuzzleVerdict",
    "Reason",
    "ReviewProgress",
    "Side",
    "Solution",
    "feature_names",
]
