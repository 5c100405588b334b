"""A home that its user cannot write."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from dsh_reins.cli import root
from dsh_reins.errors import Refused
from dsh_reins.setup import access, sandbox
from tests.setup.support import make_profile

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or sandbox.check().state != "ok", reason="needs bubblewrap, to mount and to drop rights"
)
NOBODY = 65534


def confined(stage, options, *args):
    argv = ["bwrap", "--dev-bind", "/", "/", *map(str, options), sys.executable, "-m", "dsh_reins", *args]
    done = subprocess.run(argv, env=stage.env, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert done.returncode == 1, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("command", ["up", "install", "doctor"])
def test_a_read_only_home_is_named_and_no_plugin_is_suspected(stage, command):
    make_profile(stage.home, neighbour=True)
    stage.install()
    said = confined(stage, ["--ro-bind", stage.home.path, stage.home.path], command)
    assert f"{stage.home.path} is on a read-only disk" in said
    assert "bisect" not in said


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can give a file away")
def test_files_of_another_user_are_named_with_the_command_that_takes_them_back(stage):
    folder = make_profile(stage.home)
    stage.install()
    assert access.written_for_another(stage.home) is None
    os.chown(folder / ".reins", NOBODY, NOBODY)
    said = confined(stage, ["--cap-drop", "ALL"], "uninstall")
    assert "belongs to nobody" in said and "sudo chown -R root" in said
    os.chown(stage.home.path, NOBODY, NOBODY)
    assert "chown -R nobody" in access.written_for_another(stage.home).render("en")


@pytest.mark.parametrize("command", ["install", "up", "doctor"])
@pytest.mark.parametrize(
    ("name", "cause"), [("file/home", "not a folder"), ("link", "not a folder"), ("\udccf\udcee", "not UTF-8")]
)
def test_a_path_that_cannot_be_a_home_is_named_and_nothing_is_made(tmp_path, command, name, cause):
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to("nowhere")
    done = CliRunner().invoke(root, [command, "--home", str(tmp_path / name)])
    assert done.exit_code == 1 and cause in done.output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "link"]


def test_a_deleted_current_folder_is_named(tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert "current folder has been deleted" in CliRunner().invoke(root, ["review", "check", "ls"]).output


@pytest.mark.parametrize(
    "name", ["reins-snapshots.key", "reins/rules/a.json", "reins/content/content.db", "reins/state.lock"]
)
def test_any_file_of_ours_that_is_closed_to_the_user_is_named(app, monkeypatch, name):
    closed = app.home.path / name
    closed.parent.mkdir(parents=True)
    closed.touch()
    monkeypatch.setattr(os, "access", lambda path, mode: path != closed)
    with pytest.raises(Refused, match=closed.name):
        access.require_writable(app.home, "web")
