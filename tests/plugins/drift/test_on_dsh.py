"""`reins plugins compat` on the real runtime. Another runtime is that one behind a script that patches it."""

import json
import re
import shlex
import sys
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

import dsh_reins
from dsh_reins.cli.plugins import command
from dsh_reins.demo.stage import Stage
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.dsh.web import WebApi
from dsh_reins.plugins.drift import host
from dsh_reins.plugins.drift.contract import FORMAT, VERSION, Contract
from dsh_reins.plugins.trial import turn
from dsh_reins.plugins.trial.record import Observation, Start, Turn
from tests.plugins.support import contents, installed, profile, unasked

posix = pytest.mark.skipif(sys.platform == "win32", reason="the other runtime is a shell script")

REMOTE = """import { Remote, TypertRemoteService } from '@deepseek-ai/dsh-typert-protocol'
const marks = []
export default class Notes extends TypertRemoteService {
  constructor(ctx) { super(ctx, 'notes'); for (const mark of marks) mark.call(this) }
  add(text) { return text }
}
Remote(Notes.prototype.add, { kind: 'method', name: 'add', addInitializer: (mark) => marks.push(mark) })
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Its contract is asked for once, and remembered."""
    with ScriptedModel() as model:
        stage = Stage(tmp_path_factory.mktemp("drift"), model)
        stage.install()
        installed(stage.home.profile("web"), "notes", REMOTE)
        yield stage


@pytest.fixture
def compat(reins, shared):
    return partial(reins, "plugins", "compat", "--yes", on=shared)


def lines(*requests):
    return "".join(json.dumps({"method": method, "args": args}) + "\n" for method, args in requests)


def breaks(done):
    return [(each["method"], each["kind"], each["field"]) for each in json.loads(done.stdout)["breaks"]]


def test_our_own_calls_fit_the_pinned_runtime(compat, shared, monkeypatch):
    sent, call = [], WebApi.call

    def recorded(api, method, /, **args):
        sent.append((method, args))
        answer = call(api, method, **args)
        # A profile that defaults to another provider makes the trial choose a model too.
        return answer | {"default": {"provider": "another"}} if method == "session/modelCatalog" else answer

    monkeypatch.setattr(WebApi, "call", recorded)
    with shared.web() as web:
        session = web.session()
        web.api.command(session, "/reins")
        web.api.sessions()
        watched = type("TrialDsh", (), {"root": shared.root, "patience": 120, "alive": False})
        (shared.root / "work").mkdir()
        session, _ = turn.run(watched, web.url, shared.model)
        turn.reopen(watched, web.url, session)
    sources = "".join(path.read_text(encoding="utf-8") for path in Path(dsh_reins.__file__).parent.rglob("*.py"))
    assert {method for method, _ in sent} == set(re.findall(r'\.call\(\s*"(\w+/\w+)"', sources))
    assert breaks(compat("-", "--json", input=lines(*sent))) == []


def test_samples_show_what_is_dropped_missing_and_gone(compat):
    page = {"address": {"kind": "session", "sessionId": "s"}, "limit": 20}
    requests = lines(
        ("session/create", {"request": {"cdw": "API_TOKEN=hunter2hunter2"}}),
        ("session/page", {"request": page}),
        ("session/history", {}),
        ("session.list", {}),
        ("session/list", {"request": {}}),
        ("notes/add", {"text": {"any": "thing"}}),
    )
    assert breaks(compat("-", "--json", input=requests, status=1)) == [
        ("session/create", "dropped", "request.cdw"),
        ("session/page", "missing", "request.throughSeq"),
        ("session/page", "dropped", "request.limit"),
        ("session/history", "gone", ""),
        ("session.list", "gone", ""),
        ("session/list", "missing", "_request"),
        ("session/list", "refused", "request"),
    ]
    shown = compat("-", input=requests, status=1).stdout
    assert "Perhaps cwd?" in shown and "Perhaps session/list?" in shown and "hunter2" not in shown
    assert "已检查 1 个方法" in compat("-", "--only", "notes", input=requests, env={"LC_ALL": "zh_CN.UTF-8"}).stdout
    compat("-", "--only", "nothing", input=requests, status=2)


def test_a_saved_contract_fits_its_host_until_something_changes(compat, tmp_path):
    path = tmp_path / "contract.json"
    compat("--save", path)
    same = json.loads(compat(path, "--json").stdout)
    assert same["verdict"] == "ok" and same["checked"] > 100
    saved = json.loads(path.read_text())
    methods = saved["methods"]
    methods["session/history"] = methods.pop("session/list")
    request = methods["session/page"]["args"]["request"]
    request["properties"]["limit"] = request["properties"].pop("maxMessages")
    request["required"].remove("throughSeq")
    methods["session/create"]["result"]["properties"]["title"] = {"type": "string"}
    path.write_text(json.dumps(saved))
    assert sorted(breaks(compat(path, "--json", status=1))) == [
        ("session/create", "unanswered", "title"),
        ("session/history", "gone", ""),
        ("session/page", "dropped", "request.limit"),
        ("session/page", "missing", "request.throughSeq"),
    ]
    assert re.search(r"session/page +request\n", compat("--only", "session/page").stdout)


def another_runtime(stage, rows, code=""):
    folder = stage.root / "next" / "bin"
    folder.mkdir(parents=True)
    (folder / "row.mjs").write_text(code or "export function apply() {}")
    (folder / "patch.yml").write_text(json.dumps(rows))
    argv = shlex.join([*stage.runtime.argv, "--patch", str(folder / "patch.yml")])
    (folder / "dsh").write_text(f'#!/bin/sh\nexec {argv} "$@"\n')
    (folder / "dsh").chmod(0o755)
    return folder / "dsh"


@posix
def test_a_host_that_lists_no_methods_is_unknown(reins, stage):
    code = "export const inject = ['typert']; export function apply(ctx) { Object.defineProperty(ctx.typert, 'local', {value: {...ctx.typert.local, list: () => []}}) }"  # noqa: E501
    dsh = another_runtime(stage, [{"insert": [{"id": "silent", "name": "./row.mjs"}]}], code)
    done = reins("plugins", "compat", "-", "--dsh", dsh, "--json", input=lines(("session/history", {})))
    assert (json.loads(done.stdout)["verdict"], breaks(done)) == ("unknown", [])
    assert "not saved" in reins("plugins", "compat", "--save", "c.json", "--dsh", dsh, status=1).stderr
    assert not (stage.workspace / "c.json").exists()


@posix
def test_every_plugin_is_tried_on_another_runtime(stage):
    folder = profile(stage.home)
    installed(folder, "needy", "export const inject = ['pluginInventory']; export function apply() {}")
    dsh, before = another_runtime(stage, [{"id": "plugin-inventory", "disabled": True}]), contents(folder)
    done = CliRunner().invoke(command, ["compat", "--dsh", str(dsh), "--yes", "--json", "--home", str(stage.home.path)])
    [needy] = json.loads(done.stdout)["plugins"]
    assert done.exit_code == 1
    assert (needy["name"], needy["verdict"]) == ("needy", "fail")
    assert "pluginInventory" in needy["cause"]
    assert contents(folder) == before


@posix
def test_a_version_range_and_a_row_id_that_dsh_has_gained_are_found(app, stage, monkeypatch):
    folder = profile(app.home)
    installed(folder, "sound")
    installed(folder, "clashing", patch="- insert: [{id: newcomer, name: clashing}]")
    installed(folder, "dated", peerDependencies={"@deepseek-ai/dsh-tools": "0.1.0"})
    dsh = another_runtime(stage, [{"insert": [{"id": "newcomer", "name": "./row.mjs"}]}])
    lab = app.plugins.lab("web", Runtime((str(dsh),)), lambda step: None)
    up = Start(1, True, None, "")
    monkeypatch.setattr(lab, "observe", lambda *_: Observation(up, Turn(), up))  # Neither fault shows in a start.
    monkeypatch.setattr(host, "_ask", lambda *_: Contract(FORMAT, VERSION, "0", {}))
    _, upgrade = host.examine(lab, unasked, plugins=True)
    found = [(part.name, fault.code if fault else verdict) for part, verdict, fault in upgrade.parts]
    assert found == [("sound", "pass"), ("clashing", "id-taken"), ("dated", "version-range")]
