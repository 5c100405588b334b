"""Everyday tasks on real DSH and a real disk: how many calls need no model, and how many would need full access.

The tasks in `live_tasks/` are model-written, without sight of the review rules or the sandbox. Never reword a command
to get it allowed. The scripted reviewer allows whatever it is asked. Each call that was reviewed or went wrong is
printed to stderr. A run installs a few small packages with the user's pip and npm settings, and needs the usual Unix
tools, with git, make, curl, jq, rg, sqlite3, zip and bc.
"""

import ast
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.live_tasks import Call, Project, Task, projects
from benchmarks.measure import Figure, scratch
from dsh_reins.demo.stage import RunningWeb, Stage, until
from dsh_reins.dsh.events import ToolResult, TurnEnd, decoded
from dsh_reins.dsh.scripted import Reply, Request, ScriptedModel, call

TASK_SECONDS = 600
BLOCKED = re.compile(
    r"\[sandbox:|Read-only file system|EROFS|EACCES|Permission denied"
    r"|Device or resource busy|unable to create temporary object directory"  # How git meets a read-only place.
)
FAILED = re.compile(r"\AError|\[exit code|\[timed out")
NETWORK_SETTING = re.compile(r"(?i)pip_.*|npm_config_.*|\w+_proxy|ssl_cert_.*|requests_ca_bundle|node_extra_ca_certs")


class Played(NamedTuple):
    call: Call
    output: str

    @property
    def blocked(self) -> bool:
        return bool(BLOCKED.search(self.output))

    @property
    def surprising(self) -> bool:
        return bool(FAILED.search(self.output)) != self.call.meant_to_fail


class Outcome(NamedTuple):
    played: list[Played]
    decisions: list[dict[str, Any]]


def run(quick: bool) -> Iterator[Figure]:
    outcomes = _play_all(2 if quick else None)
    played = [one for outcome in outcomes for one in outcome.played]
    decisions = [row for outcome in outcomes for row in outcome.decisions]
    reviewed = [row for row in decisions if row["model_calls"]]
    refused = [row for row in decisions if row["verdict"] != "allow"]
    blocked = [one for one in played if one.blocked]
    failed = [one for one in played if one.surprising and not one.blocked]
    for label, rows in (("reviewed", reviewed), ("refused", refused)):
        for row in rows:
            print(f"{label} ({row['rule']}): {row['action']}", file=sys.stderr)
    for label, calls in (("blocked", blocked), ("unexpected", failed)):
        for one in calls:
            print(f"{label}: {one.call.arguments}\n{one.output}", file=sys.stderr)
    shell_calls = sum(one.call.tool == "bash" for one in played)
    yield _share("Calls that need no model", len(reviewed), len(played))
    yield _share("Shell calls that need no model", sum(row["tool"] == "bash" for row in reviewed), shell_calls)
    yield Figure("Calls refused", len(refused), "", "0", not refused)
    yield Figure("Calls that would need full access", len(blocked), "", "0", not blocked)
    yield Figure("Other calls that ended unexpectedly", len(failed), "", "0", not failed)


def _share(name: str, reviewed: int, total: int) -> Figure:
    share = 100 * (total - reviewed) / total
    return Figure(name, share, "%", "90%", share >= 90, f"{total - reviewed} of {total}")


def _play_all(tasks_each: int | None) -> list[Outcome]:
    """The projects run side by side. Each task has a session of its own, on the disk that the last one left."""
    with scratch() as root, tempfile.TemporaryDirectory() as tmp, ScriptedModel() as model:
        model.side = '{"verdict": "allow", "reason": "ok"}'
        model.record = False
        stage = Stage(root, model)
        stage.install()
        (stage.user_home / ".gitconfig").write_text("[user]\nname = Benchmark\nemail = benchmark@example.invalid\n")
        chosen = [project._replace(tasks=project.tasks[:tasks_each]) for project in projects()]
        for project in chosen:
            folder = stage.user_home / project.name
            folder.mkdir()
            subprocess.run(["bash", "-ec", project.setup], cwd=folder, env=stage.env, check=True)
            for task in project.tasks:
                names = {"port": str(_free_port()), "tmp": tmp}
                model.on(task.request, *(partial(_reply, one, names) for one in task.calls))
        with stage.web(env=_registry_settings()) as web, ThreadPoolExecutor() as pool:
            return [outcome for outcomes in pool.map(partial(_play_project, web), chosen) for outcome in outcomes]


def _play_project(web: RunningWeb, project: Project) -> list[Outcome]:
    return [_play_task(web, web.stage.user_home / project.name, task) for task in project.tasks]


def _play_task(web: RunningWeb, folder: Path, task: Task) -> Outcome:
    session = web.session(folder)
    web.api.prompt(session, task.request)

    def ended() -> bool:
        time.sleep(0.5)  # Each look reads the whole log.
        return any(decoded(web.stage.events(session), TurnEnd))

    until(ended, TASK_SECONDS)
    outputs = [result.message.text for _, result in decoded(web.stage.events(session), ToolResult)]
    outputs += ["Error: the turn ended before this call"] * (len(task.calls) - len(outputs))
    played = [Played(*pair) for pair in zip(task.calls, outputs, strict=True)]
    return Outcome(played, web.api.reins("review.log", session=session, limit=1000)["rows"])


def _reply(planned: Call, names: dict[str, str], request: Request) -> Reply:
    job = re.search(r"\bbash-\w+", "\n".join(request.results))
    text = json.dumps(planned.arguments)
    for name, value in (names | {"job": job[0] if job else "none"}).items():
        text = text.replace("{{" + name + "}}", value)
    return call(planned.tool, **json.loads(text))


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def _registry_settings() -> dict[str, str]:
    """The scratch home has no pip.conf or .npmrc, so what the user's own say goes in as variables."""
    pip = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    settings = {
        "PIP_" + name.upper().replace("-", "_"): ast.literal_eval(value)
        for name, value in re.findall(r"(?m)^(?:global|install)\.([\w-]+)=(.*)$", pip)
    }
    settings["NPM_CONFIG_REGISTRY"] = subprocess.check_output(["npm", "config", "get", "registry"], text=True).strip()
    return settings | {name: value for name, value in os.environ.items() if NETWORK_SETTING.fullmatch(name)}
