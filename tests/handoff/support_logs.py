"""Session logs made by hand, in DSH's format."""

import json


class Log:
    def __init__(self, app, session="session-1", window=1_000_000):
        self.path = app.home.sessions / "--work--" / session / "session.v4.jsonl"
        self.path.parent.mkdir(parents=True)
        self.session, self.seq, self.step = session, 0, 0
        self.lines = [{"type": "session", "version": 4, "id": session, "cwd": "/work"}]
        self.add("request/context", contextWindow=window)

    def add(self, kind, **data):
        self.lines.append({"type": kind, "seq": self.seq, "time": 0, "data": data})
        self.seq += 1
        return self

    def start(self, text, kind="user"):
        self.step = 0
        return self.add("turn/start").add("user/message", id=f"m{self.seq}", content=_text(text), source={"kind": kind})

    def use(self, tool, result="ok", failed=False, **arguments):
        self.step += 1
        self.add("tool/call", step=self.step, callId="c", name=tool, arguments=json.dumps(arguments))
        message = {"toolCallId": "c", "content": _text(result), "isError": failed}
        return self.add("tool/result", step=self.step, message=message)

    def end(self, text="Done."):
        self.add("assistant/message", step=self.step + 1, message={"content": _text(text)})
        return self.add("turn/end", reason={"kind": "completed"})

    def save(self):
        self.path.write_text("".join(json.dumps(line) + "\n" for line in self.lines))
        return self.session


def _text(text):
    return [{"type": "text", "text": text}]
