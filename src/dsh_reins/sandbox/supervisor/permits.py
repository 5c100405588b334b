"""Which peers this command may reach. What its rules do not settle is put to the worker."""

import json
import os
import socket
import threading
import time
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

LOCALHOST = "localhost"
_BROWSERS = ("chrom", "headless_shell")
_REFUSAL_SECONDS = 3
"""A refusal is soon asked about again, since the user may have allowed the peer meanwhile."""


class Peer(NamedTuple):
    kind: str
    """`host`, `local` (a TCP service on this machine) or `socket` (a Unix one)."""
    name: str
    port: int = 0

    def __str__(self) -> str:
        return f"{self.name}:{self.port}" if self.port else self.name


def is_among(peer: Peer, patterns: list[list[Any]]) -> bool:
    """A pattern is a name and a port. The name may begin with `*.`, and port 0 is any."""
    return any(
        port in (0, peer.port) and (peer.name == name or (name.startswith("*.") and peer.name.endswith(name[1:])))
        for name, port in patterns
    )


class Permits:
    def __init__(self, rules: dict[str, Any]) -> None:
        self._rules = rules
        self._allowed: set[Peer] = set()
        self._refused: dict[Peer, float] = {}
        self._asking: defaultdict[Peer, threading.Lock] = defaultdict(threading.Lock)
        self._told: set[str] = set()

    def allows(self, peer: Peer, program: str = "") -> bool:
        """Waits for as long as the judgement takes. A refusal is explained in the command's own output."""
        if peer in self._allowed or is_among(peer, self._rules["allowed"]):
            return True
        if program.startswith(_BROWSERS) and is_among(peer, self._rules["quiet_in_browsers"]):
            return False
        with self._asking[peer]:
            if peer not in self._allowed and time.monotonic() >= self._refused.get(peer, 0):
                answer = self._ask(peer, program)
                if answer.get("allow") is True:
                    self._allowed.add(peer)
                else:
                    self._refused[peer] = time.monotonic() + _REFUSAL_SECONDS
                    self.tell(answer.get("reason") or self._rules["unjudged"].replace("PEER", str(peer)))
        return peer in self._allowed

    def tell(self, note: str) -> None:
        if note not in self._told:
            self._told.add(note)
            with suppress(OSError):
                os.write(2, f"[sandbox: {note}]\n".encode(errors="replace"))

    def _ask(self, peer: Peer, program: str) -> dict[str, Any]:
        question = {"key": self._rules["key"], "program": program, **peer._asdict()}
        try:
            with socket.socket(socket.AddressFamily["AF_UNIX"]) as line:
                line.connect(self._rules["door"])
                line.sendall(json.dumps(question).encode() + b"\n")
                with line.makefile("rb") as answers:
                    return dict(json.loads(answers.readline()))
        except (OSError, ValueError):
            return {}
