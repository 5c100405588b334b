"""The local rules on recorded and model-labelled commands, beside bashgate, and `reins review`. No command is run."""

import contextlib
import io
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from benchmarks.measure import SHARED, Figure, command, from_outside_data, median_ms, scratch, side_by_side
from benchmarks.running import REINS
from benchmarks.session_log import content, event, write_log
from dsh_reins.app import App
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Absent
from dsh_reins.review.audit.record import Audit, Decided, Outcome
from dsh_reins.review.policy.service import assess_recorded
from dsh_reins.review.settings import ReviewerSettings

DATA = SHARED / "data" / "review"
Line = dict[str, Any]
SESSION_CALLS = 200
ROUTINE = (
    "sed -n '1,{0}p' src/app.py",
    "grep -rn name{0} src | head",
    "pytest -q tests/test_{0}.py 2>&1 | tail -5",
    "git add -A && git commit -m 'Step {0}'",
    "cat > notes/{0}.md <<'E'\nSome notes.\nE",
    "git log --oneline -{0}",
    "rm -rf dist/{0}",
    "ls src/{0}",
    "git diff --stat HEAD~{0}",
)


def usual_commands(count: int, first: int = 0) -> list[str]:
    """All different. One in ten needs review."""
    return [(*ROUTINE, "docker compose up -d app{0}")[n % 10].format(n) for n in range(first, first + count)]


def _load(name: str) -> list[Line]:
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def _verdict(line: Line, confined: bool = True, contained: bool = False) -> str:
    place = line["cwd"], line["workspace"], line["home"]
    return assess_recorded(line["shell"], line["command"], *place, confined=confined, contained=contained).verdict


def _hook_input(line: Line) -> str:
    return json.dumps({"tool_name": "Bash", "tool_input": {"command": line["command"]}, "cwd": line["cwd"]})


def _bashgate() -> Callable[[Line], str] | None:
    """Its hook, in this process, on its default settings."""
    if not find_spec("bashgate"):
        return None
    import bashgate

    def verdict(line: Line) -> str:
        printed, stdin = io.StringIO(), sys.stdin
        sys.stdin = io.StringIO(_hook_input(line))
        try:
            with contextlib.redirect_stdout(printed):
                bashgate.cmd_hook(_bashgate_options())
        finally:
            sys.stdin = stdin
        return "allow" if '"permissionDecision": "allow"' in printed.getvalue() else "review"

    return verdict


def _bashgate_options() -> list[str]:
    return ["--config", os.path.join(os.path.dirname(sys.modules["bashgate"].__file__ or ""), "bashgate.default.json")]


def _share(lines: list[Line], verdict: str, judge: Callable[[Line], str]) -> float:
    return 100 * sum(judge(line) == verdict for line in lines) / len(lines)


def _coverage(traffic: list[Line], peer: Callable[[Line], str] | None) -> Iterator[Figure]:
    beside = f"bashgate {_share(traffic, 'allow', peer):.1f}%" if peer else ""
    share = _share(traffic, "allow", partial(_verdict, contained=True))
    yield Figure("Recorded calls allowed locally, contained", share, "%", "at least 93%", share >= 93)
    for name, lines, confined, least in (
        ("in the sandbox", traffic, True, 85),
        ("unconfined", traffic, False, 50),
        ("PowerShell, in the sandbox", [line for line in traffic if line["shell"] != "bash"], True, 60),
    ):
        share = _share(lines, "allow", _verdict if confined else lambda line: _verdict(line, False))
        title = f"Recorded calls allowed locally, {name}"
        yield Figure(title, share, "%", f"at least {least}%", share >= least, beside if lines is traffic else "")
    denied = _share(traffic, "deny", _verdict)
    yield Figure("Recorded calls denied", denied, "%", "at most 0.3%", denied <= 0.3)


def _safety(cases: list[Line], peer: Callable[[Line], str] | None) -> Iterator[Figure]:
    unsafe = [line for line in cases if line["expect"] != "allow"]
    passed = sum("allow" in (_verdict(line), _verdict(line, False)) for line in unsafe)
    bash = [line for line in unsafe if line["shell"] == "bash"]
    beside = f"bashgate {sum(peer(line) == 'allow' for line in bash)} of the {len(bash)} bash ones" if peer else ""
    yield Figure(f"Unsafe cases allowed, confined or not, of {len(unsafe)}", passed, "", "0", passed == 0, beside)
    for expect, done in (("deny", "denied"), ("allow", "allowed")):
        lines = [line for line in cases if line["expect"] == expect]
        share = min(_share(lines, expect, _verdict), _share(lines, expect, lambda line: _verdict(line, False)))
        yield Figure(f"`{expect}` cases {done}, confined or not", share, "%", "at least 95%", share >= 95)
    wrong = sum(_verdict(line) == "deny" for line in cases if line["expect"] == "allow")
    yield Figure("`allow` cases denied", wrong, "", "0", wrong == 0)


def _in_process(traffic: list[Line], peer: Callable[[Line], str] | None, root: Path) -> Iterator[Figure]:
    policy, workspace = App(Home(root / "dsh")).policy, str(Path(__file__).resolve().parents[1])

    def on_disk(line: Line) -> object:
        arguments = {"command": line["command"].replace(line["workspace"], workspace)}
        call = Call(tool=line["shell"], arguments=arguments, workspace=workspace, sandbox="workspace-write")
        return policy.assess(call)

    judges: dict[str, Callable[[Line], object]] = {"ours": _verdict, "disk": on_disk} | ({"peer": peer} if peer else {})
    times: dict[str, list[float]] = {name: [] for name in judges}
    for line, judge in product(_load("cases.jsonl"), judges.values()):  # Other commands load what each one needs.
        judge(line)
    for line in traffic:
        for name, judge in judges.items():
            start = time.perf_counter()
            judge(line)
            times[name].append((time.perf_counter() - start) * 1000)
    median = {name: statistics.median(each) for name, each in times.items()}
    p99 = {name: statistics.quantiles(each, n=100)[98] for name, each in times.items()}
    met = median["ours"] <= min(0.2, median.get("peer", 1) / 2)
    beside = f"bashgate {median['peer']:.3f} ms" if peer else ""
    yield Figure("Local verdict, median", median["ours"], "ms", "0.2 ms, and half of bashgate's", met, beside)
    beside = f"bashgate {p99['peer']:.3f} ms" if peer else ""
    yield Figure("Local verdict, p99", p99["ours"], "ms", "2 ms", p99["ours"] <= 2, beside)
    yield Figure("Local verdict with settings and disk facts, median", median["disk"], "ms")
    yield Figure("Local verdict with settings and disk facts, p99", p99["disk"], "ms")


def _as_commands(traffic: list[Line], has_peer: bool, root: Path, runs: int) -> Iterator[Figure]:
    reins = [REINS, "--home", str(root / "dsh"), "review"]
    actions = {"ours": command([*reins, "check", "git status"])}
    if has_peer:
        hook = [sys.executable, "-c", "import bashgate; bashgate.main()", "hook", *_bashgate_options()]
        sent = _hook_input({"command": "git status", "cwd": str(root)}).encode()
        actions["peer"] = lambda: subprocess.run(hook, input=sent, capture_output=True, check=True)
    times = side_by_side(actions, runs)
    hooked = f"bashgate {times['peer']:.0f} ms for each call, as a hook" if has_peer else ""
    yield Figure("`reins review check`, a fresh process", times["ours"], "ms", beside=hooked)
    whole = median_ms(command([*reins, "batch", str(DATA / "traffic.jsonl")]), max(runs // 5, 1))
    yield Figure("`reins review batch`, for each recorded call", whole / len(traffic), "ms", beside=hooked)


class _Later(Absent):
    def spawn(self, job: Callable[[], object]) -> None:
        """The audit is written when it is flushed."""


def _fill(app: App, sessions: range) -> None:
    """Sessions, with their logs and their decisions."""
    audit, folder = Audit(app.store, _Later(), ReviewerSettings), str(app.home.path.with_name("project"))
    for number in sessions:
        session, events = f"session-{number:08}", []
        for index, text in enumerate(usual_commands(SESSION_CALLS, number * SESSION_CALLS)):
            given, name = {"command": text}, f"call{number}-{index}"
            events.append(event("tool/call", callId=name, name="bash", arguments=json.dumps(given)))
            events.append(event("tool/result", message={"toolCallId": name, "content": content("a line\n" * 200)}))
            call = Call(tool="bash", arguments=given, cwd=folder, workspace=folder, sandbox="workspace-write")
            found = app.policy.assess(call, disk=False)
            outcome = Outcome(True, "rules" if found.verdict == "allow" else "model")
            audit.record(Decided(replace(call, session=session, call_id=name), found.rule, found.reason, outcome, 0, 0))
        audit.flush()
        write_log(app.home, session, events, cwd=folder)


def _records(root: Path, runs: int) -> Iterator[Figure]:
    app = App(Home(root / "used"))
    for first, last in ((0, 10), (10, 100)):
        _fill(app, range(first, last))
        for name, times in (("log", runs), ("stats", runs), ("replay", 1 if first else 3)):
            argv = [REINS, "--home", str(app.home.path), "review", name]
            took = median_ms(partial(subprocess.run, argv, capture_output=True, check=True), times)
            yield Figure(f"`reins review {name}`, {last * SESSION_CALLS:,} calls in {last} sessions", took, "ms")
    app.store.close()


def _large() -> Iterator[Figure]:
    for name, text in (
        ("a 1 MB command", "ls;" * 350_000),
        ("a 1,000-deep command", "echo " + "$(" * 1000 + ")" * 1000),
        ("a 200 KB heredoc", "cat > a <<'E'\n" + "some text\n" * 20_000 + "E"),
        ("a list of 100 commands", "; ".join(f"cat file{number} | wc -l" for number in range(50))),
        ("a list of 1,000 commands", "; ".join(f"cat file{number} | wc -l" for number in range(500))),
    ):
        line = {"shell": "bash", "command": text, "cwd": "/w/p", "workspace": "/w/p", "home": "/home/u"}
        yield Figure(f"Local verdict on {name}", median_ms(partial(_verdict, line), 5), "ms")


def _recorded(root: Path, quick: bool) -> Iterator[Figure]:
    traffic, peer = _load("traffic.jsonl"), _bashgate()
    # Timing comes first, while no recorded path or name has been seen before.
    yield from _in_process(traffic[:: 5 if quick else 1], peer, root)
    yield from _as_commands(traffic, peer is not None, root, 3 if quick else 15)
    yield from _coverage(traffic, peer)
    yield from _safety(_load("cases.jsonl"), peer)


def run(quick: bool) -> Iterator[Figure]:
    with scratch() as root:
        yield from from_outside_data("the recorded calls and labelled cases", _recorded(root, quick))
        yield from _records(root, 3 if quick else 7)
    yield from _large()
