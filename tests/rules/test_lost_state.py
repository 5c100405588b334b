"""Losing the state file never widens access."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from dsh_reins.app import App
from dsh_reins.dsh.scripted import bash
from dsh_reins.lineage import ASIDE_PARENT, SCHEMA
from dsh_reins.store import Store
from dsh_reins.wiring.unattended import status_of
from tests.handoff.support import hand_off
from tests.rules.support import write_log
from tests.rules.test_service import Dsh, texts
from tests.support.approvals import answering

LOSSES = {
    "deleted": lambda state: state.unlink(),
    "deleted with its journals": lambda state: [path.unlink() for path in state.parent.glob("state.db*")],
    "emptied": lambda state: os.truncate(state, 0),
    "moved aside": lambda state: state.rename(state.with_name("old.db")),
}


def hand_off_twice(app):
    write_log(app.home, "a", ["Never commit. Never use sed."])
    assert app.lineage.chain("a") == ["a"]
    for number, (source, target) in enumerate(["ab", "bc"], 1):
        app.lineage.add_generation(source, target)
        write_log(app.home, target, ["go on"], parentSession=source, createdAt=number)
    write_log(app.home, "fork", [], parentSession="a", isSeeded=True)
    write_log(app.home, "helper", [], parentSession="a", origin="subagent")


@pytest.mark.parametrize("running", [True, False])
@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_chains_rules_and_edits_come_back_and_the_user_is_told_once(app, lose, running):
    worker = App(app.home, Dsh())
    hand_off_twice(worker)
    worker.rules.drop("c", worker.rules.standing("c")[1].id)
    worker.rules.add("c", "Never push")
    second = Store(worker.store.path)
    assert not second.read(SCHEMA, "SELECT * FROM aside_parents")
    assert [check.state for check in app.store.health()] == ["ok"]
    if not running:
        worker.store.close()
        second.close()
        worker = App(app.home, Dsh())

    lose(app.store.path)
    assert [check.state for check in app.store.health()] == ["warn"]
    assert texts(worker, "c") == ["Never commit.", "Never push"]
    assert worker.lineage.chains() == [["a", "b", "c"]]
    assert len(second.read(SCHEMA, "SELECT * FROM generations")) == 3
    assert ["cannot rebuild the audit" in notice for notice in worker.link.told] == [True]
    worker.store.close()
    second.close()

    later = App(app.home, Dsh())
    assert texts(later, "c") == ["Never commit.", "Never push"]
    assert later.link.told == []
    assert [check.state for check in later.store.health()] == ["warn"]
    later.store.close()


def test_an_older_state_file_takes_back_no_later_edit(app):
    worker = App(app.home, Dsh())
    write_log(app.home, "a", ["Never commit."])
    worker.rules.drop("a", worker.rules.standing("a")[0].id)
    worker.store.close()
    older = app.store.path.read_bytes()
    worker = App(app.home, Dsh())
    worker.rules.add("a", "Never push")
    worker.store.close()

    app.store.path.write_bytes(older)
    later = App(app.home, Dsh())
    assert texts(later, "a") == ["Never push"]
    later.store.close()

    (app.home.reins / "rules/a.json").write_text("damaged")
    last = App(app.home, Dsh())
    assert texts(last, "a") == ["Never push"]
    last.store.close()


def test_the_logs_alone_show_that_the_whole_folder_was_lost(app):
    hand_off_twice(app)
    write_log(app.home, "aside-1", [], parentSession=ASIDE_PARENT, origin="subagent", isSeeded=True)
    shutil.rmtree(app.home.reins)
    assert texts(app, "c") == ["Never commit.", "Never use sed."]
    assert app.lineage.aside_parent("aside-1")
    assert [check.state for check in app.store.health()] == ["warn"]


def test_a_promoted_aside_keeps_the_rules_of_earlier_generations(app):
    hand_off_twice(app)
    copied = [("go on", "c-0"), ("why?", "question")]
    aside = {"parentSession": ASIDE_PARENT, "origin": "subagent", "isSeeded": True}
    write_log(app.home, "branch", copied[:1], parentSession="c", isSeeded=True, createdAt=3)
    write_log(app.home, "aside-1", copied, createdAt=4, **aside)
    write_log(app.home, "promoted", copied, parentSession="aside-1", isSeeded=True, createdAt=5)
    write_log(app.home, "aside-2", [*copied, ("and?", "next")], createdAt=6, **aside)
    shutil.rmtree(app.home.reins)
    assert texts(app, "promoted") == texts(app, "aside-2") == ["Never commit.", "Never use sed."]
    assert [app.lineage.aside_parent(each) for each in ("aside-1", "aside-2")] == ["c", "promoted"]


def test_a_new_home_has_lost_nothing(app):
    write_log(app.home, "a", ["Never commit."])
    assert texts(app) == ["Never commit."]
    assert not app.home.reins.exists()
    app.rules.add("a", "Never push")
    assert [check.state for check in app.store.health()] == ["ok"]


def test_a_commit_still_waits_when_the_file_is_deleted_under_dsh(web, reins):
    session = web.session()
    web.send(session, "Never commit without asking me.")
    target = hand_off(web, session)
    (web.stage.home.reins / "state.db").unlink()
    with answering(web, "rejected"):
        [result] = web.play(target, bash("git commit -m x"))
    assert "Never commit without asking me" in result
    assert "was lost or replaced" in " ".join(reins("doctor", on=web.stage).stdout.split())


def backup(state):
    with closing(sqlite3.connect(state)) as live, closing(sqlite3.connect(state.with_name("backup.db"))) as copy:
        live.backup(copy)
    return state.with_name("backup.db")


@pytest.mark.parametrize("running", [True, False])
def test_an_older_copy_of_the_file_loses_no_later_handoff(app, running):
    worker, second = App(app.home, Dsh()), Store(app.store.path)
    worker.lineage.add_generation("x", "y")
    older = backup(app.store.path)
    hand_off_twice(worker)
    worker.lineage.confirm("c")
    assert second.has(SCHEMA) and not worker.store.attention()
    if not running:
        worker.store.close()
        second.close()
        worker = App(app.home, Dsh())

    older.replace(app.store.path)
    worker.lineage.confirm("c")
    assert len(second.read(SCHEMA, "SELECT * FROM generations")) == 5
    assert worker.lineage.chains() == [["x", "y"], ["a", "b", "c"]]
    assert texts(worker, "c") == ["Never commit.", "Never use sed."]
    assert [check.state for check in worker.store.health()] == ["warn"]
    worker.store.close()
    second.close()


def test_each_loss_needs_the_user_until_it_is_dismissed(app):
    app.unattended.records.set_away(True)
    for _ in range(2):
        app.store.path.unlink()
        [item] = status_of(app).attention()
        assert "/reins limit" in item.text.render("en")
        app.store.dismiss_loss()
        assert status_of(app).attention() == []
