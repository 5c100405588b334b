"""Judging the hosts that sandboxed code asks for. Nothing here connects to anything."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.session_log import said, write_log
from dsh_reins.dsh.calls import Call
from tests.review.support import finished, says


def reach(desk, host="db.example.test", port=5432, session="s1", **more):
    call = Call(tool="bash", arguments={"command": "npm test"}, session=session, preset="reins", can_ask=True)
    return desk.app.connections.judge(call, host, port, **more)


@pytest.mark.parametrize("verdict", ["allow", "deny"])
def test_a_host_is_judged_once_for_a_session_and_the_answer_can_be_withdrawn(desk, verdict):
    desk.dsh.answers = [finished(says(verdict))]
    with ThreadPoolExecutor(4) as pool:
        decisions = list(pool.map(lambda _: reach(desk), range(4)))
    assert {decision.allow for decision in decisions} == {verdict == "allow"}
    assert all(decision.allow or "db.example.test:5432" in decision.reason for decision in decisions)
    [request] = desk.dsh.requests
    assert all(part in request["prompt"] for part in ("db.example.test:5432", "npm test"))
    assert [row.action for row in desk.app.review.log("s1", "all", 9)] == ["db.example.test:5432"]

    reach(desk, port=6379)
    reach(desk, session="other")
    permits = desk.app.permits
    permits.withdraw(permits.listed("s1")[0].id)
    reach(desk)
    assert len(desk.dsh.requests) == 4


def test_the_users_settings_come_first_and_a_ban_outranks_a_permission(desk):
    desk.configure('[hosts]\nallow = ["*.example.test", "localhost:6379"]\ndeny = ["DB.example.test:5432"]')
    assert reach(desk, "Docs.Example.test.", 443).allow
    assert reach(desk, "127.0.0.1", 6379, local=True).allow
    assert not reach(desk).allow
    assert desk.dsh.requests == []


def test_broken_settings_block_and_name_the_cause(desk):
    desk.configure("[hosts]\nalow = []")
    assert "alow" in reach(desk).reason


def test_an_unanswered_host_is_asked_about_once_and_can_be_approved_later(desk):
    desk.dsh.answers, desk.dsh.user = [finished(says("ask"))], None
    assert [reach(desk).allow for _ in range(2)] == [False, False]
    assert len(desk.dsh.questions) == 1
    [item] = desk.app.review.attention()
    desk.app.review.approve([item.actions[0].params["id"]])
    assert [reach(desk).allow for _ in range(2)] == [True, True]


@pytest.mark.parametrize("spelling", ["localhost:6379", "127.0.0.1:6379", "[::1]:6379", "127.0.0.1"])
def test_a_ban_on_a_local_service_holds_however_it_is_spelled(desk, spelling):
    desk.configure(f'[hosts]\ndeny = ["{spelling}"]')
    assert not reach(desk, "127.0.0.1", 6379, local=True).allow


@pytest.mark.parametrize("settings", ["", '[hosts]\nallow = ["*.example.test"]'])
@pytest.mark.parametrize("verdict", ["allow", "deny"])
def test_a_later_standing_rule_is_weighed_once_against_a_host_that_was_allowed(desk, settings, verdict):
    desk.configure(settings)
    assert reach(desk).allow
    write_log(desk.app.home, "s2", [said("From now on, never use the network.", "m1")])
    desk.app.lineage.add_generation("s1", "s2")
    desk.dsh.answers, desk.dsh.requests = [finished(says(verdict))], []
    assert [reach(desk, session="s2").allow for _ in range(2)] == [verdict == "allow"] * 2
    [request] = [each for each in desk.dsh.requests if "PENDING_ACTION" in each["prompt"]]
    assert "may_concern" in request["prompt"]
    assert len(desk.app.review.allowances.listed("s2")) == 1
