import json
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import loa
import pytest

WIN_IN_THREE = "3l4/8/l1L4L/2L2l2/2lLLl2/2lL4/2ll3l/2l1l3 w"


def vectors(path, key):
    items = json.loads(path.read_text())[key]
    assert len(items) > 100
    return items


def test_legal_moves_and_evaluations_match_the_vectors(export):
    engine = loa.Engine.from_folder(str(export))
    for vector in vectors(export / "vectors.json", "positions"):
        game = loa.Game(vector["fen"])
        assert game.legal_moves() == vector["legal_moves"]
        assert engine.evaluate(vector["fen"]) == vector["evaluation"]
        assert game.features() == vector.get("features", game.features())


def test_levels_match_the_vectors_from_several_threads(export):
    levels = (export / "levels.json").read_text()
    engine = loa.Engine((export / json.loads(levels)["weights"]).read_bytes(), levels)

    def best_move(case):
        game = loa.Game(case["start"], case["rules"])
        for move in case["moves"]:
            game.play(move)
        return engine.best_move(game, case["level"], case["seed"])

    cases = vectors(export / "level-vectors.json", "cases")
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(best_move, cases)) == [case["best_move"] for case in cases]


def test_a_capture_that_connects_the_opponent_is_named_and_can_be_taken_back():
    game = loa.Game("7L/8/8/8/8/2l5/6ll/L1L5 w")
    game.play("c1xc3")
    assert game.result() == loa.GameResult(winner=loa.Side.SECOND, reason=loa.Reason.OPPONENT_CONNECTED)
    assert [game.undo(), game.undo(), game.result()] == ["c1c3", None, None]


def test_an_analysis_finds_the_win_that_was_missed(export: Path) -> None:
    game = loa.Game()
    for move in ["d1b3", "h5g4", "b1b4", "g4g1", "b4e7", "a3c1", "b3e6", "h3f1", "b8b7"]:
        game.play(move)
    last = loa.Engine.from_folder(str(export)).analyze(game, nodes=2000)[-1]
    assert (last.played, last.best, last.missed_win) == ("b8b7", "e1e5", 1)


def test_hints_and_the_solver_find_a_win_in_three(export: Path) -> None:
    engine, game = loa.Engine.from_folder(str(export)), loa.Game(WIN_IN_THREE)
    heard: list[list[loa.Line]] = []

    class Listener(loa.HintsProgress):
        def on_lines(self, lines: list[loa.Line]) -> None:
            heard.append(lines)

    hints = engine.hints(game, count=2, nodes=20000, progress=Listener())
    assert (len(hints), hints[0].move, hints[0].win_in, heard[-1]) == (2, "h6e6", 3, hints)
    solution = engine.solve(game)
    assert (solution.answer, solution.plies, solution.shortest, solution.line[0]) == (loa.Answer.WIN, 3, True, "h6e6")
    assert engine.solve(game, plies=2).answer == loa.Answer.NO_WIN


def test_a_review_tells_its_progress_and_can_be_cancelled_from_there(export: Path) -> None:
    engine, game = loa.Engine.from_folder(str(export)), loa.Game()
    for move in ["d1b3", "h5g4", "b1b4"]:
        game.play(move)
    heard: list[tuple[int, int, str]] = []

    class Listener(loa.ReviewProgress):
        def on_move(self, done: int, total: int, latest: loa.MoveAnalysis) -> None:
            heard.append((done, total, latest.played))
            if done == 2:
                engine.cancel()

    with pytest.raises(loa.LoaError.Cancelled):
        engine.analyze(game, nodes=500, progress=Listener())
    assert heard == [(1, 3, "b1b4"), (2, 3, "h5g4")]


def test_a_puzzle_checks_moves_and_gives_the_defence() -> None:
    attempt = loa.PuzzleAttempt(WIN_IN_THREE, ["h6e6", "d8d4", "e6c4"])
    assert attempt.play("h6h8").verdict == loa.PuzzleVerdict.WRONG
    assert attempt.play("h6-e6") == loa.PuzzleStep(verdict=loa.PuzzleVerdict.RIGHT, reply="d8d4")
    assert (attempt.hint(), attempt.play("e6c4").verdict, attempt.solved()) == ("e6c4", loa.PuzzleVerdict.SOLVED, True)
    with pytest.raises(loa.LoaError.InvalidPuzzle):
        loa.PuzzleAttempt(WIN_IN_THREE, ["h6e6"])


def test_cancel_ends_a_search_and_spares_the_next(export):
    engine, game = loa.Engine.from_folder(str(export)), loa.Game()
    with ThreadPoolExecutor() as pool:
        search = pool.submit(engine.best_move, game, "expert", 0)
        while wait([search], timeout=0.01).not_done:
            engine.cancel()
    assert isinstance(search.exception(), loa.LoaError.Cancelled)
    assert engine.best_move(game, "easy", 0) in game.legal_moves()


def test_bad_input_is_an_exception_that_names_the_cause(export):
    engine = loa.Engine.from_folder(str(export))
    for call, error, cause in [
        (lambda: loa.Game().play("b1b2"), loa.LoaError.IllegalMove, "file b holds 2 pieces"),
        (lambda: loa.Game("8/8 w"), loa.LoaError.InvalidPosition, "8 ranks"),
        (lambda: loa.Engine(b""), loa.LoaError.InvalidExport, "loa export"),
        (lambda: loa.Engine.from_folder(str(export / "nowhere")), loa.LoaError.InvalidExport, "levels.json"),
        (lambda: engine.best_move(loa.Game(), "brutal", 0), loa.LoaError.UnknownLevel, "easy, medium"),
    ]:
        with pytest.raises(error, match=cause):
            call()
