"""A day's work, with every capability on one real DSH."""

import json

from dsh_reins.dsh.scripted import bash, call
from tests.aside import support as asides
from tests.handoff.support import CARRY_ON, FULL, hand_off, idle, reporting, successor
from tests.ports.support import calls_of, in_panel
from tests.whole.support import COMMIT, RULE, UNCONFINED, reading_commands, strict_reviewer


def test_after_two_handoffs_and_a_restart_the_port_the_rule_and_the_aside_hold(stage, servers, cli):
    stage.install()
    model, server = stage.model, servers.new("daemon")
    reviews = strict_reviewer(model)
    with stage.web() as web:
        first = web.session()
        steps = (
            call("write", file_path="说明.md", content="Draft."),
            bash(server.quiet, **UNCONFINED),
            bash("grep -r x ~"),
        )
        wrote, served, searched = web.play(first, *steps, saying=f"Write the notes and start the server. {RULE}")
        assert [result.startswith("Error:") for result in (wrote, served, searched)] == [False, False, True]
        assert len(reviews) == 1
        serving = calls_of(stage, first)[1]["callId"]
        aside = asides.start(web, first, call("read", file_path="说明.md"), "The notes are a draft.")

        model.on(CARRY_ON, "Finished.")
        web.api.prompt(first, model.on("Work until the context is full.", reporting(FULL)))
        second = successor(web, first)
        idle(web, second, 2)
        third = hand_off(web, second)

    with stage.web() as web:
        origin = in_panel(web)[server.port]["origin"]
        assert (origin["level"], origin["session"], origin["call"]) == ("verified", first, serving)

        commit, port, past = web.play(
            third, COMMIT, call("port_list", port=server.port), call("history", query="Draft")
        )
        assert RULE in commit
        assert RULE in reviews[-1].text.partition("STANDING_RULES")[2]
        assert not (stage.workspace / "committed.txt").exists()
        assert "yours" in port and serving in port
        assert "说明.md" in past

        assert [row["id"] for row in asides.listed(web, third)] == [aside]
        assert asides.settled(web, aside)["answer"] == "The notes are a draft."
        assert asides.follow_up(web, aside, bash("touch by-aside.txt"), "Refused.")["answer"] == "Refused."
        assert not (stage.workspace / "by-aside.txt").exists()

    for command in [*reading_commands(third), ("doctor",)]:
        assert (result := cli(*command)).exit_code == 0, (command, result.output)
    [listener] = [row for row in json.loads(cli("ports", "--json").stdout)["listeners"] if row["port"] == server.port]
    assert listener["origin"]["call"] == serving
    assert RULE in cli("rules", third).stdout
    assert "standing-rule" in cli("review", "log", first).stdout
    assert cli("ports", "stop", server.port, "--yes").exit_code == 0
