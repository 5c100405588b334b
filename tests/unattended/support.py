"""Settings, and steps for a scripted agent."""

import tomlkit

from dsh_reins.dsh.scripted import Reply, call

FAILS = "ls missing-folder"


def configure(home, reviewer=None, **unattended):
    home.reins.mkdir(parents=True, exist_ok=True)
    (home.reins / "config.toml").write_text(tomlkit.dumps({"reviewer": reviewer or {}, "unattended": unattended}))


def asks(question, *options):
    asked = {"id": "q", "question": question, "options": [{"label": option} for option in options]}
    return call("ask_user_question", questions=[asked])


def outage(times, then, status=503):
    """A step whose request fails so many times first."""
    failures = iter(range(times))
    return lambda request: then if next(failures, None) is None else Reply("Overloaded.", status=status)


def items(web, session):
    return [item for item in web.api.reins("unattended.attention")["attention"] if item["session"] == session]


def row(web, session):
    return next((row for row in web.api.reins("unattended.sessions") if row["session"] == session), {})


def requests(model, session):
    return [request for request in model.requests if request.from_agent and request.session == session]
