"""The `reins` permission mode: what we say that new sessions get, and what real DSH gives them."""

import re

import pytest
from playwright.sync_api import expect

from dsh_reins.demo.stage import until
from dsh_reins.dsh import logs
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.profile import PATCH, edit_package
from dsh_reins.dsh.scripted import call
from dsh_reins.setup.mode import new_session_mode
from tests.setup.support import LONG_USED, TABLE, make_profile, menu, mode_of
from tests.support.browser import composer, screenshot

STOCK = ["read-only", "workspace-write", "danger-full-access"]
OURS = ["read-only", "workspace-write", "reins", "danger-full-access"]
NARROW = "- {id: sandbox-policy, config: {mode: read-only, workspaceRoot: !!js process.cwd()}}\n"
SAVED = f"- id: permission\n  config:\n{TABLE}    defaultPreset: workspace-write\n"


def save_default(web, name):
    web.api.call("settings/update", ns="permission", patch={"defaultPreset": name})


def switch_off(folder):
    with edit_package(folder) as package:
        package.bundles.remove("dsh-reins")


@pytest.mark.parametrize(
    ("patch", "home_patch", "env", "expected"),
    [
        ("[]", None, {}, ("reins", "ours")),
        ("[]", None, {"DSH_PERMISSION_MODE": "workspace-write"}, ("workspace-write", "variable")),
        (LONG_USED, None, {}, ("read-only", "saved")),
        (LONG_USED, SAVED, {}, ("workspace-write", "set")),
        (NARROW, None, {}, ("read-only", "set")),
    ],
    ids=["new", "variable", "saved", "home patch", "narrowed sandbox"],
)
def test_headless_dsh_gives_the_mode_that_we_foretell(stage, patch, home_patch, env, expected):
    make_profile(stage.home, "headless", patch, neighbour=True)
    if home_patch:
        (stage.home.path / PATCH).write_bytes(home_patch.encode())
    stage.install("headless")
    assert new_session_mode(stage.home, "headless", env)[:2] == expected
    with DshProcess(stage.runtime, ["headless", "Hello."], env=stage.env | env, cwd=stage.workspace) as dsh:
        assert dsh.wait(120) == 0, dsh.output
    [log] = logs.all_logs(stage.home)
    assert [event.data["preset"] for event in logs.events(log, ("permission/preset",))] == [expected[0]]


def test_naming_our_mode_in_dshs_variable_is_reported(stage):
    make_profile(stage.home)
    stage.install()
    assert new_session_mode(stage.home, "web", {"DSH_PERMISSION_MODE": "reins"}).broken


def test_an_sdk_session_starts_in_our_mode(stage, sdk):
    sdk().run("Hello.")
    [log] = logs.all_logs(stage.home)
    assert [event.data["preset"] for event in logs.events(log, ("permission/preset",))] == ["reins"]


def test_the_menu_promises_review_only_while_reins_runs(stage, screens):
    folder = make_profile(stage.home, patch=LONG_USED, neighbour=True)
    stage.install()
    with stage.web() as web:
        assert menu(web) == (OURS, "read-only")  # The saved table does not hide it.
        save_default(web, "reins")
        assert menu(web) == (OURS, "reins")
        assert b"reins" not in (folder / PATCH).read_bytes()
        session = web.session()
        web.send(session, "Hello.")
        assert mode_of(web, session) == "reins"

        page = screens.open(web)
        chip = page.get_by_role("button", name=re.compile("^Access mode"))
        expect(chip).to_have_text("Reins")
        chip.click()
        screenshot(page, "permission-menu")
        page.keyboard.press("Escape")
        switch_off(folder)
        until(lambda: menu(web) == (STOCK, "workspace-write"))
        assert mode_of(web, session) == "workspace-write"
        expect(chip).to_have_text("Workspace Write")
        stage.install()
        expect(chip).to_have_text("Reins")
        until(lambda: len(stage.events(session, "permission/preset")) == 3)
    assert len(stage.events(session, "permission/preset")) == 3  # Shutting down is not switching off.

    switch_off(folder)
    with stage.web() as web:  # Started with Reins off, the page is still repaired.
        assert menu(web) == (STOCK, "workspace-write")
        expect(composer(screens.open(web))).to_be_visible()

    stage.install()
    (folder / "node_modules/dsh-reins/host/gate.js").write_text("broken(")
    outside = stage.user_home / "outside.txt"
    with stage.web() as web:
        assert menu(web) == (STOCK, "workspace-write")
        [result] = web.play(session, call("write", file_path=str(outside), content="x"))
        assert mode_of(web, session) == "workspace-write"
    assert "sandbox" in result
    assert not outside.exists()
