"""Tests loa-server through Caddy, with the Caddyfile of docs/server.md. Usage: behind_caddy.py LOA_SERVER."""

import http.client
import json
import os
import re
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from websockets.exceptions import InvalidStatus
from websockets.sync.client import ClientConnection, connect

GUIDE = Path(__file__).parent.parent / "docs/server.md"
LIMITS = ["--seats-per-minute", "2", "--connections-per-client", "3"]
PATIENCE = 30
SHORTEST_GAME = ["d1b3", "h5g4", "b1b4", "g4g1", "b4e7", "a3c1", "b3e6", "h3f1", "e1e5"]
# With these, Caddy listens only on loopback, contacts nobody, and leaves the system's trusted certificates alone.
ISOLATION = """{
    admin off
    local_certs
    skip_install_trust
    ocsp_stapling off
    auto_https disable_redirects
    default_bind 127.0.0.1
    servers {
        protocols h1 h2
    }
}
"""


@dataclass
class Client:
    """Someone with a loopback address of their own."""

    address: str
    port: int
    tls: ssl.SSLContext

    def socket(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE, (self.address, 0))

    def request(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("localhost", self.port)
        with self.tls.wrap_socket(self.socket(), server_hostname="localhost") as connection.sock:
            method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
            connection.request(method, path, text, headers or {})
            response = connection.getresponse()
            return response.status, response.read()

    def api(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> Any:
        return json.loads(self.request(f"/api/{path}", body, headers)[1])

    def live(self, game: str) -> ClientConnection:
        return connect(f"wss://localhost:{self.port}/api/games/{game}/live", sock=self.socket(), ssl=self.tls)


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def from_guide(pattern: str) -> str:
    found = re.search(pattern, GUIDE.read_text(), re.DOTALL)
    assert found, f"{GUIDE} has nothing like {pattern}"
    return found[1]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def trust_once_serving(root: Path, port: int, log: Path) -> ssl.SSLContext:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            tls = ssl.create_default_context(cafile=root)
            Client("127.0.0.1", port, tls).api("info")
            return tls
        except OSError:
            time.sleep(0.1)
    sys.exit(f"Caddy did not start:\n{log.read_text()}")


def wait_for_moves(live: ClientConnection, moves: list[str]) -> Any:
    while (game := json.loads(live.recv(PATIENCE)))["moves"] != moves:
        pass
    return game


def check_a_whole_game(first: Client, second: Client) -> str:
    assert first.request("/") == (200, b"the page")
    host = first.api("games", {"side": "first", "clock": "300+3"})
    guest = second.api(f"games/{host['id']}/join", {"invite": host["invite"]})
    with first.live(host["id"]) as first_live, second.live(host["id"]) as second_live:
        first_live.send(json.dumps({"token": host["token"]}))
        for ply, move in enumerate(SHORTEST_GAME):
            mover, seat, opponent = (second, guest, first_live) if ply % 2 else (first, host, second_live)
            bearer = {"Authorization": f"Bearer {seat['token']}"}
            mover.api(f"games/{host['id']}/moves", {"ply": ply, "move": move}, bearer)
            game = wait_for_moves(opponent, SHORTEST_GAME[: ply + 1])
    assert (game["result"], game["ending"], game["players"]["first"]["present"]) == (1, "connection", True), game
    return str(host["id"])


def check_rates(greedy: Client, victim: Client) -> None:
    """A client can neither dodge its limit nor use up another's by claiming to be that other."""
    claims = {"X-Forwarded-For": victim.address, "X-Real-IP": victim.address, "Forwarded": f"for={victim.address}"}
    errors = [greedy.api("games", {}, headers).get("error") for headers in (claims, claims, {}, claims)]
    assert errors == [None, None, "too_fast", "too_fast"], errors
    assert victim.api("games", {})["status"] == "waiting"
    assert victim.api("games", {"name": "x" * 5000})["error"] == "too_large"


def check_connections(greedy: Client, other: Client, game: str) -> None:
    with greedy.live(game), greedy.live(game), greedy.live(game), other.live(game):
        try:
            greedy.live(game).close()
            raise AssertionError("a fourth WebSocket was let in")
        except InvalidStatus as refused:
            assert (refused.response.status_code, refused.response.headers["Retry-After"]) == (429, "5")


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "site").mkdir()
        (folder / "site/index.html").write_text("the page")
        flags = from_guide(r"scripts/serve\.sh (--proxy \S+)").split() + LIMITS
        command = [str(Path(sys.argv[1]).resolve()), "--port", "0", "--data", "data", "--site", "site", *flags]
        server = stack.enter_context(running(command, cwd=folder, stdout=subprocess.PIPE))
        assert server.stdout
        upstream = server.stdout.readline().strip().removeprefix("Listening on http://")

        port = free_port()
        site = from_guide(r"```caddyfile\n(.*?)```").replace("loa.example.com", f"localhost:{port}")
        (folder / "Caddyfile").write_text(ISOLATION + site.replace("127.0.0.1:8080", upstream))
        home = {name: str(folder) for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")}
        log = folder / "caddy.log"
        output = stack.enter_context(log.open("w"))
        stack.enter_context(
            running(["caddy", "run"], cwd=folder, env=home | {"PATH": os.environ["PATH"]}, stderr=output)
        )
        tls = trust_once_serving(folder / "caddy/pki/authorities/local/root.crt", port, log)

        clients = (Client(f"127.0.0.{number}", port, tls) for number in range(2, 255))
        game = check_a_whole_game(next(clients), next(clients))
        check_rates(next(clients), next(clients))
        check_connections(next(clients), next(clients), game)
    print("A game, its WebSockets and each client's limits work through Caddy.")


main()
