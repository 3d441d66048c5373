import csv
import json
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

GREEDY = """
def choose(position, legal_moves):
    print("bestmove a1a1")
    assert position.us & position.them == 0 and position.us.bit_count() + position.them.bit_count() <= 24
    distance = loa.feature_names().index("distance_them")
    return min(legal_moves, key=lambda move: position.after(move).features[distance])
"""


@pytest.fixture
def engine(tmp_path):
    def write(source, settings=""):
        path = tmp_path / "engine.py"
        path.write_text(f"import loa.ugi\n{source}\nloa.ugi.serve(choose, name='mine', {settings})\n")
        return [sys.executable, str(path)]

    return write


def talk(command, *lines):
    return subprocess.run(command, input="\r\n".join(lines), capture_output=True, text=True, timeout=60, check=False)


def test_a_function_that_prints_can_be_rated_in_the_arena(engine, run_loa):
    player = f"ugi:{shlex.join(engine(GREEDY))}"
    result = json.loads(run_loa("arena", player, "random", "--pairs", 3, "--start", "scrambled", "--json"))
    assert result["wins"] >= 5


def test_the_engine_declares_itself_untimed(engine: Callable[[str], list[str]]) -> None:
    answers = talk(engine(GREEDY), "ugi", "setoption name Untimed value true", "isready").stdout.splitlines()
    assert answers[-3:] == ["option name Untimed type check default true", "ugiok", "readyok"]


def test_bad_commands_change_nothing_and_queries_follow_the_rules(engine):
    both_connected = "position fen 8/8/8/8/2L5/L1l5/6ll/8 w moves a3c3"
    lines = [both_connected, "position startpos moves b1b2", "dance", "", "query result"]
    lines += ["setoption name Rules value olympiad", "query result", "query gameover", "uginewgame", "query p1turn"]
    answers = talk(engine(GREEDY), *lines).stdout.splitlines()
    assert [answer.startswith("info string error") for answer in answers[:2]] == [True, True]
    assert answers[2:] == ["response p1win", "response draw", "response true", "response true"]


def test_a_forced_pass_needs_no_choice_and_an_illegal_choice_is_explained(engine):
    lines = ["position fen 6lL/6ll/8/8/8/8/ll6/Ll6 w", "go", "position startpos", "go"]
    done = talk(engine("def choose(position, legal_moves): return 'b1b2'"), *lines)
    assert (done.stdout, done.returncode) == ("bestmove 0000\n", 1)
    assert "'b1b2', which is not one of legal_moves" in done.stderr


def test_the_engine_can_be_played_over_uci(engine: Callable[[str], list[str]], run_loa: Callable[..., str]) -> None:
    result = json.loads(run_loa("arena", f"uci:{shlex.join(engine(GREEDY))}", "random", "--pairs", 2, "--json"))
    assert result["wins"] >= 3


# With a `pull` below 0 it drives its own pieces apart.
WEIGHTED = """
def choose(position, legal_moves, options):
    distance = loa.feature_names().index("distance_them")
    scores = {move: -options["pull"] * position.after(move).features[distance] for move in legal_moves}
    return max(scores.items(), key=lambda choice: choice[1])
"""
PULL = "options={'pull': loa.ugi.Option(0, min=-10, max=10)}"


def test_options_are_declared_checked_and_passed_with_their_types(engine: Callable[..., list[str]]) -> None:
    source = "from loa.ugi import Option\ndef choose(_, moves, options): return print(options) or (moves[0], -1e99)"
    options = "dict(depth=Option(2, -1, 4), bold=Option(True), style=Option('calm', choices=['calm', 'Wild']))"
    settings = ["DEPTH value -1", "depth value 5", "bold value FALSE", "style value wild"]
    lines = ["ugi", "go", *(f"setoption name {setting}" for setting in settings), "go"]
    done = talk(engine(source, f"options={options}"), *lines)
    assert "option name depth type spin default 2 min -1 max 4\n" in done.stdout
    assert "from -1 to 4, not `5`\ninfo score cp -10000\nbestmove b1b3\n" in done.stdout
    assert done.stderr.splitlines() == [
        "{'depth': 2, 'bold': True, 'style': 'calm'}",
        "{'depth': -1, 'bold': False, 'style': 'Wild'}",
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("{'weight': loa.ugi.Option(0.5, 0, 1)}", "all whole"),
        ("{'weight': loa.ugi.Option(5, 0, 1)}", "between its min and its max"),
        ("{'two words': loa.ugi.Option(True)}", "a name is one word"),
        ("{'weight': 3}", "must be a loa.ugi.Option"),
        ("{}", "the score nan, which is not a number"),
    ],
)
def test_a_malformed_option_or_score_is_explained(engine: Callable[..., list[str]], options: str, cause: str) -> None:
    done = talk(engine("def choose(_, moves, options): return moves[0], float('nan')", f"options={options}"), "go")
    assert (done.stdout, done.returncode) == ("", 1)
    assert cause in done.stderr


def test_tuning_finds_the_sign_of_an_option(
    engine: Callable[..., list[str]], run_loa: Callable[..., str], tmp_path: Path
) -> None:
    player = f"ugi:{shlex.join(engine(WEIGHTED, PULL))}"
    flags = ["--pairs", 6, "--batch", 2, "--rate", 0.5, "--match-pairs", 0, "--max-plies", 80]
    run_loa("tune", player, *flags, "--out", tmp_path / "tuned")
    assert int((tmp_path / "tuned/tuned.player").read_text().split("option.pull=")[1]) > 0


def test_relabel_stores_the_scores(
    engine: Callable[..., list[str]], run_loa: Callable[..., str], tmp_path: Path
) -> None:
    (tmp_path / "game.txt").write_text("b1b3 a2c2\n")
    player = f"ugi:{shlex.join(engine('def choose(position, moves): return moves[0], 7 + len(position.moves)'))}"
    run_loa("relabel", tmp_path / "game.txt", "--player", player, "--scale", 2, "--out", tmp_path / "scored")
    run_loa("convert", tmp_path / "scored", "--positions", "--out", tmp_path / "scored.csv")
    rows = csv.DictReader((tmp_path / "scored.csv").read_text().splitlines())
    assert [row["score"] for row in rows] == ["14", "16"]
