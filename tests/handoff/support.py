"""Driving handoffs on real DSH."""

from dataclasses import replace

from dsh_reins.demo.stage import until
from dsh_reins.dsh import logs
from dsh_reins.dsh.scripted import Reply, call
from dsh_reins.dsh.web import WebError

THRESHOLD = 678_464
"""Where DSH compacts with its default model."""
INVITED = int(THRESHOLD * 0.89)
FULL = int(THRESHOLD * 0.95)
CARRY_ON = "Carry on with the turn that was under way"


def reporting(tokens, reply=None):
    """A step that reports this much context. By default it makes a harmless call, so that the turn goes on."""
    reply = reply or call("job_list")
    return replace(Reply(reply) if isinstance(reply, str) else reply, input_tokens=tokens)


def chain(web, session):
    return web.api.reins("handoff.place", session=session)["chain"]


def successor(web, session, states=("retired",)):
    """Wait until the session has handed off."""

    def found():
        try:
            rows = chain(web, session)
        except WebError:  # The worker is restarting.
            return None
        state = next(row["state"] for row in rows if row["session"] == session)
        return state in states and [row["session"] for row in rows if row["source"] == session][-1]

    return until(found)


def hand_off(web, session, goal=""):
    answer = web.api.command(session, f"/handoff {goal}")
    assert answer["kind"] == "success", answer
    return successor(web, session, ("retired", "waiting"))


def messages(stage, session, kind):
    found = stage.events(session, "user/message")
    return [logs.text_of(event.data["content"]) for event in found if event.data["source"]["kind"] == kind]


def brief_of(stage, session):
    return messages(stage, session, "plugin:reins")[0]


def section(brief, title):
    return brief.partition(f"\n## {title}")[2].partition("\n## ")[0]


def requests_of(stage, session):
    return [request for request in stage.model.requests if request.session == session and request.from_agent]


def idle(web, session, turns):
    """Wait until the session has ended this many turns; a new session's seed is its first."""
    until(lambda: len(web.stage.events(session, "turn/end")) >= turns)


def projections(web, session):
    return web.api.call("session/projections", request={"sessionId": session})["values"]
