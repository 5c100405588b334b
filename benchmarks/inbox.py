"""A notification service on loopback, for tests and the soak."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Inbox(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.notices: list[dict[str, str]] = []
        self.status = 200
        self.answering = threading.Event()
        """Clear it for a service that hangs."""
        self.answering.set()

    @property
    def url(self) -> str:
        """As Apprise spells a service that takes JSON."""
        return f"json://127.0.0.1:{self.server_address[1]}/hook"

    def count(self, words: str) -> int:
        return sum(words in notice["message"] for notice in self.notices)


class _Handler(BaseHTTPRequestHandler):
    server: Inbox

    def do_POST(self) -> None:
        self.server.notices.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        self.server.answering.wait(60)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def listening() -> Iterator[Inbox]:
    with Inbox() as inbox:
        threading.Thread(target=inbox.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield inbox
        finally:
            inbox.answering.set()
            inbox.shutdown()
