"""One scripted turn with a tool call, and opening its session again."""

import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

import zstandard

from dsh_reins.dsh import logs
from dsh_reins.dsh.events import KNOWN, Event, ToolResult, TurnEnd, decoded
from dsh_reins.dsh.scripted import Reply, Request, ScriptedModel, call
from dsh_reins.dsh.web import WebApi, WebError
from dsh_reins.errors import Problem
from dsh_reins.plugins.trial import schemas
from dsh_reins.plugins.trial.process import TrialDsh, cleaned, home_in
from dsh_reins.plugins.trial.record import Turn

PROMPT = "List the text files in this folder."
SAMPLE = "sample.txt"
_PROVIDER = "deepseek-official"
_HARMLESS = {"glob": {"pattern": "*.txt"}, "read": {"file_path": SAMPLE}}
_API_FAULTS = (WebError, ValueError, LookupError, TypeError)
"""A plugin that has taken over a route can answer anything."""


def run(dsh: TrialDsh, url: str, model: ScriptedModel) -> tuple[str, Turn]:
    """Gives the session too."""
    model.otherwise = _answer
    try:
        api = WebApi(url, dsh.patience)
        session = _create_session(api, str(dsh.root / "work"))
        _choose_scripted_model(api, session)
        api.prompt(session, PROMPT)
    except _API_FAULTS as error:
        return "", Turn("session", cleaned(str(error), dsh.root))
    deadline = time.monotonic() + dsh.patience
    events: list[Event] = []
    unreadable = ""
    while dsh.alive and time.monotonic() < deadline and not any(decoded(events, TurnEnd)):
        time.sleep(0.01)
        try:
            events = list(logs.events(log)) if (log := logs.find(home_in(dsh.root), session)) else []
        except Problem as problem:
            unreadable = str(problem)
    requests = [request for request in model.requests if request.from_agent]
    tools = requests[0].body["tools"] if requests else []
    trouble = _outcome(events, requests, unreadable)
    return session, Turn(
        trouble.problem,
        cleaned(trouble.error, dsh.root),
        tuple((cleaned(name, dsh.root), cleaned(why, dsh.root)) for name, why in schemas.refused(tools)),
        tuple(cleaned(str(tool.get("name")), dsh.root) for tool in tools),
        tuple(sorted({event.type for event in events})),
    )


def _create_session(api: WebApi, folder: str) -> str:
    """In a workspace where DSH has them, since the page shows no other."""
    try:
        workspace = api.call("workspace/create", request={"path": folder})["workspace"]["workspaceId"]
    except _API_FAULTS:
        return api.create(cwd=folder)
    return api.create(workspaceId=workspace)


def _answer(request: Request) -> Reply:
    offered = {str(tool.get("name")) for tool in request.body["tools"]}
    tool = next((name for name in _HARMLESS if name in offered), None)
    called = any(message["role"] == "assistant" for message in request.body["messages"])
    return call(tool, **_HARMLESS[tool]) if tool and not called else Reply("Done.")


def _choose_scripted_model(api: WebApi, session: str) -> None:
    """The profile may default to another provider, which the trial has no key or network for."""
    with suppress(*_API_FAULTS, StopIteration):
        catalog = api.call("session/modelCatalog")
        if catalog["default"]["provider"] != _PROVIDER:
            models = next(group["models"] for group in catalog["groups"] if group["id"] == _PROVIDER)
            choice = {"sessionId": session, "provider": _PROVIDER, "model": models[0]["id"]}
            api.call("session/selectModel", request=choice)


def _outcome(events: list[Event], requests: list[Request], unreadable: str) -> Turn:
    end = next((end for _, end in decoded(events, TurnEnd)), None)
    if end is None:
        return Turn("hang", unreadable or (events[-1].type if events else "-"))
    if end.reason.kind != "completed":
        return Turn("error", end.reason.message or end.reason.kind)
    for _, result in decoded(events, ToolResult):  # A turn can complete around a failed call.
        if result.message.is_error:
            return Turn("tool", result.message.text)
    return Turn() if requests else Turn("unheard")


def reopen(dsh: TrialDsh, url: str, session: str) -> str:
    """Why the session does not open, if it does not."""
    try:
        request = {"address": {"kind": "session", "sessionId": session}, "throughSeq": 0}
        WebApi(url, dsh.patience).call("session/page", request=request)
    except _API_FAULTS as error:
        return cleaned(str(error), dsh.root)
    return ""


def copy_opens(dsh: TrialDsh, url: str, session: str) -> bool:
    """DSH has never seen the copy, so it reads and checks that log as it would after a restart."""
    log, name = logs.find(home_in(dsh.root), session), f"session-{uuid.uuid4()}"
    if not log or log.suffix != ".zstd":
        return False
    copy = log.parent.with_name(name) / log.name
    try:
        parts = (logs.first_line(log) + b"\n", b"".join(logs.blocks(log)))
        copy.parent.mkdir()
        copy.write_bytes(b"".join(zstandard.compress(part.replace(session.encode(), name.encode())) for part in parts))
        return not reopen(dsh, url, name)
    except (Problem, OSError):
        return False
    finally:
        shutil.rmtree(copy.parent, ignore_errors=True)


def has_only_known_events(root: Path, session: str) -> bool:
    with suppress(Problem):
        if log := logs.find(home_in(root), session):
            return all(event.type in KNOWN for event in logs.events(log))
    return False
