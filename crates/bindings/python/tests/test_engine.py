import json
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import loa
import pytest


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
