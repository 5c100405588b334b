"""`reins sessions`, on files alone."""

import hashlib
import json
import os
import subprocess
import sys

import pytest

from benchmarks.session_log import write_log
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.sessions.quarantine import CACHE
from dsh_reins.sessions.service import Sessions


def cache(home, session, text="{}"):
    path = home.path / CACHE / f"{session}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_empty_home_is_fine_and_stays_absent(reins, stage):
    for words in (["check"], [], ["prune", "--apply"], ["restore", "--apply"]):
        reins("sessions", *words)
    assert not stage.home.path.exists()


def test_orphans_are_set_aside_and_brought_back(reins, stage):
    home = stage.home
    write_log(home, "alive")
    kept = cache(home, "alive")
    ghost = cache(home, "ghost", '{"title": "lost"}')
    before = tree(home.path)
    assert [o["session"] for o in json.loads(reins("sessions", "check", "--json", status=1).stdout)["orphans"]] == [
        "ghost"
    ]
    assert "--apply" in reins("sessions", "prune").stdout
    assert tree(home.path) == before

    reins("sessions", "prune", "--apply")
    assert (kept.exists(), ghost.exists()) == (True, False)
    [manifest] = home.reins.glob("quarantine/*/manifest.json")
    entry = {"path": f"{CACHE}/ghost.json", "size": 17, "sha256": hashlib.sha256(before[ghost]).hexdigest()}
    assert json.loads(manifest.read_text()) == {"version": 1, "files": [entry]}
    reins("sessions", "check")

    reins("sessions", "restore")
    assert not ghost.exists()
    reins("sessions", "restore", manifest.parent.name, "--apply")
    assert ghost.read_bytes() == before[ghost]
    assert "nothing to restore" in reins("sessions", "restore", "--apply").stdout


def test_restore_overwrites_nothing_and_trusts_no_altered_file(app):
    again, altered = cache(app.home, "again", "old"), cache(app.home, "altered")
    batch = app.sessions.prune(apply=True).quarantine
    again.write_text("new")
    (batch / "files" / "altered.json").write_text("changed")
    assert [each.outcome for each in app.sessions.restore(None, apply=True)] == ["occupied", "altered"]
    assert (again.read_text(), altered.exists(), len(tree(batch / "files"))) == ("new", False, 2)


@pytest.mark.parametrize(
    "manifest",
    ["{", '{"version": 2}', json.dumps({"version": 1, "files": [{"path": "../x.json", "size": 2, "sha256": ""}]})],
)
def test_a_bad_manifest_is_refused_and_nothing_moves(app, manifest):
    cache(app.home, "x")
    batch = app.sessions.prune(apply=True).quarantine
    (batch / "manifest.json").write_text(manifest)
    with pytest.raises(BadInput):
        app.sessions.restore(None, apply=True)
    assert (batch / "files" / "x.json").exists()


def test_a_damaged_log_keeps_its_cache_entry(app):
    cache(app.home, "hurt")
    write_log(app.home, "hurt").write_bytes(b"rubbish")
    found = app.sessions.check()
    assert (found.orphans, [(log.code, log.listed) for log in found.unopenable]) == ([], [("header", False)])


def test_a_log_that_was_unpacked_in_place_is_named(app):
    plain = write_log(app.home, "peeked").with_suffix("")
    plain.write_text("{}\n")
    assert [(log.code, log.path) for log in app.sessions.check().unopenable] == [("unpacked", plain)]


def test_only_a_dead_owners_lock_is_reported_and_none_is_moved(app):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    profile = app.home.profile("web")
    profile.mkdir(parents=True)
    (profile / "package.json.lock").write_text(f"{ended.pid}\n")
    (profile / "yarn.lock").write_text("# yarn lockfile v1\n")
    (app.home.path / ".credentials.yaml.lock").write_text(f"{os.getpid()}\n")
    assert [(lock.path.name, lock.pid) for lock in app.sessions.check().locks] == [("package.json.lock", ended.pid)]
    assert app.sessions.health()[0].state == "warn"
    assert app.sessions.prune(apply=True).files == []


def test_an_unfinished_handoff_is_a_finding(app):
    class Move:
        source, target, reason = "a", "b", Text("sessions.title")

    found = Sessions(app.home, lambda: [Move]).check()
    assert (found.ok, found.handoffs) == (False, [Move])
