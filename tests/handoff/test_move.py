"""Handoff on real DSH Web."""

import json
import re
import threading

import pytest

from dsh_reins.demo.stage import results, until
from dsh_reins.dsh.scripted import Reply, bash, call
from tests.handoff.support import (
    CARRY_ON,
    FULL,
    INVITED,
    THRESHOLD,
    brief_of,
    chain,
    hand_off,
    idle,
    messages,
    projections,
    reporting,
    requests_of,
    section,
    successor,
)
from tests.review.support import reviewing, says


def archived(web):
    stored = json.loads((web.stage.home.path / "storages" / "workspace.json").read_text())
    return stored["global"]["archivedSessionIds"]


def test_below_the_first_level_nothing_is_said_or_asked(web):
    session, before = web.session(), len(web.stage.model.requests)
    web.play(session, reporting(int(THRESHOLD * 0.87)), reporting(int(THRESHOLD * 0.87)))
    assert messages(web.stage, session, "plugin:reins") == []
    assert not any("handoff notes" in request.system for request in web.stage.model.requests[before:])
    tools = [
        tool for tool in requests_of(web.stage, session)[0].body["tools"] if tool["name"] in ("handoff", "history")
    ]
    assert len(tools) == 2
    assert len(json.dumps(tools)) < 3 * 300


def test_the_agent_is_invited_once_and_may_hand_off(web):
    source, model = web.session(), web.stage.model
    model.on("context is nearly full", reporting(INVITED), reporting(INVITED, call("handoff", notes="Half is ported.")))
    model.on(CARRY_ON, "Finished the port.")
    web.api.prompt(source, model.on("Port the lexer.", reporting(INVITED)))
    target = successor(web, source)
    idle(web, target, 2)
    assert sum("context is nearly full" in text for text in messages(web.stage, source, "plugin:reins")) == 1
    brief = brief_of(web.stage, target)
    assert "Half is ported." in section(brief, "Notes")
    assert "Port the lexer." in section(brief, "Under way")
    assert chain(web, source)[1]["by"] == "agent"
    assert len(requests_of(web.stage, target)) == 1
    assert source in archived(web)
    assert target in messages(web.stage, source, "plugin:reins")[-1]


def test_one_prompt_runs_through_three_handoffs_and_none_skips_its_grace(web):
    session, model = web.session(), web.stage.model
    left = [2]

    def full_from_the_start(request):
        return reporting(FULL, call("glob", pattern=f"*.{len(request.results)}")) if left[0] >= 0 else "All done."

    def first(request):
        left[0] -= 1
        return full_from_the_start(request)

    model.on(CARRY_ON, first, *[full_from_the_start] * 30)
    web.api.prompt(session, model.on("Migrate every module.", reporting(FULL)))
    sessions = [session]
    for _ in range(3):
        sessions.append(successor(web, sessions[-1]))
    idle(web, sessions[-1], 2)
    assert [len(requests_of(web.stage, each)) for each in sessions] == [1, 20, 20, 1]
    assert "Migrate every module." in section(brief_of(web.stage, sessions[-1]), "Under way")
    assert not any(web.stage.events(each, "compaction/start") for each in sessions)


def test_a_new_session_has_two_turns_and_the_prompt_that_triggers_a_move_goes_with_it(web):
    first = web.session()
    web.play(first, "Hello.")
    second = hand_off(web, first)
    [refusal] = web.play(second, reporting(FULL, call("handoff")), reporting(FULL, "One."))
    assert "This session is new" in refusal
    web.play(second, reporting(FULL, "Two."))
    web.api.prompt(second, "The third prompt.")
    third = successor(web, second)
    idle(web, third, 2)
    assert messages(web.stage, third, "user") == ["The third prompt."]
    assert "The third prompt." not in messages(web.stage, second, "user")


def test_a_rule_lasts_ten_generations_and_a_one_off_is_never_a_rule_or_the_goal(web, reins):
    session = first = web.session()
    rule = "Never push to main."
    web.play(session, "Deleted it.", saying=f"{rule} Delete tmp.log now.")
    for generation in range(2, 11):
        session = hand_off(web, session)
        brief = brief_of(web.stage, session)
        assert f"generation {generation}\n" in brief
        assert rule in section(brief, "Standing rules")
        assert "tmp.log" not in section(brief, "Standing rules") + section(brief, "Goal") + section(brief, "Under way")
        web.play(session, "Filler.")
        assert rule in requests_of(web.stage, session)[-1].text
    [found] = web.play(session, call("history", query="tmp.log"))
    assert 'ref="g1:' in found
    assert "Generation 10" in web.api.command(session, "/reins")["text"]
    listed = json.loads(reins("handoff", "list", first, "--json", on=web.stage).stdout)["chains"][0]["generations"]
    assert [row["state"] for row in listed] == ["retired"] * 9 + ["current"]
    assert reins("handoff", "show", session[-12:], on=web.stage).stdout == brief + "\n"
    assert "generation 11" in reins("handoff", "preview", session, on=web.stage).stdout
    assert "generation 10" in reins("doctor", status=None, on=web.stage).stdout


def test_after_a_handoff_the_reviewer_sees_the_rule_and_the_earlier_messages(web, monkeypatch):
    source = web.session()
    web.play(source, "Understood.", saying="Do not push anything. The bug is in the tokenizer.")
    target = hand_off(web, source)
    monkeypatch.setattr(web.stage.model, "side", None)  # Puts the module's reviewer back afterwards.
    seen = reviewing(web, says("allow"))
    web.play(target, bash("git push nowhere"), saying="Please fix this.")
    assert "Do not push anything." in seen[0].text
    assert "The bug is in the tokenizer." in seen[0].text
    assert "Handoff brief" not in seen[0].text


def test_an_allowance_and_any_character_of_a_turn_cross(web):
    source, elsewhere = web.session(), web.stage.user_home
    search = call("glob", pattern="*.none", path=str(elsewhere))
    [refused] = web.play(source, search, "One\u2028two\x85three.")
    assert refused.startswith("Error:")
    web.api.command(source, f"/reins allow {elsewhere}")
    target = hand_off(web, source)
    assert "One\u2028two\x85three." in brief_of(web.stage, target)
    assert not web.play(target, search)[0].startswith("Error:")
    web.api.command(target, "/reins forget")


def test_the_new_session_keeps_the_setup_and_the_defaults_do_not_change(web):
    stage, source = web.stage, web.session()
    (stage.workspace / "子 dir").mkdir()
    (stage.workspace / "notes.txt").write_text("hello")
    todos = [{"content": "Write the parser", "status": "completed"}, {"content": "Test it", "status": "pending"}]
    web.play(
        source,
        call("read", file_path="notes.txt"),
        call("working_directory", cd="子 dir"),
        call("write", file_path="new.py", content="x = 1"),
        call("todo_write", todos=todos),
    )
    config = stage.events(source, "request/header")[-1].data["header"]["config"]

    def select(session, effort):
        chosen = {"provider": config["provider"], "model": config["model"], "reasoningEffort": effort}
        web.api.call("session/selectModel", request={"sessionId": session, **chosen})

    select(source, "low")
    select(web.session(), "high")
    web.api.command(source, "/permission read-only")
    web.api.command(source, "/plan")
    web.api.call("session/rename", request={"sessionId": source, "title": "解析器 <b>"})
    patch = stage.home.profile("web") / "cordis.patch.yml"
    defaults = until(lambda: "reasoningEffort: high" in (text := patch.read_text()) and text)
    target = hand_off(web, source)
    before, after = projections(web, source), projections(web, target)
    for key in ("permissions", "title", "todos", "workingDirectory", "plan", "agentPreset"):
        assert after[key] == before[key], key
    assert after["todos"] == todos
    assert patch.read_text() == defaults
    stored = json.loads((stage.home.path / "storages" / "workspace.json").read_text())["tables"]["workspaces"]
    assert any({source, target} <= set(row["sessionIds"]) for row in stored.values())
    brief = brief_of(stage, target)
    assert "子 dir/new.py" in section(brief, "Files changed")
    assert "notes.txt" in section(brief, "Files read")
    assert "Test it" in section(brief, "Next")
    assert requests_of(stage, target) == []
    assert "generation 2, just begun" in str(web.api.reins("reins.health"))
    web.play(target, "Ready.")
    assert requests_of(stage, target)[0].body["output_config"]["effort"] == "low"


def test_queued_prompts_todos_and_the_reins_mode_cross_mid_turn(web):
    source, model, go = web.session(), web.stage.model, threading.Event()
    todos = [{"content": "Index the files", "status": "in_progress"}]
    busy = Reply(calls=(("todo_write", {"todos": todos}),), hold=go)
    seen = threading.Event()
    model.on(CARRY_ON, Reply("Indexed.", hold=seen))
    web.api.prompt(source, model.on("Index everything.", busy))
    until(lambda: requests_of(web.stage, source))
    web.api.prompt(source, "Queued one.")
    web.api.prompt(source, "Queued two.")
    web.api.prompt(source, "Steered.", mode="steer")
    assert "follows the step" in web.api.command(source, "/handoff")["text"]
    go.set()
    target = successor(web, source)
    assert projections(web, target)["todos"] == todos
    seen.set()
    idle(web, target, 4)
    assert messages(web.stage, target, "user") == ["Steered.", "Queued one.", "Queued two."]
    assert web.stage.events(target, "permission/preset")[-1].data == {"preset": "reins"}


def test_a_goal_goes_on_with_the_rounds_that_it_has_left(web):
    source, model = web.session(), web.stage.model
    model.on("<goal_round>", reporting(FULL, "One round."))
    web.play(source, call("create_goal", objective="Make CI green", max_goal_rounds=2))
    target = successor(web, source)
    until(lambda: web.stage.events(target, "goal/change")[-1].data["goal"]["phase"] == "blocked")
    assert "Make CI green" in section(brief_of(web.stage, target), "Goal")
    assert [len(messages(web.stage, each, "goal")) for each in (source, target)] == [1, 1]


def test_a_running_job_lives_on_and_its_result_reaches_the_latest_session(web):
    first, flag = web.session(), web.stage.workspace / "go"
    web.api.command(first, "/permission workspace-write")
    waits = bash("until [ -e go ]; do sleep 0.1; done; echo built-$((6*7))", run_in_background=True)
    web.play(first, waits)
    job = web.stage.events(first, "job/registered")[-1].data["jobId"]
    third = hand_off(web, hand_off(web, first))
    assert first in archived(web)
    assert job in section(brief_of(web.stage, third), "Under way")
    assert "running" in web.play(third, call("job_list"))[0]
    web.stage.model.on(f"background job {job}", call("job_output", job_id=job))
    flag.touch()
    idle(web, third, 3)
    assert "built-42" in results(web.stage.events(third))[-1]


def test_subagents_work_on_and_answer_to_the_latest_session(web):
    source, model, go, never = web.session(), web.stage.model, threading.Event(), threading.Event()
    owls = model.on("Count the owls.", Reply(calls=(("glob", {"pattern": "*"}),), hold=go))
    bats = model.on("Count the bats.", Reply("Counting.", hold=never))
    web.play(source, *(call("subagent", description="Count", prompt=task) for task in (owls, bats)))
    counter, idler = (event.data["childId"] for event in web.stage.events(source, "subagent/catalog"))
    until(lambda: requests_of(web.stage, counter) and requests_of(web.stage, idler))
    second = hand_off(web, source)
    third = hand_off(web, second)
    assert source not in archived(web)
    assert f"Subagent {counter}" in section(brief_of(web.stage, third), "Under way")

    steer = call("send_message", agent_id=counter, message=model.on("Barn owls only.", "There are nine barn owls."))
    assert "another parent" in web.play(web.session(), steer)[0]
    listed, sent = web.play(third, call("list_agents"), steer)
    assert (counter in listed, idler in listed, "delivered" in sent) == (True, True, True)
    web.play(third, call("interrupt_agent", agent_id=idler))
    until(lambda: web.stage.events(idler, "turn/end"))
    never.set()
    go.set()
    until(lambda: "nine barn owls" in str(messages(web.stage, third, "subagent-settled")))
    assert successor(web, source) == second


def test_a_schedule_keeps_its_id_and_time(web):
    source = web.session()
    web.api.command(source, "/permission workspace-write")
    web.play(source, call("schedule_create", title="Check", prompt="Check the build.", every_seconds=3600))
    before = web.api.call("schedule/list", request={"sessionId": source})
    target = hand_off(web, source)
    assert len(before) == 1
    assert web.api.call("schedule/list", request={"sessionId": target}) == before
    assert source in archived(web)


def test_a_prompt_to_a_retired_session_follows_the_chain_until_it_is_restored(web):
    source = web.session()
    web.play(source, reporting(FULL, "Hello."))
    target = hand_off(web, source, "Write the docs.")
    web.api.prompt(source, "Sent to the old one.")
    idle(web, target, 3)
    assert messages(web.stage, target, "user") == ["Write the docs.", "Sent to the old one."]
    assert "already" in web.api.command(source, "/handoff")["text"]
    for mistyped in ("--restor", "--restore please"):
        assert "no such option" in web.api.command(target, f"/handoff {mistyped}")["text"]
    assert source in web.api.command(target, "/handoff --restore")["text"]
    assert [row["state"] for row in chain(web, source)] == ["restored", "left"]
    web.play(source, "Back.", saying="In the old one again.")
    assert messages(web.stage, source, "user")[-1] == "In the old one again."
    hand_off(web, source, "--now")
    assert [row["state"] for row in chain(web, source)] == ["retired", "left", "current"]


def test_an_edit_of_the_brief_holds_for_later_generations_and_their_branches(web):
    first = web.session()
    web.play(first, "A wrong theory.", saying="Why is it slow?")
    web.play(first, "A sound theory.", saying="Look again.")
    preview = web.api.reins("handoff.preview", session=first)
    body, through = preview["body"], preview["through"]
    edited = re.sub(r"<agent-said[^>]*>A wrong theory.</agent-said>", "", body) + "\nThe staging host is kestrel."
    second = web.api.reins("handoff.confirm", session=first, brief=edited, original=body, through=through)
    web.play(second, "Noted.")
    branch, other = (web.api.call("session/fork", request={"sessionId": second})["sessionId"] for _ in range(2))
    for session in (hand_off(web, hand_off(web, second)), branch, hand_off(web, other)):
        brief = brief_of(web.stage, session)
        assert "The staging host is kestrel." in brief
        assert ("A sound theory." in brief, "A wrong theory." in brief) == (True, False)
        edit, answer = web.play(session, call("history", query="kestrel"), call("history", query="wrong theory"))
        assert re.search(r'<user-edit ref="g2:\d+">The staging host is kestrel.</user-edit>', edit)
        assert '<agent-said ref="g1:' in answer
    assert "generation 3\n" in brief
    assert "1. Why is it slow?" in section(brief, "The user's messages")
    assert web.api.command(session, "/compact")["kind"] == "success"
    web.send(session, "Go on.")
    after_loss = requests_of(web.stage, session)[-1].text.rpartition("A record of the user's")[2]
    assert "The staging host is kestrel." in after_loss
    assert "A sound theory." not in after_loss


def test_taking_a_session_out_of_the_archive_restores_it(web):
    source = web.session()
    web.play(source, "Hello.")
    hand_off(web, source)
    web.api.call("workspace/unarchiveSession", request={"sessionId": source})
    web.play(source, "Back.", saying="Once more here.")
    assert messages(web.stage, source, "user")[-1] == "Once more here."


def test_when_the_model_fails_a_plain_brief_is_made(web, monkeypatch):
    source = web.session()
    web.play(source, "The answer is 42.", saying="What is the answer?")
    monkeypatch.setattr(web.stage.model, "side", Reply("overloaded", status=400))
    brief = brief_of(web.stage, hand_off(web, source))
    assert "The answer is 42." in section(brief, "Last turns")
    assert not section(brief, "Notes")


def test_the_models_summary_goes_into_the_brief(web, monkeypatch):
    source = web.session()
    web.play(source, "Understood.")
    monkeypatch.setattr(web.stage.model, "side", lambda asked: "Notes." if "handoff notes" in asked.system else "-")
    assert "Notes." in section(brief_of(web.stage, hand_off(web, source)), "Notes")


def test_turned_off_nothing_moves_by_itself_and_the_command_still_works(web):
    settings, source = web.stage.home.reins / "config.toml", web.session()
    settings.write_text("[handoff]\nautomatic = false\n")
    try:
        [refusal] = web.play(source, reporting(FULL, call("handoff")))
        assert "Automatic handoff is off" in refusal
        assert len(chain(web, source)) == 1
        assert hand_off(web, source)
    finally:
        settings.unlink()


def test_a_subagent_never_hands_off(web):
    parent, model = web.session(), web.stage.model
    asked = []
    task = model.on("Fill up.", reporting(FULL, call("handoff")), lambda request: asked.append(request) or "Full.")
    web.play(parent, call("subagent", description="Fill", prompt=task))
    until(lambda: asked)
    assert "Only a top-level session" in asked[0].results[0]
    assert len(chain(web, asked[0].session)) == 1


@pytest.mark.parametrize("preset", ["minimal", "ptc"])
def test_the_agent_preset_is_kept(web, preset):
    source = web.api.create(cwd=str(web.stage.workspace), agentPreset=preset)
    web.play(source, reporting(FULL, "Full."))
    web.api.prompt(source, web.stage.model.on(f"More, in {preset}.", "Done."))
    target = successor(web, source)
    idle(web, target, 2)
    before, after = requests_of(web.stage, source)[0], requests_of(web.stage, target)[0]
    assert (after.system, after.body["tools"]) == (before.system, before.body["tools"])


def test_an_empty_session_is_refused(web):
    session = web.session()
    answer = web.api.command(session, "/handoff")
    assert (answer["kind"], "no turn to hand off" in answer["text"]) == ("error", True)
    assert len(chain(web, session)) == 1
