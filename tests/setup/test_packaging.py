"""A built wheel and a git URL, each installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from benchmarks.running import worker_of
from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import call
from dsh_reins.setup import bundles
from dsh_reins.worker import installation
from tests.setup.support import contents, mode_of, up
from tests.support.approvals import answering

CHECKOUT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


def run(*argv, **options):
    done = subprocess.run(argv, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr


def new_venv(folder):
    """It borrows our dependencies and not our package, so that nothing is downloaded."""
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "reins" not in entry.name and entry.suffix != ".pth":
            (site / entry.name).symlink_to(entry)
    return site


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(CHECKOUT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(CHECKOUT / name, folder)
    for args in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "All"]):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *args, cwd=folder)
    return folder


def install_into(folder, spec):
    pytest.importorskip("pip")
    site = new_venv(folder)
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--no-cache-dir")
    run(folder / "bin/python", "-m", "pip", "install", *offline, spec)
    assert contents(site / "dsh_reins/bundle") == contents(bundles.SOURCE)
    return site


def test_a_git_install_runs_outside_the_checkout(stage, repository):
    install_into(stage.root / "venv", f"git+{repository.as_uri()}")
    (stage.workspace / "notes.md").write_text("Kept.")
    with up(stage, command=(str(stage.root / "venv/bin/reins"),)) as web, answering(web):
        session = web.session()
        assert mode_of(web, session) == "reins"
        assert "Kept." in web.play(session, call("read", file_path="notes.md"))[0]
    assert str(CHECKOUT / "src") not in (stage.home.profile("web") / ".reins/bundle" / bundles.MANIFEST).read_text()


def test_a_running_dsh_outlives_an_upgrade_and_a_move_of_a_wheel_install(stage, repository):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", stage.root, cwd=repository)
    first, moved = stage.root / "venv", stage.root / "新 venv"
    site = install_into(first, *stage.root.glob("*.whl"))
    run(first / "bin/reins", "install", env=stage.env, cwd=stage.workspace)
    with stage.web() as web:
        session = web.session()
        assert "9.9.9" not in web.api.command(session, "/reins")["text"]
        (site / "dsh_reins/__init__.py").write_text('__version__ = "9.9.9"')
        assert "9.9.9" in web.api.command(session, "/reins")["text"]

        first.rename(moved)
        assert "Run `reins install --home" in web.api.command(session, "/rules")["text"]
        worker_of(web).kill()
        until(lambda: "Reins was moved or removed" in web.process.output)
        command = (moved / "bin/python", "-m", "dsh_reins")
        report = subprocess.run([*command, "doctor", "--json"], env=stage.env, capture_output=True)
        faults = {row["id"]: row["remedy"] for row in json.loads(report.stdout)["checks"] if row["state"] == "fail"}
        assert list(faults) == ["worker"]
        assert faults["worker"] == "Run `reins install`."  # In that shell, this home is the default one.

        run(*command, "install", env=stage.env, cwd=stage.workspace)
        assert "9.9.9" in web.api.command(session, "/reins")["text"]


def test_a_worker_installed_from_a_cache_outlives_the_cache(app, tmp_path, monkeypatch):
    environment = tmp_path / "cache/archive/venv"
    site = environment / "site-packages"
    (site / "dsh_reins").mkdir(parents=True)
    (site / "dsh_reins/__init__.py").write_text("first")
    cached = installation.Installation(str(environment / "bin/python"), (str(site),))
    monkeypatch.setattr(installation, "running", lambda: cached)
    monkeypatch.setattr(sys, "prefix", str(environment))
    (environment / "CACHEDIR.TAG").touch()
    assert installation.lasting(app.home) == cached

    (tmp_path / "cache/CACHEDIR.TAG").touch()
    assert installation.lasting(app.home).package_file.read_text() == "first"
    cached.package_file.write_text("second")
    os.utime(cached.package_file, (1, 1))
    kept = installation.lasting(app.home)
    shutil.rmtree(tmp_path / "cache")
    assert kept.package_file.read_text() == "second"
    run(kept.python, "-c", "pass")
