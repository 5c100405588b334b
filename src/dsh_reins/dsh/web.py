"""A client for the API of a DSH Web that we started ourselves. Its token lives only in this object."""

import json
import uuid
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlsplit

from dsh_reins.errors import Refused


class WebError(Refused):
    def __init__(self, method: str, kind: str, message: str) -> None:
        super().__init__("base.web", method=method, error=f"{kind}: {message}")
        self.kind = kind


class WebApi:
    def __init__(self, url: str, timeout: float = 120) -> None:
        parts = urlsplit(url)
        self.address = parts.netloc
        self.timeout = timeout
        self.cookie = ""
        self.cookie = self.fetch("GET", f"/connect?{parts.query}")[1].get("set-cookie", "").partition(";")[0]

    def fetch(self, method: str, path: str, body: object = None) -> tuple[int, dict[str, str], bytes]:
        connection = HTTPConnection(self.address, timeout=self.timeout)
        try:
            headers = {"cookie": self.cookie, "content-type": "application/json"}
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, {name.lower(): value for name, value in response.getheaders()}, response.read()
        except (OSError, HTTPException) as error:
            raise WebError(path.partition("?")[0], "unreachable", str(error) or type(error).__name__) from error
        finally:
            connection.close()

    def call(self, method: str, /, **args: object) -> Any:
        """One of DSH's own methods, such as `session/create`."""
        envelope = {"type": "client-request", "rpcId": str(uuid.uuid4()), "method": method, "payload": {"args": args}}
        status, _, body = self.fetch("POST", f"/api/{method}", envelope)
        if status != 200:
            raise WebError(method, f"HTTP {status}", body.decode(errors="replace"))
        result = json.loads(body)["result"]
        if not result["ok"]:
            raise WebError(method, result["error"]["code"], result["error"]["message"])
        return result.get("value")

    def reins(self, method: str, /, **params: object) -> Any:
        """One of our `@page` routes, as the browser calls it."""
        reply = json.loads(self.fetch("POST", "/api/reins/call", {"method": method, "params": params})[2])
        if "error" in reply:
            raise WebError(method, reply["error"]["kind"], reply["error"]["text"]["en"])
        return reply["result"]

    def create(self, **request: object) -> str:
        session: str = self.call("session/create", request=request)["sessionId"]
        return session

    def prompt(self, session: str, text: str, mode: str = "queue") -> None:
        content = [{"type": "text", "text": text}]
        request = {"sessionId": session, "requestId": str(uuid.uuid4()), "mode": mode, "content": content}
        self.call("session/prompt", request=request)

    def command(self, session: str, line: str) -> dict[str, str]:
        """Run a slash command. The answer has `kind` (`success` or `error`) and `text`."""
        done = self.call("commands/execute", agentId=session, line=line, submittedAttachments=[])
        answer: dict[str, str] = done["result"]
        return answer

    def sessions(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = self.call("session/list", _request={})["items"]
        return rows
