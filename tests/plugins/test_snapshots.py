"""Snapshots, rollback, and what counts as last good."""

import json
import os
import random
import shutil
import sys
import time
from itertools import count
from pathlib import Path

import pytest
import zstandard

from dsh_reins.app import App
from dsh_reins.demo.stage import until
from dsh_reins.dsh.profile import read_package
from dsh_reins.errors import Refused
from dsh_reins.vault import KEY_FILE, SCHEMA, Vault
from tests.plugins.support import contents, installed, profile, settings


def objects(app):
    return [sealed for (sealed,) in Vault(app.home.path).store.read(SCHEMA, "SELECT sealed FROM pieces")]


def test_a_rollback_to_before_reins_says_that_it_is_off(app, reins):
    profile(app.home)
    good = app.plugins.profile("web").snapshots.take("good")
    reins("install", "--yes")
    assert "reins install" in reins("plugins", "rollback", good.id, "--json").stderr
    assert reins("plugins", "rollback", "--undo").stderr == ""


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

    web.rollback(web.rollback_target(None))
    assert contents(folder) == good and not home_patch.exists()
    assert os.access(folder / "node_modules/@scope/a/index.js", os.X_OK)
    web.rollback(web.rollback_target(None, undo=True))
    assert contents(folder) == broken and home_patch.exists()
    assert ".npmrc" not in web.snapshots.current()


def test_a_secret_is_not_readable_in_our_folder_and_comes_back_with_a_rollback(app):
    patch = "- {id: a, config: {word: hunter2hunter2}}\n"  # No pattern would take it for a secret.
    folder = profile(app.home, patch)
    web = app.plugins.profile("web")
    good = web.snapshots.take("good")
    (folder / "cordis.patch.yml").write_text("- {id: a, config: {apiKey: hunter3hunter3}}\n")
    undo = web.rollback(good)
    assert (folder / "cordis.patch.yml").read_bytes() == patch.encode()
    assert b"hunter" not in b"".join(contents(app.home.reins).values())
    for sealed in objects(app):
        with pytest.raises(zstandard.ZstdError):
            zstandard.decompress(sealed)
    web.rollback(undo)
    assert "hunter3hunter3" in (folder / "cordis.patch.yml").read_text()
    assert sys.platform == "win32" or (app.home.path / KEY_FILE).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"torn")])
def test_a_lost_key_costs_only_the_old_snapshots_and_they_return_with_it(app, lose):
    settings(app.home, snapshots=2)
    folder, key_file = profile(app.home), app.home.path / KEY_FILE
    good = app.plugins.profile("web").snapshots.take("good")
    started, key = contents(folder), key_file.read_bytes()
    lose(key_file)
    web = app.plugins.profile("web")
    installed(folder, "a")
    before = contents(folder)
    with pytest.raises(Refused, match="sealed with a key"):
        web.rollback(good)
    assert contents(folder) == before
    web.rollback(web.remove("a")[0])
    assert contents(folder) == before
    key_file.write_bytes(key)
    app.plugins.profile("web").rollback(good)
    assert contents(folder) == started


def test_an_idle_profiles_snapshot_under_a_lost_key_does_not_stop_the_tidying(app):
    settings(app.home, snapshots=2)
    folder = profile(app.home)
    shutil.copytree(folder, app.home.profile("idle"))
    app.plugins.profile("idle").snapshots.take("good")
    sealed = set(objects(app))

    def change(name, times):
        snapshots = app.plugins.profile(name).snapshots
        for _ in range(times):
            installed(snapshots.profile, "a", f"// {next(versions)}")
            snapshots.take("good")
            snapshots.tidy()
        return set(objects(app))

    versions = count()
    (app.home.path / KEY_FILE).unlink()
    full = change("web", 3)
    assert sealed <= full and len(change("web", 3)) == len(full)
    assert not sealed & change("idle", 2)


def vanish(link, store):
    shutil.rmtree(store)


def unlink(link, store):
    link.unlink()
    installed(link.parent, "b")


def reuse(link, store):
    link.unlink()
    (store / "a/index.js").write_text("another profile's now")


def update(link, store):
    installed(link.parent, "a", "second")
    installed(link.parent, "@scope/b")


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
@pytest.mark.parametrize("change", [update, vanish, unlink, reuse])
def test_a_linked_node_modules_is_restored_too(app, tmp_path, monkeypatch, change):
    folder, store = profile(app.home), tmp_path / "other disk"
    link, rename = folder / "node_modules", Path.rename

    def on_one_disk(source, target):
        assert source.parent.resolve().is_relative_to(store) == target.parent.resolve().is_relative_to(store)
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", on_one_disk)
    store.mkdir()
    link.symlink_to(store)
    installed(folder, "a", "first")
    web, packages = app.plugins.profile("web"), contents(store)
    good = web.snapshots.take("good")
    change(link, store)
    changed = contents(link.resolve())
    undo = web.rollback(good)
    assert contents(link.resolve()) == packages and link.is_symlink() == (change is not reuse)
    assert read_package(folder).bundles[2:] == ["a"]
    assert change is not reuse or (store / "a/index.js").read_text() == "another profile's now"
    web.rollback(undo)
    assert contents(link.resolve()) == changed


def test_one_changed_file_of_a_large_package_costs_little(app):
    seeded = random.Random(7)
    files = [(f"lib/{number}.js", seeded.randbytes(500).hex()) for number in range(600)]
    package = installed(profile(app.home), "a", files=[*files, ("lib/3.wasm", seeded.randbytes(200_000).hex())])
    snapshots = app.plugins.profile("web").snapshots
    snapshots.take("good")
    first = set(objects(app))
    (package / "lib/30.js").write_text("changed")
    (package / "lib/0-new.js").write_text("new")
    snapshots.take("good")
    assert sum(map(len, set(objects(app)) - first)) < sum(map(len, first)) / 4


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


def test_snapshots_of_format_1_move_into_the_vault_even_after_a_kill_and_without_their_key(app):
    folder = profile(app.home)
    installed(folder, "a", "first")
    good = app.plugins.profile("web").snapshots.take("good")
    started, vault = contents(folder), Vault(app.home.path)
    old = app.home.reins / "snapshots/objects" / good.key_id
    old.mkdir(parents=True)
    (old / "incoming").write_bytes(b"torn")
    pieces = vault.store.read(SCHEMA, "SELECT name, sealed FROM pieces")
    for name, sealed in pieces:
        (old / name.hex()).write_bytes(sealed)
    vault.keep_only(f"snapshots/{good.key_id}", {pieces[0][0]})  # As a move that was killed leaves it.
    record = app.home.reins / "snapshots/profiles/web/1.json"
    record.write_text(record.read_text().replace('"version":2', '"version":1'))
    key = vault.key_file.read_bytes()
    vault.key_file.unlink()
    installed(folder, "a", "second")
    app.plugins.profile("web").snapshots.take("add")
    assert not old.exists()
    vault.key_file.write_bytes(key)
    web = app.plugins.profile("web")
    web.rollback(web.snapshots.get(1))
    assert contents(folder) == started


def test_a_damaged_or_newer_snapshot_changes_nothing(app):
    folder = profile(app.home)
    web = app.plugins.profile("web")
    with pytest.raises(Refused, match="No snapshot differs"):
        web.rollback_target(None)
    installed(folder, "a", "first")
    good = web.snapshots.take("good")
    installed(folder, "a", "second")
    before = contents(folder)
    lost = web.snapshots.tree(good)["node_modules/a"][0]
    with Vault(app.home.path).store.write(SCHEMA) as db:
        db.execute("UPDATE pieces SET sealed = ? WHERE name = ?", (b"torn", bytes.fromhex(lost)))
    with pytest.raises(Refused, match="damaged"):
        web.rollback(good)
    assert contents(folder) == before
    (app.home.reins / "snapshots/profiles/web/9.json").write_text('{"version": 3}')
    with pytest.raises(Refused, match="format 3"):
        web.snapshots.list()


def test_a_state_that_never_started_is_not_last_good(app):
    folder = profile(app.home)
    web = app.plugins.profile("web")
    files = {"package.json": (folder / "package.json").read_bytes(), "cordis.patch.yml": b"[]"}
    assert web.record_good_start(time.time(), files | {"cordis.patch.yml": b"[]\n- id: a\n"}, {}) is None
    installed(folder, "late")
    assert web.record_good_start(time.time() - 60, files, {}) is None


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
    assert [(each["name"], each["health"]) for each in listed] == [("fine", "unchecked"), ("limps", "failed")]
    assert "last good" in reins("plugins", "snapshots").stdout
    reins("plugins", "rollback")
    assert contents(folder) == started
