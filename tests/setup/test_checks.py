"""`reins doctor`."""

import json
import sys

import pytest

from dsh_reins.dsh.profile import PATCH, edit_package
from dsh_reins.setup import checks, sandbox
from tests.setup.support import contents, make_profile, script


def doctor(reins, status):
    return {row["id"]: row for row in json.loads(reins("doctor", "--json", status=status).stdout)["checks"]}


def test_doctor_writes_nothing_and_gives_each_fault_a_remedy(stage, reins):
    rows = doctor(reins, 1)
    assert not stage.home.path.exists()
    assert rows.keys() >= {"home", "runtime", "sandbox", "bundle", "worker"}
    assert rows["bundle"]["remedy"] == "Run `reins install`."
    assert all(row["remedy"] for row in rows.values() if row["state"] != "ok")

    reins("install")
    before = contents(stage.home.path)
    assert {row["state"] for row in doctor(reins, 0).values()} == {"ok"}
    assert "运行时" in reins("doctor", env={"LC_ALL": "zh_CN.UTF-8"}).stdout
    assert contents(stage.home.path) == before


def unlist(folder, name):
    with edit_package(folder) as package:
        package.bundles.remove(name)


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda folder: unlist(folder, "dsh-reins"), "switched off"),
        (lambda folder: (folder / PATCH).write_text("- {id: reins, disabled: true}"), "switched off"),
        (lambda folder: unlist(folder, "dsh-reins-webfix"), "lacks the repair"),
        (lambda folder: (folder / "node_modules/dsh-reins/client.js").unlink(), "damaged"),
        (lambda folder: (folder / PATCH).write_text("- a: ["), "Cannot read"),
    ],
)
def test_the_bundle_row_names_the_fault(stage, harm, words):
    folder = make_profile(stage.home)
    stage.install()
    harm(folder)
    row = checks.bundle_row(stage.home, "web", stage.runtime)
    assert row.state == "fail"
    assert words in row.detail.render("en")


@pytest.mark.parametrize(
    ("stored", "state"),
    [("", "warn"), ("refs:\n  DEEPSEEK_API_KEY:\nrecords: {}", "warn"), ("refs:\n  DEEPSEEK_API_KEY: abc", "ok")],
)
def test_a_key_saved_in_dsh_counts(app, monkeypatch, tmp_path, stored, state):
    monkeypatch.chdir(tmp_path)
    app.home.path.mkdir(parents=True)
    (app.home.path / ".credentials.yaml").write_text(stored)
    assert checks.key_row(app.home, {}).state == state


@pytest.mark.skipif(sys.platform == "win32", reason="needs shebang scripts")
def test_the_sandbox_row_tells_missing_from_blocked(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    script(tmp_path / "dnf", "")
    assert sandbox.check(platform="linux").remedy.render("en").endswith("dnf install -y bubblewrap`.")
    assert sandbox.check(platform="linux", landlock=True).state == "warn"
    script(tmp_path / "bwrap", "raise SystemExit('bwrap: no permissions')")
    assert "on PATH" in sandbox.check(platform="linux").remedy.render("en")
    script(tmp_path / "true", "")
    blocked = sandbox.check(platform="linux")
    assert "no permissions" in blocked.detail.render("en")
    assert "namespaces" in blocked.remedy.render("en")
