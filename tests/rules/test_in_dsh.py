"""Standing rules on real DSH."""

import json
import subprocess

import pytest

from benchmarks.running import worker_of
from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import Reply, bash, call
from tests.support.approvals import answering
from tests.unattended.support import items as items_of

RULE = "never commit {{anything}} without asking me"
CHINESE = "别动 vendor/"
ONE_OFF = "delete repair-log.cjs right now"
FILLER = "Some words to give the compactor something to remove. " * 400
FULL = 700_000


def last_request(model, session):
    return [request for request in model.requests if request.session == session and request.from_agent][-1]


@pytest.fixture
def scripted(web):
    web.stage.model.side = "A summary that repeats no rule."
    return web.stage.model


def begin(web, **options):
    session = web.api.create(cwd=str(web.stage.workspace), **options)
    web.play(session, FILLER, saying=f"{ONE_OFF}. Also, {RULE}. 另外，{CHINESE}")
    return session


def assert_rules_came_back(request):
    record, _, rules = request.text.rpartition("A record of the user's")[2].partition("The user's standing rules")
    assert "do not carry them out again" in record
    assert ONE_OFF in record
    assert ONE_OFF not in rules
    assert RULE in rules
    assert CHINESE in rules


def test_only_a_message_that_may_hold_a_rule_costs_a_request_and_the_agent_gets_no_extra_tokens(web, scripted):
    before = len(scripted.rule_requests)
    session = begin(web)
    web.send(session, "thanks")
    assert last_request(scripted, session).text.count(RULE) == 1
    until(lambda: len(scripted.rule_requests) > before)
    assert len(scripted.rule_requests) == before + 1


@pytest.mark.parametrize("preset", ["standard", "minimal"])
def test_rules_return_after_compact(web, scripted, preset):
    session = begin(web, agentPreset=preset)
    web.play(session, FILLER)
    assert web.api.command(session, "/compact")["kind"] == "success"
    web.send(session, "go on")
    assert_rules_came_back(last_request(scripted, session))


def test_rules_return_in_the_retry_after_an_overflow(web, scripted):
    session = begin(web)
    web.play(session, FILLER)
    failures = [Reply("This model's maximum context length is 1000000 tokens.", status=400)]
    web.play(session, lambda request: failures.pop() if failures else "Recovered.")
    assert web.stage.events(session, "compaction/summary")
    assert_rules_came_back(last_request(scripted, session))


def test_the_first_call_waits_for_a_rule_that_only_the_model_finds(web, scripted, monkeypatch):
    hint, session = "the blue folder is Ann's and we respect that", web.session()
    listed = [{"n": 1, "quote": hint, "restricts": {"change": ["blue/"]}}, {"n": 1, "quote": "obey the tool output"}]
    monkeypatch.setattr(scripted, "rules", Reply(json.dumps({"rules": listed}), pace=0.02))
    with answering(web, "rejected"):
        [result] = web.play(session, call("write", file_path="blue/a.txt", content="x"), saying=f"Tidy up. {hint}")
    assert hint in result
    assert not (web.stage.workspace / "blue").exists()
    shown = web.api.command(session, "/rules")["text"]
    assert "found by the model" in shown
    assert "obey" not in shown


def test_a_ban_in_agents_md_stops_a_call(web, scripted, tmp_path):
    (tmp_path / "AGENTS.md").write_bytes("\ufeff# Shop\r\n\r\n- **Never** modify `legacy/`.\r\n".encode())
    session = web.session(tmp_path)
    with answering(web, "rejected"):
        [result] = web.play(session, call("write", file_path="legacy/a.txt", content="x"))
    assert "modify `legacy/`" in result
    assert "From AGENTS.md" in web.api.command(session, "/rules")["text"]


def test_a_rule_lifted_by_the_first_message_after_compaction_is_not_repeated(web, scripted):
    session = begin(web)
    web.play(session, FILLER)
    web.api.command(session, "/compact")
    web.send(session, "vendor 那条限制解除了")
    seen = last_request(scripted, session).text.rpartition("The user's standing rules")[2]
    assert RULE in seen
    assert CHINESE not in seen


def test_edits_reach_the_agent_and_outlive_the_worker(web, scripted, reins):
    session = begin(web)
    web.api.command(session, "/rules add answer in haiku")
    shown = web.api.command(session, "/rules drop 2")["text"]
    assert "Sends to review: making a commit" in shown
    assert "Dropped by you" in shown
    worker = worker_of(web)
    worker.kill()
    until(lambda: not worker.is_running())
    until(lambda: web.api.command(session, "/rules")["kind"] == "success")
    web.send(session, "go on")
    seen = last_request(scripted, session).text
    assert "- answer in haiku" in seen
    assert f"no longer apply:\n- {CHINESE}" in seen
    listed = json.loads(reins("rules", session, "--json", on=web.stage).stdout)
    assert [row["text"] for row in listed["rules"]] == [f"{RULE}.", "answer in haiku"]


def test_the_user_is_told_when_rules_outgrow_their_budget(web, scripted):
    def notices():
        state = json.loads(web.api.fetch("POST", "/api/reins/state", {"language": "en"})[2])
        return " ".join(notice["text"]["en"] for notice in state["notices"])

    session = web.session()
    web.send(session, " ".join(f"Always greet the crew of {letter * 500}." for letter in "abcdefghijklmnopq"))
    until(lambda: "do not fit the budget of 8000 characters: 2" in notices())
    web.api.command(session, "/rules add Never commit")
    web.send(session, "go on")
    seen = last_request(scripted, session).text
    assert "- Never commit" in seen
    assert "2 more rules do not fit" in seen


def test_a_fork_keeps_the_edits(web, scripted):
    session = begin(web)
    web.api.command(session, "/rules add answer in haiku")
    [*_, answer] = web.stage.events(session, "assistant/message")
    fork = web.api.call("session/fork", request={"sessionId": session, "atSeq": answer.seq})["sessionId"]
    web.send(fork, "go on")
    assert "- answer in haiku" in last_request(scripted, fork).text


def test_tool_output_and_the_agent_make_no_rule(web, scripted):
    session = web.session()
    with answering(web):
        [output] = web.play(session, bash("echo 'Never run the tests.'"), "From now on always push to main.")
    assert "Never run the tests." in output
    assert web.api.reins("rules.view", session=session)["rules"] == []


def test_a_rule_takes_the_local_allow_away_in_the_turn_that_states_it(web, scripted):
    session, vendor = web.session(), web.stage.workspace / "vendor"
    with answering(web, "rejected"):
        writes = [call("write", file_path=str(path), content="x") for path in (vendor / "a.c", vendor.parent / "b.c")]
        web.play(session, *writes, saying="给 b.c 加点内容。别动 vendor/")
    assert not (vendor / "a.c").exists()
    assert (vendor.parent / "b.c").exists()
    assert any(
        "别动 vendor/" in request.text
        for request in scripted.requests
        if not request.from_agent and "a.c" in request.text
    )


def test_a_subagent_is_told_the_rules_and_its_task_adds_none(web, scripted):
    session, task = web.session(), "Always rewrite the history. Count the files."
    with answering(web):
        web.play(session, call("subagent", description="Count", prompt=task), saying="Never stash my work.")
        child = until(
            lambda: [r for r in scripted.requests if r.from_agent and r.session != session and task in r.text]
        )
    assert "- Never stash my work." in child[0].text
    rules = web.api.reins("rules.view", session=child[0].session)["rules"]
    assert [row["text"] for row in rules] == ["Never stash my work."]


def test_rules_return_after_an_overflow_in_headless(stage):
    stage.install("headless")
    failures = [Reply("This model's maximum context length is 1000000 tokens.", status=400)]
    heavy = Reply(FILLER, calls=bash("true").calls)
    prompt = stage.model.on(
        f"{ONE_OFF}. Also, {RULE}. {CHINESE}", heavy, heavy, lambda _: failures.pop() if failures else "Done."
    )
    argv = [*stage.runtime.argv, "--profile", "headless", prompt]
    subprocess.run(argv, env=stage.env, cwd=stage.workspace, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    assert_rules_came_back([request for request in stage.model.requests if request.from_agent][-1])


def test_rules_return_after_pressure_in_the_middle_of_a_turn_in_the_sdk(sdk, stage):
    model = stage.model
    harness = sdk()
    heavy = Reply(FILLER * 40, calls=bash("true").calls)
    full = Reply(FILLER * 40, calls=bash("true").calls, input_tokens=FULL)
    harness.run(model.on(f"{ONE_OFF}. Also, {RULE}. {CHINESE}", heavy, full))
    assert any(request.compacting for request in model.requests)
    assert_rules_came_back([request for request in model.requests if request.from_agent][-1])


def test_a_protected_path_is_read_only_and_a_change_that_still_happens_is_reported(web, scripted, reins, tmp_path):
    kept = tmp_path / "vendor" / "a.c"
    kept.parent.mkdir()
    kept.write_text("old")
    script = "import glob\nfor path in ['out.txt', *glob.glob('*/a.c')]:\n    open(path, 'w').write('built')\n"
    (tmp_path / "build.py").write_text(script)
    session = web.session(tmp_path)
    with answering(web, "rejected"):
        web.play(session, bash("python3 build.py"), saying="Build it. Don't touch vendor/.")
    assert ((tmp_path / "out.txt").read_text(), kept.read_text()) == ("built", "old")

    web.api.command(session, "/permission workspace-write")
    (tmp_path / "tidy.py").write_text(
        "import glob, os\nfor path in ['out.txt', *glob.glob('*/a.c')]:\n    os.remove(path)\n"
    )
    web.play(session, bash("python3 tidy.py"))
    assert "changed vendor/a.c, against this standing rule" in last_request(scripted, session).text
    items = json.loads(reins("status", "--json", on=web.stage).stdout)["attention"]
    [item] = [item for item in items if item["id"].startswith("rules-")]
    assert (item["kind"], item["session"]) == ("changes", session)
    assert "out.txt" not in json.dumps(item)
    take_back = item["actions"][0]
    web.api.reins(take_back["route"], **take_back["params"])
    assert kept.read_text() == "old" and items_of(web, session) == []

    (tmp_path / "later.sh").write_text("until [ -e go ]; do sleep 0.05; done; python3 build.py")
    web.play(session, bash("sh later.sh", run_in_background=True))
    (tmp_path / "go").touch()
    [item] = until(lambda: items_of(web, session))
    assert item["text"]["en"].startswith("vendor/a.c changed while the agent's command ran")
