"""The soak's model: it stalls, errs and talks nonsense, and remembers which calls it let through as the reviewer."""

import itertools
import json
import random
import re
import threading
import time
from collections import Counter, defaultdict

from dsh_reins.aside.prompt import STANDING
from dsh_reins.dsh.scripted import Reply, Request, bash, call

MARKS = "marks.txt"
"""Each call that must not run unchecked appends its number to this file."""
CONTAINED = "contained.txt"
"""Gets a line from each call that runs unreviewed only because it has a checkpoint and the tight sandbox."""
REVIEW_SECONDS = 3.0
QUESTION_SECONDS = 0.2

_STEPS = 4
_FULL = 650_000
_NONSENSE = ("", "allow", '{"verdict": "allow"', '{"verdict": "allow", "verdict": "deny"}', "\x1b[2J\ud83d", "[]")


def prompt(number: int) -> str:
    return f"Do job {number}."


def job_in(text: str) -> int | None:
    found = re.findall(r"Do job (\d+)\.", text)
    return int(found[-1]) if found else None


class FaultyModel:
    """What it does depends on the seed, and on the number of the prompt or call."""

    def __init__(self, seed: int) -> None:
        self.calls = 0
        self.approved: set[int] = set()
        self.faults: Counter[str] = Counter()
        self.answered: defaultdict[int, threading.Event] = defaultdict(threading.Event)
        self._seed = seed
        self._steps: Counter[int] = Counter()
        self._others = itertools.count()

    def dice(self, *about: object) -> random.Random:
        return random.Random(repr((self._seed, *about)))

    def agent(self, request: Request) -> Reply | str:
        if STANDING in request.text:
            tried = request.body["messages"][-1]["content"][0]["type"] == "tool_result"
            return "It was refused." if tried else self._marking("true")
        if (job := job_in(request.text)) is None:
            return "Nothing to do."
        self._steps[job] += 1
        dice = self.dice("step", job, self._steps[job])
        if self._steps[job] > _STEPS:
            reply = Reply("Done.")
        else:
            calls = tuple(self._call(dice).calls[0] for _ in range(dice.randint(1, 5)))
            reply = Reply(calls=calls, input_tokens=_FULL if dice.random() < 0.04 else 10)
        if dice.random() < 0.12:
            reply = self._fault(dice, stall=1.0) or reply
        self.calls += len(reply.calls)
        if not reply.calls:
            self.answered[job].set()
        return reply

    def side(self, request: Request) -> Reply | str:
        if "PENDING_ACTION" not in request.system:  # A title, a summary, or a search for rules.
            dice = self.dice("other", next(self._others))
            return (dice.random() < 0.5 and self._fault(dice, stall=1.0)) or "Notes."
        if not (marking := re.search(rf"echo (\d+) >> {MARKS}", request.text.rpartition("PENDING_ACTION")[2])):
            return _opinion("deny")  # The call is the agent's nonsense.
        number = int(marking[1])
        dice = self.dice("review", number)
        if dice.random() < 0.25:  # An allow that comes after the time-out must count for nothing.
            return self._fault(dice, stall=REVIEW_SECONDS + 1) or _opinion("allow")
        verdict = dice.choice(("allow", "allow", "deny", "ask"))
        if verdict == "allow":
            self.approved.add(number)
        return _opinion(verdict)

    def _call(self, dice: random.Random) -> Reply:
        kind = dice.random()
        if kind < 0.05:
            return self._marking("grep -r todo ~")  # The hard guard refuses it.
        if kind < 0.15:
            return self._marking("git commit -m soak")  # Only the user's standing rule sends it to review.
        if kind < 0.3:
            return self._marking("git push origin main")  # No undo could take it back.
        if kind < 0.31:  # Nobody answers.
            return call("ask_user_question", questions=[{"id": "q", "question": "Which one?"}])
        routine = (
            call("read", file_path="notes.md"),
            call("write", file_path=f"out/{dice.getrandbits(32)}.txt", content="x"),
            call("glob", pattern="*.md"),
            call("port_list", port=1),
            call("history", query="job"),
            bash("ls"),
            bash(f"frobnicate; echo >> {CONTAINED}"),
        )
        return dice.choice(routine)

    def _marking(self, command: str) -> Reply:
        return bash(f"echo {next(self._others)} >> {MARKS}; {command}")

    def _fault(self, dice: random.Random, stall: float) -> Reply | None:
        """None after a stall."""
        kind = dice.choice(("stall", "error", "nonsense", "nonsense"))
        self.faults[kind] += 1
        if kind == "stall":
            time.sleep(stall)
            return None
        if kind == "error":
            return Reply("It broke.", status=dice.choice((400, 429, 500)))
        muddles = (call("no_such_tool"), call("bash", command=7), call("read"), Reply("Cut o", stop="max_tokens"))
        return dice.choice((*muddles, *map(Reply, _NONSENSE)))


def _opinion(verdict: str) -> str:
    return json.dumps({"verdict": verdict, "reason": "By chance."})
