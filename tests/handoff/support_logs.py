"""A session's log, turn by turn."""

import json

from benchmarks.session_log import content, event, said, write_log


class Log:
    def __init__(self, app, session="session-1", window=1_000_000):
        self.home, self.session, self.step = app.home, session, 0
        self.events = [event("request/context", contextWindow=window)]

    def add(self, kind, **data):
        self.events.append(event(kind, **data))
        return self

    def start(self, text, kind="user"):
        self.step = 0
        self.events += [event("turn/start"), said(text, f"m{len(self.events)}", kind)]
        return self

    def use(self, tool, result="ok", failed=False, **arguments):
        self.step += 1
        self.add("tool/call", step=self.step, callId="c", name=tool, arguments=json.dumps(arguments))
        message = {"toolCallId": "c", "content": content(result), "isError": failed}
        return self.add("tool/result", step=self.step, message=message)

    def end(self, text="Done."):
        self.add("assistant/message", step=self.step + 1, message={"content": content(text)})
        return self.add("turn/end", reason={"kind": "completed"})

    def save(self, **header):
        write_log(self.home, self.session, self.events, **{"cwd": "/moved/away", **header})
        return self.session
