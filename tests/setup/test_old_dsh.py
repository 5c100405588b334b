"""A DSH older than 0.2, and a home that one has used."""

import json
import sys

import pytest

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.setup import age, choice
from tests.setup.support import contents, make_profile, mode_of, path_without_dsh, script, up

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs shebang scripts")


@pytest.fixture(params=["on PATH", "through npx"])
def old_path(request, stage):
    """The PATH of a user of DSH 0.1."""
    (make_profile(stage.home) / ".dsh-module-fallback").mkdir()
    if request.param == "through npx":
        return path_without_dsh()
    return path_without_dsh(script(stage.root / "bin" / "dsh", "print('0.1.5-rc.1')").parent)


def test_it_is_refused_by_name_and_reins_can_still_be_removed(stage, reins, old_path):
    env, before = {"PATH": old_path}, contents(stage.home.path)
    for command in ("install", "up"):
        said = reins(command, env=env, status=1).stderr
        assert "DSH 0.1" in said and "needs DSH 0.2" in said
    assert contents(stage.home.path) == before
    stage.install()
    rows = json.loads(reins("doctor", "--json", env=env, status=1).stdout)["checks"]
    assert [row["id"] for row in rows if row["state"] == "fail"] == ["runtime"]
    reins("uninstall", env=env)
    assert contents(stage.home.path) == before


@pytest.mark.parametrize("old_path", ["on PATH"], indirect=True)
def test_up_runs_the_embedded_one_in_a_home_of_its_own(stage, old_path, monkeypatch):
    before = contents(stage.home.path)
    with up(stage, "--yes", env={"PATH": old_path}) as web:
        assert mode_of(web, web.session()) == "reins"
    assert contents(stage.home.path) == before

    monkeypatch.setenv("PATH", old_path)
    beside = Home(stage.user_home / ".dsh-reins")
    assert str(beside.path) in web.process.output
    for home in (stage.home, beside):
        assert choice.for_start(home, None, agree=pytest.fail)[0] == beside


def test_a_home_is_not_migrated_unasked(stage, reins):
    make_profile(stage.home)
    age.record(stage.home, Runtime(("own",), "0.2.0"))
    before = contents(stage.home.path)
    assert "would migrate it" in reins("up", "--no-open", status=1).stderr
    assert contents(stage.home.path) == before
