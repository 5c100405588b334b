"""Snapshots, rollback, and what counts as last good."""

import json
import os
import sys
import time

import pytest

from dsh_reins.app import App
from dsh_reins.demo.stage import until
from dsh_reins.errors import Refused
from tests.plugins.support import contents, installed, profile, settings


def objects(app):
    return sorted((app.home.reins / "snapshots").glob("objects/*/*"))


def test_rollback_restores_every_byte_and_can_be_undone(app):
    folder, home_patch = profile(app.home), app.home.path / "cordis.patch.yml"
    installed(folder, "@scope/a", files=[("空 格.txt", "字")])
    (folder / ".npmrc").write_text("//host/:_authToken=secret")
    if sys.platform != "win32":
        (folder / "node_modules/linked").symlink_to("../../../../elsewhere")
        (folder / "node_modules/@scope/a/index.js").chmod(0o755)
    web, good = app.plugins.profile("web"), contents(folder)
    web.snapshots.take("good")
    installed(folder, "@scope/a", "changed")
    installed(folder, "b")
    (folder / "package.json").write_text("{ torn")
    home_patch.write_text("")
    broken = contents(folder)

    web.rollback(web.way_back(None))
    assert contents(folder) == good and not home_patch.exists()
    assert os.access(folder / "node_modules/@scope/a/index.js", os.X_OK)
    web.rollback(web.way_back(None, undo=True))
    assert contents(folder) == broken and home_patch.exists()
    assert ".npmrc" not in web.snapshots.current()


def test_snapshots_are_bounded_share_content_and_keep_the_last_good(app):
    settings(app.home, snapshots=3)
    folder = profile(app.home)
    installed(folder, "a")
    snapshots = app.plugins.profile("web").snapshots
    assert snapshots.take("good") == snapshots.take("good")
    stored = len(objects(app))
    for number in range(6):
        (folder / "cordis.patch.yml").write_text(f"[] # {number}")
        snapshots.take("remove")
        snapshots.tidy()
    assert [(each.id, each.reason) for each in snapshots.list()] == [(7, "remove"), (6, "remove"), (1, "good")]
    assert len(objects(app)) == stored + 4  # A patch and a list of files for each.


def test_a_damaged_or_newer_snapshot_changes_nothing(app):
    folder = profile(app.home)
    web = app.plugins.profile("web")
    with pytest.raises(Refused, match="No snapshot differs"):
        web.way_back(None)
    installed(folder, "a", "first")
    good = web.snapshots.take("good")
    installed(folder, "a", "second")
    before = contents(folder)
    lost = web.snapshots.files(good)["node_modules/a/index.js"].content
    next(path for path in objects(app) if path.name == lost).write_bytes(b"torn")
    with pytest.raises(Refused, match="damaged"):
        web.rollback(good)
    assert contents(folder) == before
    (app.home.reins / "snapshots/profiles/web/9.json").write_text('{"version": 2}')
    with pytest.raises(Refused, match="format 2"):
        web.snapshots.list()


def test_a_state_that_never_started_is_not_last_good(app):
    folder = profile(app.home)
    web = app.plugins.profile("web")
    files = {"package.json": (folder / "package.json").read_bytes(), "cordis.patch.yml": b"[]"}
    assert web.worked(time.time(), files | {"cordis.patch.yml": b"[]\n- id: a\n"}, {}) is None
    installed(folder, "late")
    assert web.worked(time.time() - 60, files, {}) is None


def test_any_running_dsh_keeps_the_profile_that_it_started_with(stage, reins):
    stage.install()
    folder = stage.home.profile("web")
    installed(folder, "fine")
    installed(folder, "limps", "export function apply() { throw new Error('no') }")
    started = contents(folder)
    web = App(stage.home).plugins.profile("web")
    with stage.web() as running:
        session = running.session()
        assert web.snapshots.list() == []
        (folder / "cordis.patch.yml").write_text("- {id: fine, config: {untried: true}}\n")
        running.send(session, "Hello.")
        until(lambda: web.records.last_run("web"))
    assert [(each.reason, each.plugins) for each in web.snapshots.list()] == [("good", ("fine", "limps"))]
    listed = json.loads(reins("plugins", "--json").stdout)["plugins"]
    assert [(each["name"], each["health"]) for each in listed] == [("fine", "ok"), ("limps", "failed")]
    assert "last good" in reins("plugins", "snapshots").stdout
    reins("plugins", "rollback")
    assert contents(folder) == started
