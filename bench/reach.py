"""Tiltyard away from the command line: as WebAssembly, in the playground, and behind an editor."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from timing import HERE, LARGE, TILTYARD, best, name, odds, peer, process, row, rules, seconds, table

SOLVED = [*LARGE, ("melee", 7), ("horde", 7), ("pig", 100), ("boss", 100), ("standoff", 300)]
PARTY = HERE.parent / "examples" / "party"


def webassembly() -> None:
    table("Exact odds in Node", "battle", "native", "sixth call", "times as long", "first call", "times as long")
    for battle in SOLVED:
        warm, cold = (partial(peer, "node", HERE / "solve.js", *rules(battle), calls) for calls in (6, 1))
        native, *in_node = best(partial(odds, *rules(battle)), warm, cold, within=1e-9)
        cells = [cell for run in in_node for cell in (seconds(run), run.seconds / native.seconds)]
        row(name(battle), seconds(native), *cells)


def playground() -> None:
    table("The playground's first answer", "pack", "first visit", "later visits")
    print(process("node", HERE / "playground.js")[0].decode(), end="")


class Editor:
    def __init__(self, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self.to_server, self.from_server = to_server, from_server

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.to_server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.to_server.flush()

    def receive(self, is_wanted: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
        while True:
            length = int(self.from_server.readline().split()[1])
            self.from_server.readline()
            message: dict[str, Any] = json.loads(self.from_server.read(length))
            if is_wanted(message):
                return message

    def ask(self, method: str, params: dict[str, object]) -> None:
        self.send(id=1, method=method, params=params)
        answer = self.receive(lambda message: message.get("id") == 1)
        if not answer.get("result"):
            raise ValueError(f"{method} gave {answer}")


def editor() -> None:
    """Each question comes right after a key, so that the pack is checked afresh for it."""
    table("The language server, on the party", "answer", "median", "slowest of 100")
    path = PARTY / "rules.tilt"
    text, document = path.read_text(encoding="utf-8"), {"uri": path.resolve().as_uri()}
    before = text[: text.index("u.mhp") + 2].split("\n")
    place = {"textDocument": document, "position": {"line": len(before) - 1, "character": len(before[-1])}}
    with subprocess.Popen([TILTYARD, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        client = Editor(server.stdin, server.stdout)
        client.ask("initialize", {"capabilities": {}})
        client.send(method="initialized", params={})
        for method in ("diagnostics", "hover", "completion", "definition", "references", "rename"):
            times = []
            for count in range(100):
                began, change = time.perf_counter(), [{"text": f"{text}# {count}"}]
                client.send(
                    method="textDocument/didChange", params={"textDocument": document, "contentChanges": change}
                )
                if method == "diagnostics":
                    client.receive(lambda message: "params" in message)
                else:
                    client.ask(f"textDocument/{method}", {**place, "newName": "full_hp"})
                times.append(1000 * (time.perf_counter() - began))
            row(method, f"{statistics.median(times):.1f} ms", f"{max(times):.1f} ms")
