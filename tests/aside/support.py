"""Driving asides through the routes that the page calls."""

import itertools

from dsh_reins.demo.stage import until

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
