"""People's own work inside folders that are left out."""

import os
import time

import pytest

from tests.checkpoints.support import TAG, tree, write

SITE = "env/lib/python3.12/site-packages"
PACKAGES = {
    "app/node_modules": {".package-lock.json": "{}"},
    SITE: {"../../../pyvenv.cfg": "", "../../../CACHEDIR.TAG": TAG, "p-1.dist-info/RECORD": "p/a,,\np/b,,\n../x,,\n"},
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
