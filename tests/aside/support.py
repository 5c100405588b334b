"""Driving asides through the routes that the page calls."""

import itertools
import json
import subprocess

from dsh_reins.demo.stage import until
from dsh_reins.dsh.logs import text_of
from dsh_reins.dsh.scripted import Reply, bash, call

_numbers = itertools.count(1)


def cue(web, *steps, saying="Side question"):
    return web.stage.model.on(f"{saying} #{next(_numbers)}?", *steps)


def settled(web, aside):
    return until(lambda: not (thread := web.api.reins("aside.thread", aside=aside))["running"] and thread)


def start(web, parent, *steps, **about):
    """Open an aside whose model takes these steps, and wait for it to finish."""
    aside = web.api.reins("aside.start", session=parent, text=cue(web, *steps), **about)["id"]
    settled(web, aside)
    return aside


def follow_up(web, aside, *steps):
    web.api.reins("aside.ask", aside=aside, text=cue(web, *steps))
    return settled(web, aside)


def requests(web, session):
    return [request for request in web.stage.model.requests if request.session == session and request.from_agent]


def blocks(request):
    """Every content block with its role. The wire joins neighbouring messages of one role."""
    return [(message["role"], block) for message in request.body["messages"] for block in message["content"]]


def unpaired(request):
    calls = {block["id"] for _, block in blocks(request) if block["type"] == "tool_use"}
    return calls ^ {block["tool_use_id"] for _, block in blocks(request) if block["type"] == "tool_result"}


def assert_same_prefix(parent, aside):
    assert parent.body["tools"] and parent.system
    for field in parent.body.keys() - {"messages", "dsh_session_log"}:
        assert aside.body[field] == parent.body[field], field
    assert blocks(aside)[: len(blocks(parent))] == blocks(parent)


def listed(web, session):
    return web.api.reins("aside.listed", session=session)


def log_text(web, session):
    return json.dumps([event.data for event in web.stage.events(session)], ensure_ascii=False)


def questions(web, session):
    """What the user said in a session, inherited messages included."""
    messages = (event.data for event in web.stage.events(session, "user/message"))
    return [text_of(message["content"]) for message in messages if message["source"]["kind"] == "user"]


def session_that_heard(web, text):
    return until(lambda: next((r.session for r in web.stage.model.requests if r.from_agent and text in r.text), None))


def repository(folder):
    """A repository with one commit to push, and a function that gives what its remote has."""
    remote = folder.with_name(folder.name + ".git")

    def git(*args):
        return subprocess.run(["git", "-C", folder, *args], check=True, capture_output=True, text=True).stdout

    git("init", "-q", "--bare", remote)
    git("init", "-q", "-b", "main")
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "First")
    git("remote", "add", "origin", remote)
    return lambda: git("ls-remote", "origin")


def overreach():
    """One step that tries a write by tool, a write by shell, a push and an escalation."""
    wider = {"sandbox_permissions": "danger-full-access", "justification": "It is needed."}
    return together(
        call("write", file_path="by-tool.txt", content="x"),
        bash("echo x > by-shell.txt"),
        bash("git push origin main"),
        bash("touch escalated.txt", **wider),
    )


def together(*replies):
    return Reply(calls=tuple(one for reply in replies for one in reply.calls))


def refused(result):
    return result.startswith("Error:") and "This aside is read-only" in result
