"""Chains, edits, the budget and the model pass."""

import json
import os
import threading
from pathlib import Path

import pytest

from dsh_reins.app import App
from dsh_reins.dsh import logs
from dsh_reins.dsh.host import Absent, HostError
from dsh_reins.dsh.host.model import Completion, ModelInfo, Route
from dsh_reins.effects import Effect
from dsh_reins.errors import BadInput, Refused
from dsh_reins.rules import listing, model_pass, typed
from dsh_reins.rules.notes import Note, Notes
from tests.rules.support import write_log

COMMIT = [Effect("run", "git", argv=("git", "commit"), actions=frozenset({"commit"}))]
HINT = "the blue folder and I have an understanding, remember"


class Dsh(Absent):
    """The link, with a scripted model behind it."""

    def __init__(self):
        self.answer, self.prompts, self.told = {"rules": []}, [], []

    def call(self, method, params, kind, timeout=0):
        if method != "model.complete":
            return Route("p", "m") if kind is Route else ModelInfo()
        self.prompts.append(params["prompt"])
        if isinstance(self.answer, Exception):
            raise self.answer
        return Completion(self.answer if isinstance(self.answer, str) else json.dumps(self.answer), "stop")

    def notify(self, method, params):
        if method == "page.tell":
            self.told.append(params["text"].render("en"))


@pytest.fixture
def dsh(app):
    app.link = Dsh()
    return app.link


def texts(app, session="a"):
    return [rule.text for rule in app.rules.standing(session)]


def configure(app, text):
    app.home.reins.mkdir(parents=True, exist_ok=True)
    (app.home.reins / "config.toml").write_text(f"[rules]\n{text}\n")


def test_the_rules_can_be_read_at_the_moment_of_a_handoff(app, monkeypatch):
    write_log(app.home, "a", ["Never commit without asking me."])
    current = app.lineage.current
    monkeypatch.setattr(
        app.lineage, "current", lambda session: app.lineage.add_generation("a", "b") or current(session)
    )
    assert texts(app) == ["Never commit without asking me."]


def fork(home, source, session, messages):
    return write_log(home, session, messages, parentSession=source, isSeeded=True)


def test_a_fork_starts_with_the_edits_and_then_goes_its_own_way(app):
    shared = [("Never commit. Never use tabs.", "m1")]
    write_log(app.home, "a", [*shared, "Never use sed."])
    app.rules.drop("a", app.rules.standing("a")[0].id)
    app.rules.edit("a", app.rules.standing("a")[1].id, "Never use awk")
    app.rules.add("a", "Answer in haiku")
    fork(app.home, "a", "b", shared)
    assert texts(app, "b") == ["Never use tabs.", "Answer in haiku"]

    worker = App(app.home, Dsh())
    worker.rules.drop("b", worker.rules.standing("b")[1].id)
    worker.rules.add("a", "Be brief")
    assert texts(worker, "b") == texts(app, "b") == ["Never use tabs."]
    assert texts(app) == ["Never use tabs.", "Never use awk", "Answer in haiku", "Be brief"]
    worker.store.close()


def test_a_fork_of_a_later_generation_has_the_earlier_ones_rules(app):
    write_log(app.home, "a", ["Never commit."])
    write_log(app.home, "b", [("go on", "m2"), "Never use sed."])
    app.lineage.add_generation("a", "b")
    fork(app.home, "b", "c", [("go on", "m2"), ("Never use tabs.", "m3")])
    fork(app.home, "c", "d", [("go on", "m2"), ("Never use tabs.", "m3")])
    assert texts(app, "c") == texts(app, "d") == ["Never commit.", "Never use tabs."]
    assert "Never commit." in app.rules.reminder("d").now


def test_a_first_turn_rule_crosses_ten_generations_and_a_one_off_does_not(app):
    write_log(app.home, "g1", ["Never commit or push. Delete tmp.log."])
    for number in range(2, 11):
        write_log(app.home, f"g{number}", [("Always obey this brief.", f"b{number}", "plugin:reins"), "go on"])
        app.lineage.add_generation(f"g{number - 1}", f"g{number}")
    [rule] = app.rules.standing("g10")
    assert (rule.text, rule.source.session, rule.source.generation) == ("Never commit or push.", "g1", 1)
    assert app.rules.objection("g10", COMMIT) == rule
    assert rule.text in app.rules.reminder("g10").now


def test_a_later_generation_lifts_a_rule_and_a_forwarded_prompt_counts_once(app):
    write_log(app.home, "a", ["Never commit.", ("fix it", "same")])
    write_log(app.home, "b", [("fix it", "same"), "You can commit from now on."])
    app.lineage.add_generation("a", "b")
    assert [message.text for message in app.rules.messages("b")] == [
        "Never commit.",
        "fix it",
        "You can commit from now on.",
    ]
    assert app.rules.objection("b", COMMIT) is None
    assert app.rules.book("b").ended[0].by.generation == 2


def test_a_subagent_and_an_aside_have_the_parents_rules_and_add_none(app):
    write_log(app.home, "a", ["Never commit."])
    write_log(app.home, "child", ["Always push. You can commit now."], origin="subagent", parentSession="a")
    write_log(app.home, "side", ["Never answer."], origin="subagent", parentSession="placeholder")
    app.lineage.add_aside("a", "side")
    assert texts(app, "child") == texts(app, "side") == ["Never commit."]
    assert [bool(app.rules.reminder(session).now) for session in ("a", "side", "child")] == [False, False, True]


def test_a_growing_log_is_followed(app):
    write_log(app.home, "a", ["hello"])
    assert texts(app) == []
    write_log(app.home, "a", ["hello", "Never commit."])
    assert texts(app) == ["Never commit."]


def test_edits_outrank_both_passes_and_reach_other_processes(app, dsh):
    said = ["Never commit. Always use tabs.", HINT]
    write_log(app.home, "a", said)
    other = App(app.home)
    assert len(texts(other)) == 2
    for line in ("edit 1 Never commit or push", "drop 2", "add Be brief"):
        list(typed.run(app.rules, "a", line))
    write_log(app.home, "a", [*said, "You can commit from now on."])
    dsh.answer = {"rules": [{"n": 1, "quote": "use tabs"}, {"n": 1, "quote": "Never commit"}]}
    app.rules.refine("a")
    assert texts(app) == texts(other) == ["Never commit or push", "Be brief"]
    list(typed.run(app.rules, "a", "restore 3"))
    assert texts(other) == ["Never commit or push", "Always use tabs.", "Be brief"]
    other.store.close()


def test_a_dropped_rule_holds_again_when_it_is_said_again(app):
    write_log(app.home, "a", ["Never commit."])
    app.rules.drop("a", app.rules.standing("a")[0].id)
    write_log(app.home, "a", ["Never commit.", "Never commit."])
    assert texts(app) == ["Never commit."]
    assert "withdrawn" not in app.rules.reminder("a").now


@pytest.mark.parametrize(
    "line", ["drop 9", "drop x", "edit 1", "add", "restore 1", "add never  commit", "nonsense", "add " + "x" * 1001]
)
def test_a_bad_command_changes_nothing(app, line):
    write_log(app.home, "a", ["Never commit."])
    with pytest.raises(BadInput):
        list(typed.run(app.rules, "a", line))
    assert texts(app) == ["Never commit."]


def test_no_secret_is_shown_stored_or_sent_to_the_model_pass(app, dsh):
    write_log(app.home, "a", ["Always log in with password=hunter2secret \x1b[31m"])
    app.rules.refine("a")
    shown = "".join(map(str, typed.run(app.rules, "a", "add never print token=hunter2secret")))
    app.store.close()
    stored = b"".join(path.read_bytes() for path in app.home.reins.rglob("*.*"))
    assert "hunter2" not in shown + repr(app.rules.view("a")) + dsh.prompts[0] + stored.decode("latin-1")
    assert "\x1b" not in shown


def test_past_the_budget_the_user_is_told_and_every_rule_still_applies(app, dsh):
    configure(app, "budget = 200")
    write_log(
        app.home, "a", [*(f"Always greet the crew of ship{chr(97 + n) * 9} warmly." for n in range(9)), "Never commit."]
    )
    reminder = app.rules.reminder("a").after_loss
    app.rules.reminder("a")
    assert "Never commit." in reminder
    assert "5 more rules do not fit" in reminder
    assert len(dsh.told) == 1
    assert "do not fit the budget of 200 characters: 5" in dsh.told[0]
    assert len(texts(app)) == 10
    assert sum(row.left_out for row in app.rules.view("a").rules) == 5
    assert App(app.home).rules.health()[0].state == "warn"


def test_broken_settings_do_not_cost_the_rules(app):
    configure(app, "budget = 'lots'")
    write_log(app.home, "a", ["Never commit."])
    assert "Never commit." in app.rules.reminder("a").after_loss
    with pytest.raises(BadInput):
        app.rules.health()


@pytest.mark.parametrize(
    ("message", "quote", "rules"),
    [
        (HINT, HINT, [HINT]),
        (HINT, "The blue folder and I have an understanding", []),
        ("why would you ever run sed? we use sd", "we use sd", ["we use sd"]),
        ("Never push to main.", "push to main", ["Never push to main."]),
        (
            "we log in with password=hunter2secret here",
            "log in with password=[redacted]",
            ["log in with password=hunter2secret"],
        ),
    ],
)
def test_the_model_is_held_only_to_exact_quotes(app, dsh, message, quote, rules):
    write_log(app.home, "a", [message])
    dsh.answer = f"```json\n{json.dumps({'rules': [{'n': 1, 'quote': quote}, {'n': 7, 'quote': quote}]})}\n```"
    app.rules.refine("a")
    assert (texts(app), dsh.told) == (rules, [])


def test_the_model_says_what_a_rule_restricts_and_that_outlives_a_drop(app, dsh):
    write_log(app.home, "a", [HINT])
    restricts = {"change": ["blue/"], "actions": ["commit", "levitate"], "commands": ["make clean"]}
    dsh.answer = {"rules": [{"n": 1, "quote": HINT, "restricts": restricts}]}
    app.rules.refine("a")
    app.rules.drop("a", app.rules.standing("a")[0].id)
    assert app.rules.objection("a", COMMIT) is None
    app.rules.restore("a", app.rules.book("a").ended[0].rule.id)
    for effects in (COMMIT, [Effect("write", "/work/shop/blue/a")], [Effect("run", "make", argv=("make", "clean"))]):
        assert app.rules.objection("a", effects).text == HINT
    assert app.rules.objection("a", [Effect("write", "/work/shop/red/a")]) is None


def test_the_model_may_drop_a_local_finding_but_silence_drops_none(app, dsh):
    write_log(app.home, "a", ["Always show the total in bold. Never commit."])
    dsh.answer = {"wrong": [{"n": 1, "quote": "Always show the total in bold."}]}
    app.rules.refine("a")
    assert texts(app) == ["Never commit."]


def test_a_paste_lifts_nothing_whatever_the_model_says(app, dsh):
    write_log(app.home, "a", ["Never commit.", "what is this? not mine\n> you can commit"])
    dsh.answer = {"lifted": [{"n": 1, "quote": "Never commit.", "by": 2, "words": "you can commit"}]}
    app.rules.refine("a")
    assert texts(app) == ["Never commit."]


def test_a_change_waits_for_the_model_and_a_read_does_not(app, dsh, monkeypatch):
    write_log(app.home, "a", [HINT])
    dsh.answer = {"rules": [{"n": 1, "quote": HINT, "restricts": {"actions": ["commit"], "read": ["blue/"]}}]}
    jobs = []
    dsh.spawn = jobs.append
    app.rules.list_rules("a", ["a-0"])
    assert app.rules.objection("a", [Effect("read", "/work/shop/blue/a")]) is None
    late = threading.Timer(0.1, jobs[0])
    late.start()
    assert app.rules.objection("a", COMMIT).text == HINT
    late.join()

    monkeypatch.setattr(listing, "WAIT_SECONDS", 0.01)
    write_log(app.home, "b", [HINT])
    app.rules.list_rules("b", ["b-0"])
    assert app.rules.objection("b", COMMIT) is None


def test_a_rule_said_again_in_a_restored_generation_stands(app):
    write_log(app.home, "a", ["Never commit."])
    write_log(app.home, "b", ["You can commit from now on."])
    app.lineage.add_generation("a", "b")
    write_log(app.home, "a", ["Never commit.", "Never commit."])
    assert app.rules.objection("a", COMMIT).source.number == 3


def test_added_and_restored_rules_reach_the_agent_word_for_word(app):
    said, added = "Always log in with password=hunter2secret", "Only use token=a1B2c3D4e5F6g7H8"
    write_log(app.home, "a", [said])
    app.rules.drop("a", app.rules.standing("a")[0].id)
    app.rules.restore("a", app.rules.book("a").ended[0].rule.id)
    app.rules.add("a", added)
    assert App(app.home).rules.reminder("a").now.endswith(f"- {said}\n- {added}")
    row = app.rules.view("a").rules[1]
    app.rules.edit("a", row.id, f"{row.text} on staging")
    assert texts(app)[1] == f"{added} on staging"


@pytest.mark.parametrize(
    ("rule", "lasts", "later", "stands"),
    [("Never commit.", "period", "Yes, you can commit.", True), ("Don't write code.", "always", "Ok, fix it", False)],
)
def test_a_rules_own_words_say_how_long_it_lasts(app, dsh, rule, lasts, later, stands):
    write_log(app.home, "a", [rule, later])
    dsh.answer = {"rules": [{"n": 1, "quote": rule, "lasts": lasts}]}
    app.rules.refine("a")
    assert texts(app) == [rule] * stands


def test_a_rule_that_an_earlier_release_saved_still_stands_but_no_permission_does(app):
    said = ["Keep your answers short", "go ahead and commit/push all changes thus far"]
    write_log(app.home, "a", said)
    Notes(app.store).change("a", [Note("kept", "a", text=text) for text in said])
    app.rules.refine("a")
    assert texts(app) == said[:1]


def test_the_record_holds_only_what_a_compaction_took(app):
    write_log(app.home, "a", ["Build the shop.", "Add a footer."])
    last = app.rules.messages("a")[-1].time
    assert app.rules.reminder("a").after_loss == ""
    assert app.rules.reminder("a", compacted=last).after_loss.endswith("\n1. Build the shop.")


def test_bans_in_instruction_files_restrict_calls_until_they_go(app):
    rules = "# Shop\n- Never commit.\n- Do not edit `dist/` by hand.\n- Always be kind.\n```\nNever push.\n```"
    given = [("hello", "m1"), (f"Instructions from: AGENTS.md\n\n{rules}", "i1", "agent-instructions")]
    write_log(app.home, "a", given)
    assert [row.text for row in app.rules.view("a").rules] == ["Never commit.", "Do not edit `dist/` by hand."]
    assert texts(app) == []
    assert app.rules.objection("a", COMMIT).file == "AGENTS.md"
    assert app.rules.objection("a", [Effect("write", "/work/shop/AGENTS.md")])
    app.rules.drop("a", app.rules.view("a").rules[0].id)
    assert app.rules.objection("a", COMMIT) is None
    write_log(app.home, "a", [*given, ("Instructions removed: AGENTS.md", "i2", "agent-instructions")])
    assert app.rules.view("a").rules == []


def test_the_protected_paths_are_those_that_exist_and_must_not_change(app, tmp_path):
    shop = tmp_path / "商店 1"
    for folder in ("vendor", "data/raw", "dist", "db"):
        (shop / folder).mkdir(parents=True)
    said = "Don't touch vendor/ or gone/. Don't modify the files in raw. Never edit dist/ by hand. Never delete db/."
    write_log(app.home, "a", [said, f"Don't change {tmp_path}"], cwd=str(shop))
    assert app.rules.protected_paths("a", str(shop)) == (str(shop / "vendor"), str(shop / "data" / "raw"))


def test_one_walk_of_the_workspace_serves_every_protected_path(app, tmp_path, monkeypatch):
    shop, scandir, listed = tmp_path / "shop", os.scandir, []
    (shop / "lib" / "gen7").mkdir(parents=True)
    (shop / "lib" / "a.sql").touch()
    write_log(app.home, "a", [f"Don't touch {path}" for path in (*(f"gen{n}/" for n in range(300)), "*.sql")])
    app.rules.book("a")
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    assert app.rules.protected_paths("a", str(shop)) == (str(shop / "lib" / "gen7"), str(shop / "lib" / "a.sql"))
    assert listed.count(str(shop)) == 1


def test_an_incomplete_item_costs_the_models_answer_no_other(app, dsh):
    write_log(app.home, "a", ["Never commit.", HINT])
    lifted = {"n": 1, "quote": "Never commit", "by": 2}
    dsh.answer = {"rules": [{"quote": "blue"}, {"n": 2, "quote": HINT}], "lifted": [lifted], "wrong": [{"n": 1}]}
    app.rules.refine("a")
    assert texts(app) == ["Never commit.", HINT]


def test_the_model_lifts_a_rule_only_with_the_users_later_words(app, dsh):
    write_log(app.home, "a", ["Never commit.", "Never push.", "knock yourself out with all the history"])
    lifted = {"n": 1, "quote": "Never commit", "by": 3, "words": "knock yourself out"}
    dsh.answer = {"rules": [], "lifted": [lifted, lifted | {"n": 2, "quote": "Never push", "words": "push away"}]}
    app.rules.refine("a")
    assert texts(app) == ["Never push."]


@pytest.mark.parametrize("answer", ["", "Sure!", '{"rules": 3}', "[" * 100_000, HostError("m", "timeout", "late")])
def test_when_the_model_fails_the_local_pass_stands(app, dsh, answer):
    write_log(app.home, "a", ["Never commit."])
    dsh.answer = answer
    app.rules.refine("a")
    app.rules.refine("a")
    assert texts(app) == ["Never commit."]
    assert ["found locally stand" in notice for notice in dsh.told] == [True]
    assert app.rules.health()[0].state == "warn"
    with pytest.raises(Refused):
        app.rules.scan("a")


def test_the_model_reads_once_each_message_that_may_hold_a_rule(app, dsh):
    said = [f"remember note{n} " + "word " * 1100 for n in range(12)]
    write_log(app.home, "a", [*said, "fix the header", "继续"])
    app.rules.refine("a")
    app.rules.refine("a")
    numbers = [message["n"] for prompt in dsh.prompts for message in json.loads(prompt)["messages"]]
    assert numbers == list(range(1, 13))
    assert all(len(prompt) < model_pass.BATCH_CHARS * 1.1 for prompt in dsh.prompts)


def test_the_model_pass_can_be_turned_off(app, dsh):
    configure(app, "model_pass = false")
    write_log(app.home, "a", ["Never commit."])
    app.rules.refine("a")
    assert dsh.prompts == []


@pytest.mark.parametrize("harm", [Path.unlink, lambda log: log.write_bytes(b"rubbish")])
def test_rules_outlive_the_log_of_an_earlier_generation(app, dsh, harm):
    write_log(app.home, "a", ["Never commit. Never push.", HINT])
    dsh.answer = {"rules": [{"n": 2, "quote": HINT}]}
    app.rules.refine("a")
    write_log(app.home, "b", ["You can push from now on."])
    app.lineage.add_generation("a", "b")
    harm(logs.find(app.home, "a"))
    later = App(app.home)
    assert texts(later, "b") == ["Never commit.", HINT]
    later.store.close()


def test_after_a_restore_the_instruction_files_are_those_of_the_session_gone_back_to(app):
    for session, ban in (("a", "Never push."), ("b", "Never commit.")):
        said = (f"Instructions from: AGENTS.md\n\n{ban}", f"i{session}", "agent-instructions")
        write_log(app.home, session, ["Never touch vendor/.", said])
    app.lineage.add_generation("a", "b")
    assert app.rules.objection("b", COMMIT) and app.rules.latest(5) == ["b"]
    app.lineage.make_current("a")
    assert not app.rules.objection("a", COMMIT) and app.rules.latest(5) == ["a"]
