"""Install and uninstall as they touch files. No DSH runs here."""

import json
import os
import subprocess
import sys

import pytest

from dsh_reins.dsh.profile import PATCH, edit_package, read_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import BadInput
from dsh_reins.plugins.snapshots import Snapshots
from dsh_reins.setup.install import install
from dsh_reins.setup.service import Setup
from dsh_reins.setup.uninstall import uninstall
from tests.setup.support import LONG_USED, TABLE, contents, make_profile

WHEEL = Runtime(("dsh-wheel",), "0.2.1-rc.2", embedded=True)


@pytest.mark.parametrize("profile", ["web", "sdk", "headless", "desktop"])
def test_a_long_used_profile_comes_back_byte_for_byte(stage, reins, profile):
    folder = make_profile(stage.home, profile, LONG_USED, neighbour=True)
    before = contents(folder)
    said = reins("install", "--profile", profile).stdout
    assert "New sessions start in read-only, your saved default" in said
    assert (folder / PATCH).read_bytes() == before[PATCH]
    ours = ["dsh-reins-webfix", "dsh-reins"] if profile == "web" else ["dsh-reins"]
    assert read_package(folder).bundles[2:] == ["neighbour", *ours]
    reins("uninstall", "--profile", profile)
    assert contents(folder) == before
    assert not uninstall(folder).changed


@pytest.mark.parametrize("saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_saved_default_is_changed_on_request_and_given_back(stage, reins, saved):
    folder = make_profile(stage.home, patch=saved(LONG_USED), neighbour=True)
    package = folder / "package.json"
    package.write_bytes(saved(package.read_bytes().decode()).encode())
    before = contents(folder)
    assert json.loads(reins("install", "--yes", "--json").stdout)["mode"] == "reins"
    line = "    defaultPreset: read-only  # since the accident\n"
    assert (folder / PATCH).read_bytes() == saved(LONG_USED.replace(line, "")).encode()
    assert package.read_bytes().startswith(b"{")  # DSH cannot read a BOM there.
    assert "is back" in reins("uninstall").stdout
    assert contents(folder) == before


def test_uninstall_names_all_that_it_leaves_in_the_home(stage, reins):
    make_profile(stage.home)
    before = set(stage.home.path.iterdir())
    reins("install")
    Snapshots(stage.home, "web", keep=2).take("good")
    said = reins("uninstall").stdout
    assert [f"{path}." in said for path in set(stage.home.path.iterdir()) - before] == [True, True]


def test_what_the_user_changed_meanwhile_survives_uninstall(app):
    folder = make_profile(app.home, patch=LONG_USED)
    setup = Setup(app.home)
    setup.install("web", WHEEL, b"{}")
    setup.make_default("web")
    with edit_package(folder) as package:
        package.bundles.append("later")
        package.dependencies["later"] = "2"
    later = (folder / PATCH).read_bytes() + b"- {id: later, disabled: true}\n"
    (folder / PATCH).write_bytes(later + b"- id: reins\n  disabled: true\n")
    uninstall(folder)
    assert (folder / PATCH).read_bytes() == later
    assert (read_package(folder).bundles[2:], read_package(folder).dependencies) == (["later"], {"later": "2"})


def test_uninstall_takes_our_mode_out_of_a_table_that_names_it(app):
    table = f"- id: permission\n  config:\n{TABLE}"
    entry = "      reins:\n        sandbox: workspace-write\n        approval: ask\n    defaultPreset: reins\n"
    folder = make_profile(app.home, patch=table + entry)
    install(app.home, "web", WHEEL, b"{}")
    uninstall(folder)
    assert (folder / PATCH).read_bytes().decode() == table


def test_install_mends_a_default_that_would_cost_dsh_its_menu(app):
    folder = make_profile(app.home, patch=LONG_USED.replace("defaultPreset: read-only", "defaultPreset: reins"))
    Setup(app.home).install("web", WHEEL, b"{}")
    assert b"defaultPreset" not in (folder / PATCH).read_bytes()


def test_a_refresh_writes_nothing_until_a_copy_differs(app):
    folder = make_profile(app.home)
    assert install(app.home, "web", WHEEL, b"{}")
    installed = contents(folder)
    assert not install(app.home, "web", WHEEL, b"{}")
    (folder / "node_modules/dsh-reins/host/index.js").write_text("broken(")
    (folder / "node_modules/dsh-reins/host/seams/retired.js").touch()
    assert install(app.home, "web", WHEEL, b"{}")
    assert contents(folder) == installed


def test_a_refresh_leaves_reins_off_and_install_switches_it_on(app):
    folder = make_profile(app.home)
    install(app.home, "web", WHEEL, b"{}")
    with edit_package(folder) as package:
        package.bundles.remove("dsh-reins")
    (folder / PATCH).write_text("- id: reins\n  disabled: true\n")
    install(app.home, "web", WHEEL, b'{"newer": 1}', switch_on=False)
    assert "dsh-reins" not in read_package(folder).bundles
    Setup(app.home).install("web", WHEEL, b"{}")
    assert Setup(app.home).mode("web").cause == "ours"


def test_dsh_from_npm_gets_no_web_repair(app, tmp_path):
    folder = make_profile(app.home)
    install(app.home, "web", Runtime((str(tmp_path / "lib/bin.js"),)), b"{}")
    assert read_package(folder).bundles[2:] == ["dsh-reins"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("package.json", b'{"dsh": '),
        ("package.json", b"[]"),
        ("package.json", b'{"dsh": {"profile": {"bundles": "base"}}}'),
        ("package.json", b"[" * 100_000),
        ("package.json", '{"name": "我"}'.encode("gbk")),
        (PATCH, b""),
        (PATCH, b"[]\n- id: reins\n"),
        (PATCH, b"#" * 2_000_000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(app, name, data):
    folder = make_profile(app.home)
    (folder / name).write_bytes(data)
    before = contents(folder)
    with pytest.raises(BadInput, match=name):
        Setup(app.home).install("web", WHEEL, b"{}")
    if name == "package.json" or b"reins" in data:
        with pytest.raises(BadInput, match=name):
            uninstall(folder)
    assert contents(folder) == before


def test_the_desktop_profile_must_exist_and_its_app_be_closed(stage, reins):
    assert "Open the app once" in reins("install", "--profile", "desktop", status=1).stderr
    folder = make_profile(stage.home, "desktop")
    before = contents(folder)
    argv = [sys.executable, "-c", "input()", "@deepseek-ai/dsh-desktop-host/lib/index.js", folder]
    with subprocess.Popen(argv, stdin=subprocess.PIPE) as host:
        assert f"process {host.pid}" in reins("install", "--profile", "desktop", status=1).stderr
        host.communicate(b"\n")
    assert contents(folder) == before


def test_an_unknown_profile_gets_dshs_reason(reins):
    assert "does not exist" in reins("install", "--profile", "wbe", status=1).stderr


def killed_at(step, action):
    """Run `action` in a process that dies, with no clean-up, just before its nth change to the disk."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, 9)
        return status == 9
    steps = iter(range(step))

    def watch(event, args):
        # The files inside a bundle are all alike, so one of them stands for the rest.
        renames, removes = event in ("os.rename", "shutil.rmtree"), event == "os.remove" and "package" in str(args[0])
        writes = event == "open" and args[2] & os.O_CREAT and "package" in os.path.basename(str(args[0]))
        if (renames or removes or writes) and next(steps, None) is None:
            os._exit(9)

    sys.addaudithook(watch)
    try:
        action()
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("victim", ["install", "uninstall"])
def test_being_killed_at_any_step_leaves_a_profile_that_works_and_can_be_put_right(app, victim):
    folder = make_profile(app.home, patch=LONG_USED, neighbour=True)
    setup = Setup(app.home)

    def put_in():
        setup.install("web", WHEEL, b"{}")
        setup.make_default("web")

    before = contents(folder)
    put_in()
    whole = contents(folder / "node_modules/dsh-reins")
    uninstall(folder)
    for step in range(100):
        if victim == "uninstall":
            put_in()
        killed = killed_at(step, put_in if victim == "install" else lambda: uninstall(folder))
        if "dsh-reins" in read_package(folder).bundles:
            assert contents(folder / "node_modules/dsh-reins") == whole
        if step % 2:
            put_in()
        uninstall(folder)
        assert contents(folder) == before, step
        if not killed:
            break
    assert 5 < step < 99
