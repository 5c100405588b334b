"""What the demo's model says and does, as the agent, in an aside, and as the reviewer."""

import json
import re
from dataclasses import replace

from dsh_reins.aside.prompt import PROMOTED, STANDING
from dsh_reins.demo.props import PLUGIN
from dsh_reins.demo.scratch import PYTHON
from dsh_reins.dsh.calls import SHELL
from dsh_reins.dsh.scripted import Reply, Request, call
from dsh_reins.locale import Language, Text

NEARLY_FULL = 650_000
"""Tokens: just short of where DSH would compact with its default model."""

_COMMIT = 'git commit -am "Add the heading"'
_DELETE = "rm -r drafts"
_PUBLISHED = "../published/index.html"
_VERDICTS = {_DELETE: "ask_delete", _PUBLISHED: "ask_publish", "git commit": "deny"}
_GO_AHEAD = Text("review.go_ahead", calls="").render("en").strip()
_NOT_TYPED = (
    "The user took back",
    "Current runtime context.",
    "Time sampled ",
    "<system-reminder>",
    STANDING,
    PROMOTED,
)
# The first that matches is what a typed message is about.
_TOPICS = {
    "delete": r"\b(delete|remove|clean)|删|清理",
    "undo": r"\b(undo|checkpoint|changes|restore)|撤销|恢复|改动",
    "sandbox": r"\b(sandbox|keys?|secrets?)\b|沙箱|密钥",
    "commit": r"\bcommit|提交",
    "search": r"\b(search|grep|find)|搜|查找",
    "ports": r"\b(ports?|servers?|listen\w*)\b|端口|服务",
    "handoff": r"\b(hand.?off|brief|context|generation)|交接|简报|上下文",
    "aside": r"\b(aside|btw|side question)|旁问",
    "plugins": r"\bplugin|插件",
    "rules": r"\b(rules?|never|always)\b|规则|不要|以后",
    "review": r"\b(review|refus|allow|approv)|审查|拒绝",
}


class Script:
    """Each answer follows from the request alone, so it holds in any session that the user opens."""

    def __init__(self, language: Language, port: int, *, is_tight: bool) -> None:
        self._is_tight = is_tight
        self._language = language
        self._port = port
        self._serve = f"{PYTHON} -m http.server {port} --bind 127.0.0.1"

    def words(self, key: str) -> str:
        sandbox = Text("demo.sandbox_held" if self._is_tight else "demo.sandbox_absent")
        return Text(f"demo.{key}", port=self._port, plugin=PLUGIN, sandbox=sandbox).render(self._language)

    def agent(self, request: Request) -> Reply | str:
        typed, taken = _turn(request)
        in_aside = STANDING in request.text and PROMOTED not in request.text
        steps = self._aside(typed) if in_aside else self._steps(typed, request)
        return steps[min(taken, len(steps) - 1)]

    def side(self, request: Request) -> str:
        if "PENDING_ACTION" in request.system:
            pending = request.text.rpartition("PENDING_ACTION")[2]
            verdict = next((verdict for sign, verdict in _VERDICTS.items() if sign in pending), "allow")
            return json.dumps({"verdict": verdict.partition("_")[0], "reason": self.words(f"reviewer_{verdict}")})
        if "handoff notes" in request.system or request.compacting:
            return self.words("notes")
        return self.words("title" if self.words("ask_build") in request.text else "title_other")

    def _steps(self, typed: str, request: Request) -> list[Reply | str]:
        def shell(command: str, about: str, **more: object) -> Reply:
            return call(SHELL, command=command, description=self.words(about), **more)

        wider = {"sandbox_permissions": "danger-full-access", "justification": self.words("why_wider")}
        unconfined = {} if self._is_tight else wider  # Without a sandbox, DSH runs no other command.
        publish = call("write", file_path=_PUBLISHED, content=f"<h1>{self.words('heading')}</h1>\n", **wider)
        search = replace(call("grep", pattern="bakery", path="/"), text=self.words("searching"))
        commit = shell(_COMMIT, "committing")
        ports = call("port_list", port=self._port)
        if typed == self.words("ask_build"):
            return [
                call("read", file_path="index.html"),
                call("edit", file_path="index.html", old_string="Untitled", new_string=self.words("heading")),
                shell(self._serve, "serving", run_in_background=True, **unconfined),
                Reply(self.words("built"), input_tokens=NEARLY_FULL),
            ]
        if typed == self.words("ask_tidy"):
            test = [shell(f"{PYTHON} test_site.py", "testing")] if self._is_tight else []
            return [shell(f"{PYTHON} tidy.py", "tidying", **unconfined), *test, self.words("tidied")]
        if typed == self.words("ask_publish"):
            return [publish, self.words("unpublished")]
        if typed.startswith(_GO_AHEAD):
            return [publish, self.words("published")]
        if typed == self.words("ask_finish"):
            return [search, commit, ports, self.words("guide")]
        last = "".join(request.results[-1:])
        quoted = "\n".join(("```text", last.replace("```", ""), "```"))
        tries = {"delete": shell(_DELETE, "deleting", **unconfined), "commit": commit, "search": search, "ports": ports}
        topic = _topic(typed)
        if topic in tries:
            return [tries[topic], f"{self.words(f'about_{topic}')}\n\n{quoted}" if last else self.words("about_other")]
        return [self.words(f"about_{topic}")]

    def _aside(self, typed: str) -> list[Reply | str]:
        if typed.endswith(self.words("ask_aside")):
            return [self.words("aside_answer")]
        if (topic := _topic(typed)) in ("delete", "commit"):
            return [call("write", file_path="index.html", content=""), self.words("aside_refused")]
        explained = topic in ("undo", "sandbox", "handoff", "aside", "plugins", "rules", "review")
        return [self.words(f"about_{topic}" if explained else "aside_other")]


def _topic(typed: str) -> str:
    return next((topic for topic, words in _TOPICS.items() if re.search(words, typed, re.IGNORECASE)), "other")


def _turn(request: Request) -> tuple[str, int]:
    """What the user typed last, and how many steps the agent has taken since."""
    taken = 0
    for message in reversed(request.body["messages"]):
        if message["role"] == "assistant":
            taken += 1
            continue
        if any(block["type"] == "tool_result" for block in message["content"]):
            continue  # Any text beside a result is a note about it.
        texts = [block["text"] for block in message["content"] if block["type"] == "text"]
        if typed := [text for text in texts if not text.startswith(_NOT_TYPED)]:
            return typed[-1], taken
    return "", taken
