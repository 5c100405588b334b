"""People's own work inside folders that are left out."""

import math
import os
import sys
import time
from types import SimpleNamespace

import pytest

from dsh_reins.call_steps import Cleared
from dsh_reins.checkpoints import patches
from dsh_reins.checkpoints.watch import Blind
from dsh_reins.effects import Effect
from tests.checkpoints.support import TAG, shell, tree, write

SITE = "env/lib/python3.12/site-packages"
PACKAGES = {
    "app/node_modules": {".package-lock.json": "{}", "p/package.json": "{}"},
    SITE: {
        "../../../pyvenv.cfg": "",
        "../../../CACHEDIR.TAG": TAG,
        "p-1.dist-info/RECORD": "p/a,,12\np/b,,12\n../x,,\n",
    },
}


@pytest.fixture(params=PACKAGES)
def packages(request, root):
    """Installed an hour ago."""
    (root / request.param).mkdir(parents=True)
    write(root / request.param, PACKAGES[request.param] | {"p/a": "as installed", "p/b": "as installed"})
    for place in root.rglob("*"):
        os.utime(place, (time.time() - 3600,) * 2)
    return request.param


@pytest.mark.parametrize("damage", ["rm -r {0}", "mv {0} ../old; cp -r ../old {0}; echo fresh > {0}/p/a"])
def test_a_hand_edit_comes_back_and_review_knows_that_the_rest_does_not(agent, root, packages, damage):
    write(root, {f"{packages}/p/a": "patched"})
    assert not agent.facts(f"{packages}/p/b").restorable and not agent.facts(packages).restorable
    assert agent.does(damage.format(packages)) == ""
    assert set(agent.files()) - {packages} == {f"{packages}/p/a"}
    agent.undo()
    assert (root / packages / "p/a").read_text() == "patched"


def test_no_path_in_the_search_ends_in_a_dot_which_a_long_path_on_windows_cannot(agent, root, packages, monkeypatch):
    lstat = os.lstat
    monkeypatch.setattr(os, "lstat", lambda path, **how: lstat("" if os.fsdecode(path)[-2:] == "/." else path, **how))
    agent.does(f"rm -r {packages}")
    assert set(agent.files()) == {packages}


def test_a_patch_is_kept_though_the_turns_search_has_not_run_yet(agent, root, packages):
    agent.does("true")
    agent.link.later = []
    write(root, {f"{packages}/p/a": "patched"})
    with agent.turn():
        agent.call(f"rm -r {packages}")
    agent.undo()
    assert (root / packages / "p/a").read_text() == "patched"


@pytest.mark.parametrize("how", ["names", "installs"])
def test_a_patch_made_within_a_turn_is_kept_before_a_call_that_endangers_it(agent, root, packages, how):
    agent.link.later = []
    deletes, installs = Effect("delete", str(root / packages)), Effect("run", "npm", actions=frozenset({"install"}))
    with agent.turn():
        agent.call("true")
        write(root, {f"{packages}/p/a": "patched"})
        call = agent.describe()
        agent.checkpoints.before(Cleared(call, (deletes if how == "names" else installs,)))
        shell(root, f"rm -r {packages}")
        agent.end(call)
    agent.undo()
    assert (root / packages / "p/a").read_text() == "patched"


def test_a_patch_is_found_though_the_package_managers_record_is_newer(agent, root, packages):
    patched = {f"{packages}/p/a": "patched", f"{packages}/p/added.py": "added"}
    write(root, patched)
    for record in (*root.rglob(".package-lock.json"), *root.rglob("RECORD")):
        os.utime(record, (time.time() + 60,) * 2)
    agent.does(f"rm -r {packages}")
    assert set(agent.files()) - {packages} == set(patched)


def test_the_agents_own_patch_is_listed_and_taken_back(agent, root, packages):
    before, paths = tree(root), [f"{packages}/p/a", f"{packages}/p/new"]
    agent.does(f"echo hack | tee {' '.join(paths)}", names=[*paths, f"{packages}/p"])
    assert agent.undo() == {paths[0]: "revert", paths[1]: "remove"} and tree(root) == before


def test_a_patch_moves_back_with_its_folder(agent, root, packages):
    write(root, {f"{packages}/p/a": "patched"})
    before = tree(root)
    agent.does(f"mv {packages.split('/')[0]} moved")
    agent.undo()
    assert tree(root) == before


def test_a_patch_is_kept_before_its_folder_is_deleted_however_late_the_search(agent, root, packages, monkeypatch):
    agent.does("true")
    agent.link.later = []
    write(root, {f"{packages}/p/a": "patched"})
    late = SimpleNamespace(monotonic=lambda: time.monotonic() + 60)
    monkeypatch.setattr("dsh_reins.checkpoints.patches.time", late)
    agent.does(f"rm -r {packages}", names=[packages], kind="delete")
    agent.undo()
    assert (root / packages / "p/a").read_text() == "patched"


def test_a_patch_goes_with_the_install_that_it_is_in(agent, root):
    agent.does("mkdir node_modules; touch node_modules/{.package-lock.json,a}")
    agent.does("echo hack > node_modules/a", names=["node_modules/a"])
    agent.undo("all")
    assert set(tree(root)) == {"."}


def test_a_cache_that_the_user_wrote_in_between_two_turns_stays(agent, root):
    agent.does(f"mkdir cache; echo '{TAG}' > cache/CACHEDIR.TAG")
    time.sleep(0.03)
    write(root, {"cache/mine": "1"})
    time.sleep(0.03)
    agent.does("touch later")
    assert agent.undo("all") == {"later": "remove", "cache": "keep"}


def test_a_cache_stays_if_a_file_that_is_not_kept_may_have_moved_into_it(agents, root):
    agent = agents(file_mb=1)
    (root / "video").write_bytes(bytes(2 << 20))
    agent.does(f"mkdir cache; echo '{TAG}' > cache/CACHEDIR.TAG; mv video cache")
    agent.undo()
    assert (root / "cache/video").exists()


def test_code_in_a_tagged_environment_is_kept(agent, root):
    write(root, {"project/pyvenv.cfg": "", "project/CACHEDIR.TAG": TAG, "project/main.py": "mine"})
    agent.does("rm project/main.py")
    assert agent.undo() == {"project/main.py": "restore"}


@pytest.mark.parametrize("watcher", ["usual", "none", "too few watches"])
def test_a_patch_made_within_a_turn_outlives_a_script_that_names_nothing(agent, root, packages, watcher, monkeypatch):
    monkeypatch.setattr(patches, "_QUICK_SECONDS", math.inf)
    if watcher == "none":
        monkeypatch.setattr(patches, "watch", lambda *_: Blind())
    elif watcher == "too few watches":
        monkeypatch.setattr(patches, "_SHARE_OF_WATCHES", 1e-12)
    with agent.turn():
        agent.call("true")
        write(root, {f"{packages}/p/a": "patched"})
        agent.call(f"rm -r {packages}")
    agent.undo()
    assert (root / packages / "p/a").read_text() == "patched"


@pytest.mark.skipif(sys.platform != "linux", reason="inotify")
def test_watched_packages_are_not_searched_again_for_a_cache_or_a_known_patch(agent, root, packages, monkeypatch):
    write(root, {f"{packages}/p/a": "patched"})
    with agent.turn():
        monkeypatch.setattr(patches.PatchSearch, "run", lambda *_: pytest.fail("searched"))
        agent.call(f"cd {packages}; mkdir .vite p/__pycache__; touch .vite/a p/__pycache__/a.pyc")
        write(root, {f"{packages}/p/a": "patched again"})
        agent.call("true")
        monkeypatch.undo()
        agent.call(f"rm {packages}/p/a")
    agent.undo()
    assert (root / packages / "p/a").read_text() == "patched again"
