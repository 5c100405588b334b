"""A built wheel and a git URL, each installed outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from dsh_reins.dsh.scripted import call
from dsh_reins.setup import bundles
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


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_outside_the_checkout_runs_and_survives_a_move(stage, repository, source):
    pytest.importorskip("pip")
    spec = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", stage.root, cwd=repository)
        [spec] = stage.root.glob("*.whl")
    first, moved = stage.root / "venv", stage.root / "新 venv"
    site = new_venv(first)
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--no-cache-dir")
    run(first / "bin/python", "-m", "pip", "install", *offline, spec)
    assert contents(site / "dsh_reins/bundle") == contents(bundles.SOURCE)
    command = (str(first / "bin/reins"),)

    if source == "wheel":
        run(*command, "install", env=stage.env, cwd=stage.workspace)
        first.rename(moved)
        command = (str(moved / "bin/python"), "-m", "dsh_reins")
        report = subprocess.run([*command, "doctor", "--json"], env=stage.env, capture_output=True)
        faults = {row["id"]: row["remedy"] for row in json.loads(report.stdout)["checks"] if row["state"] == "fail"}
        assert faults == {"worker": "Run `reins install`."}

    (stage.workspace / "notes.md").write_text("Kept.")
    with up(stage, command=command) as web, answering(web):
        session = web.session()
        assert mode_of(web, session) == "reins"
        assert "Kept." in web.play(session, call("read", file_path="notes.md"))[0]
    assert str(CHECKOUT / "src") not in (stage.home.profile("web") / ".reins/bundle" / bundles.MANIFEST).read_text()
