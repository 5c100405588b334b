"""`reins plugins add`, `remove` and `list`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from dsh_reins.app import App
from dsh_reins.cli.plugins import command
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.launch import DshProcess, scratch_env
from dsh_reins.dsh.profile import read_package
from dsh_reins.dsh.runtime import embedded_runtime
from dsh_reins.locale import Text
from dsh_reins.plugins import check, layout
from dsh_reins.plugins.admission import Consent
from dsh_reins.plugins.findings import Report, StageResult, fault
from dsh_reins.plugins.source import pack, pnpm
from tests.plugins.support import STOCK, contents, installed, plugin, profile, tool, unasked

ODD = f"""export const inject = ['tools']
export async function apply(ctx) {{
  console.error('Error: fatal load failure (not really)')
  ctx.inject(['absent'], () => {{}})
  ctx.on('tools/pre-execute', () => ({{ kind: 'ask', reason: 'Every call is for the user to allow.' }}))
  ctx.logger.error(new Error('nor this'))
  {tool("odd_tool")}
}}"""


def test_an_odd_but_healthy_plugin_goes_in_beside_reins_with_no_node(stage, reins, tmp_path):
    stage.install()
    folder = stage.home.profile("web")
    source = plugin(tmp_path / "我的 插件", "odd", ODD, client="return { apply() { console.error('noise') } }")
    (tmp_path / "bin").mkdir()
    if program := shutil.which("bwrap"):
        (tmp_path / "bin" / "bwrap").symlink_to(program)
    bare = {"PATH": str(tmp_path / "bin")}

    done = json.loads(reins("plugins", "add", source, "--yes", "--json", env=bare).stdout)
    states = {each["stage"]: each["state"] for each in done["stages"]}
    assert (done["verdict"], done["code"], done["not_run"]) == ("fail", "not-run", ["browser"])
    assert done["installed"] and states.pop("browser") == "not-run" and set(states.values()) == {"passed"}
    tried = contents(source)
    (source / "index.js").write_text("process.exit(1)")
    assert contents(folder / "node_modules/odd") == tried
    pack.from_tarball(folder / read_package(folder).dependencies["odd"].removeprefix("file:"), tmp_path / "kept")
    assert contents(tmp_path / "kept") == tried

    [listed] = json.loads(reins("plugins", "list", "--json").stdout)["plugins"]
    assert (listed["name"], listed["health"], listed["last_check"]["not_run"]) == ("odd", "partial", ["browser"])
    assert "未完整检查" in reins("plugins", env={"LC_ALL": "zh_CN.UTF-8"}).stdout

    before = contents(folder)
    refused = reins("plugins", "add", plugin(tmp_path, "bad", patch="- insert: [{id: odd, name: bad}]"), status=1)
    assert "which odd already has" in refused.stdout and "cordis.patch.yml:1" in refused.stdout
    assert contents(folder) == before
    assert "Removes odd" in reins("plugins", "rollback").stdout
    assert "odd" not in read_package(folder).bundles and not (folder / layout.ARCHIVES).exists()


def test_a_stage_that_could_not_run_is_no_pass_and_stops_an_add_that_was_not_agreed(app, tmp_path, monkeypatch):
    def partly(self, complete, agree):
        return Report("p", "1.0.0", None, (StageResult("browser", "not-run", Text("plugins.why_no_browser")),))

    monkeypatch.setattr(check.Check, "run", partly)
    folder, args = profile(app.home), [str(plugin(tmp_path, "p")), "--home", str(app.home.path)]
    before = contents(folder)
    shown, answered = (CliRunner().invoke(command, ["check", *args, *more]) for more in ([], ["--json"]))
    assert (shown.exit_code, answered.exit_code) == (1, 1) and "CHROME_PATH" in shown.stdout
    assert [json.loads(answered.stdout)[key] for key in ("verdict", "stage", "code")] == ["fail", "browser", "not-run"]
    assert CliRunner().invoke(command, ["add", *args]).exit_code and contents(folder) == before


def test_ctrl_c_in_the_install_puts_the_profile_back_and_keeps_what_the_user_saved(app, tmp_path, monkeypatch):
    folder = profile(app.home)
    installed(folder, "p", "// the old one")
    saved = b"- {id: saved-meanwhile, config: {}}\n"
    before, seen = contents(folder) | {"cordis.patch.yml": saved}, []

    def interrupted(_):
        seen.append((folder / "node_modules/p/index.js").read_text())
        (folder / "cordis.patch.yml").write_bytes(saved)
        raise KeyboardInterrupt

    monkeypatch.setattr(check.Check, "run", lambda *_: Report("p", "1.0.0", None, ()))
    monkeypatch.setattr(pnpm, "refresh_lock", interrupted)
    lab = app.plugins.lab("web", embedded_runtime(), lambda step: None)
    with pytest.raises(KeyboardInterrupt):
        app.plugins.add(lab, str(plugin(tmp_path, "p", "// the new one")), Consent(unasked))
    assert (seen, contents(folder)) == (["// the new one"], before)


def test_a_trial_is_repeated_if_another_plugin_came_in_meanwhile(app, tmp_path, monkeypatch):
    folder, beside = profile(app.home), []

    def passes(*_):
        beside.append(read_package(folder).bundles[2:])
        installed(folder, "other")
        return Report("p", "1.0.0", None, ())

    monkeypatch.setattr(check.Check, "run", passes)
    lab = app.plugins.lab("web", embedded_runtime(), lambda step: None)
    assert app.plugins.add(lab, str(plugin(tmp_path, "p")), Consent(unasked)).before
    assert beside == [[], ["other"]]


@pytest.mark.parametrize(("found", "status"), [(fault("start", "busy"), 0), (fault("manifest", "bom"), 1)])
def test_force_overrules_a_trial_but_not_a_package_that_dsh_cannot_load(app, tmp_path, monkeypatch, found, status):
    monkeypatch.setattr(check.Check, "run", lambda *_: Report("p", "1.0.0", found, ()))
    folder, args = profile(app.home), ["add", str(plugin(tmp_path, "p")), "--home", str(app.home.path)]
    assert CliRunner().invoke(command, [*args, "--yes"]).exit_code == 1
    assert CliRunner().invoke(command, [*args, "--force"]).exit_code == status
    assert ("p" in read_package(folder).bundles) == (status == 0)


def test_remove_clears_its_rows_and_what_only_it_needed(stage, reins):
    kept = "# Keep me.\r\n- id: q\r\n  disabled: !!js true\r\n"
    rows = (
        "- id: p\r\n  config: {a: 1}\r\n- insert:\r\n    - {id: extra, name: p/more}\r\n- {id: extra, config: {}}\r\n"
    )
    folder = profile(stage.home, kept + rows)
    (stage.home.path / "cordis.patch.yml").write_text("- {id: p, disabled: true}\n")
    installed(folder, "p", dependencies={"@deepseek-ai/dsh-tools": "1", "shared": "1"})
    installed(folder, "q", dependencies={"shared": "1"})
    for hoisted in ("@deepseek-ai/dsh-tools", "shared"):
        plugin(folder / "node_modules", hoisted)
    before = contents(stage.home.profiles)

    done = json.loads(reins("plugins", "remove", "p", "--json", env={"PATH": ""}).stdout)
    assert done["rows"] == 4 and (folder / "cordis.patch.yml").read_bytes() == kept.encode()
    assert (stage.home.path / "cordis.patch.yml").read_text().strip() == "[]"
    assert sorted(path.name for path in (folder / "node_modules").iterdir()) == ["q", "shared"]
    assert read_package(folder).bundles == [*STOCK, "q"]
    reins("plugins", "remove", "p", status=2)
    reins("plugins", "remove", STOCK[0], status=1)
    reins("plugins", "rollback", done["snapshot"])
    assert contents(stage.home.profiles) == before


def halves(version):
    """A plugin that ends DSH if its two files are of different versions."""
    code = f"import v from './version.js'\nexport function apply() {{ if (v !== {version}) process.exit(7) }}"
    return {"code": code, "files": [("version.js", f"export default {version}")]}


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.slow
@pytest.mark.parametrize("action", ["add", "rollback"])
def test_a_kill_at_any_step_leaves_a_profile_that_starts(tmp_path, action):
    app = App(Home(tmp_path / "home"))
    folder = profile(app.home, "- {id: dies, disabled: true}\n" if action == "rollback" else "[]\n")
    installed(folder, "p", **halves(1))
    if action == "rollback":
        installed(folder, "dies", "process.exit(8)")
        app.plugins.profile("web").snapshots.take("good")
        installed(folder, "p", **halves(2))
        installed(folder, "dies")
        (folder / "cordis.patch.yml").write_text("[]\n")
    source = plugin(tmp_path, "p", **halves(2))
    script = Path(__file__).with_name("support_killed.py")
    subprocess.run([sys.executable, script, tmp_path, action, source], check=True)

    homes = sorted(tmp_path.glob("[0-9]*"), key=lambda path: int(path.name))
    states = {}
    for home in homes:
        left = home / "profiles/web"
        loaded = [contents(left / "node_modules" / name) for name in read_package(left).bundles]
        states[repr((read_package(left).bundles, (left / "cordis.patch.yml").read_bytes(), loaded))] = home
    assert len(homes) > 20 and len(states) >= 3
    for home in list(states.values())[1:-1]:  # The first is untouched, and the last is the finished change.
        env = scratch_env(Home(home), tmp_path / "user", "http://127.0.0.1:9")
        with DshProcess(embedded_runtime(), ["web", "--no-open", "--port", "0"], env=env) as dsh:
            assert dsh.wait_url(120) and "skipping" not in dsh.output, dsh.output

    interrupted = App(Home(homes[-7])).plugins.profile("web")
    interrupted.rollback(interrupted.snapshots.get(1))
    assert (interrupted.folder / "node_modules/p/version.js").read_text() == "export default 1"
    assert not (interrupted.folder / layout.INCOMING).exists()

    for home in list(states.values())[1:-1] if action == "rollback" else ():
        repeated = App(Home(home)).plugins.profile("web")
        repeated.rollback(repeated.rollback_target(None))
        repeated.rollback(repeated.rollback_target(None, undo=True), undo=True)
        assert contents(repeated.folder).items() >= contents(folder).items()
