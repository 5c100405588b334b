"""A user at the approval card, with no browser."""

import json
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from dsh_reins.dsh.web import WebApi, WebError


@contextmanager
def answering(web, answer="allowed-once", kind="approval/request"):
    """Answers each question with `answer`, or `answer(request)`; None leaves it open. Yields the requests seen."""
    api = WebApi(f"{web.url}&interactions=answer")
    asked = []
    address = f"ws://{urlsplit(web.url).netloc}/api/remote.mux"
    with connect(address, additional_headers={"cookie": api.cookie}, proxy=None, max_size=None) as socket:
        socket.send(json.dumps({"type": "open", "streamId": "e", "endpoint": "$events", "payload": {"args": {}}}))
        client = json.loads(socket.recv(60))["value"]["clientId"]

        def listen():
            with suppress(ConnectionClosed, WebError):
                for line in socket:
                    event = json.loads(line).get("value") or {}
                    if event.get("event") == kind:
                        asked.append(event["request"])
                        if value := answer(event["request"]) if callable(answer) else answer:
                            outcome = {"kind": "result", "value": value}
                            api.call("$events/result", clientId=client, eventId=event["eventId"], outcome=outcome)

        threading.Thread(target=listen, daemon=True).start()
        yield asked
