import json
import shlex
import subprocess
import sys
from collections.abc import Callable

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
    def write(source):
        path = tmp_path / "engine.py"
        path.write_text(f"import loa.ugi\n{source}\nloa.ugi.serve(choose, name='mine')\n")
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
