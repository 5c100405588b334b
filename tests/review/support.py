"""A reviewer's scripted answers, and a stand-in for DSH where a test needs many quick decisions."""

import json
import threading

import msgspec

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host import HostError
from dsh_reins.errors import Cancelled

PUSH = "git push origin main"


def says(verdict, reason="Because."):
    return json.dumps({"verdict": verdict, "reason": reason}, ensure_ascii=False)


def is_review(request):
    return "PENDING_ACTION" in request.system


def reviewing(web, *answers):
    """The scripted model gives these answers to the reviewer, the last one for ever. Returns the requests seen."""
    seen = []

    def side(request):
        if not is_review(request):
            return "Scripted session"
        seen.append(request)
        return answers[min(len(seen), len(answers)) - 1]

    web.stage.model.side = side
    return seen


def finished(text):
    return {"text": text, "finish": "stop"}


def failed(code):
    return {"text": "", "finish": "error", "failure": f"{code}: it broke"}


def timeline(prompt):
    lines = prompt.partition("TIMELINE\n")[2].partition("\n\n")[0].splitlines()
    return [json.loads(line) for line in lines if line.startswith("{")]


class FakeDsh:
    """`answers` are the model's, the last one for ever; `user` is what the approval card gets."""

    def __init__(self):
        self.answers = [finished(says("allow"))]
        self.user = "rejected"
        self.info = {"efforts": ["off", "low", "high"], "defaultMaxTokens": 256_000}
        self.recent, self.woken = {}, []
        self.requests, self.questions, self.notices = [], [], []
        self.cancelled = threading.Event()

    def call(self, method, params, kind, timeout=30):
        self.check_cancelled()
        return msgspec.convert(getattr(self, method.replace(".", "_"))(params), kind)

    def model_route(self, params):
        return {"provider": "deepseek", "model": "flash", "reasoningEffort": "high"}

    def model_info(self, params):
        return self.info

    def model_complete(self, params):
        self.requests.append(params)
        answer = self.answers[min(len(self.requests), len(self.answers)) - 1]
        return answer() if callable(answer) else answer

    def sandbox_confinement(self, params):
        raise HostError("sandbox.confinement", "missing", "This stand-in has no sandbox.")

    def model_provider(self, params):
        return {"name": params["provider"] or "deepseek"}

    def review_recent(self, params):
        return self.recent

    def review_wake(self, params):
        self.woken.append(params)
        return True

    def review_calls(self, params):
        return []

    def approval_ask(self, params):
        self.questions.append(params["reason"].render("en"))
        if self.user is None:
            raise HostError("approval.ask", "timeout", "no answer")
        return {"answer": self.user}

    def notify(self, method, params):
        if method == "page.tell":
            self.notices.append(params["text"].render("en"))

    def extend(self, seconds):
        pass

    def check_cancelled(self):
        if self.cancelled.is_set():
            raise Cancelled

    def spawn(self, job):
        job()


class Desk:
    """The real gate, rules and store, before a FakeDsh."""

    def __init__(self, app, dsh, workspace):
        self.app, self.dsh, self.workspace = app, dsh, workspace

    def call(self, tool, arguments, **changes):
        place = {"cwd": str(self.workspace), "workspace": str(self.workspace), "sandbox": "workspace-write"}
        fields = {"session": "s1", "call_id": "c1", "preset": "reins", "can_ask": True, **place, **changes}
        return self.app.gate.check(Call(tool=tool, arguments=arguments, **fields))

    def bash(self, command, escalate="", **changes):
        widening = {"sandbox_permissions": escalate, "justification": "Trust me."} if escalate else {}
        return self.call("bash", {"command": command, "description": "Run", **widening}, **changes)

    def configure(self, text):
        self.app.home.reins.mkdir(parents=True, exist_ok=True)
        self.app.config.path.write_text(text, encoding="utf-8")
