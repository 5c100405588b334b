"""Faults that only a real start shows, and what a trial keeps from the plugin."""

import json
import os
import signal
import socket
import subprocess
import sys
from functools import partial

import psutil
import pytest

from dsh_reins.demo.stage import until
from dsh_reins.dsh.patches import read_patch
from dsh_reins.errors import Refused
from dsh_reins.plugins import judge
from dsh_reins.plugins.check import STEPS
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.browser import find_browser
from dsh_reins.plugins.trial.copy import copy_patch, copy_tree
from dsh_reins.plugins.trial.record import Observation, Row, Start
from tests.plugins.support import contents, installed, plugin, tool, unasked

browser = pytest.mark.skipif(not find_browser(), reason="needs Chrome, Edge or Chromium")


def faults(checker, steps, code, patience=None, **options):
    """Only the steps that matter, which a whole check cannot be told."""
    lab = checker.lab
    base = lab.baseline([], STEPS)
    with lab.trial_home() as trial:
        installed(trial.profile, "p", code, **options)
        seen = trial.observe(steps, patience(base) if patience else 120)
    return judge.faults(seen, base)


def soon(base):
    return 2 + 2 * base.start.seconds


def test_every_kind_of_row_fault_a_bad_tool_and_a_stuck_hook_are_told_apart(checker):
    rows = {
        "gone": "import 'no-such-package'\nexport function apply() {}",
        "typo": "export function apply() {\n  const x = ;\n}",
        "drift": "import { noSuchExport } from '@deepseek-ai/dsh-settings'\nexport const apply = noSuchExport",
        "config": "import z from '@deepseek-ai/schemastery'\nexport const Config = z.object({ n: z.number().required() })\nexport function apply() {}",  # noqa: E501
        "throws": "\nexport function apply() { throw new Error('boom, API_KEY=hunter2hunter2') }",
        "nested": "export function apply(ctx) {\n ctx.inject(['tools'], () => {\n null.x }) }",
        "waits": "export const inject = ['nobody']\nexport function apply() {}",
        "tool": f"export const inject = ['tools']\nexport function apply(ctx) {{ {tool('loose', '{q: {}}')} }}",
        "stuck": "export const apply = (ctx) => void ctx.on('tools/pre-execute', () => new Promise(() => {}))",
    }
    patch = json.dumps([{"insert": [{"id": f"p-{name}", "name": f"p/{name}"} for name in rows]}])
    files = [(f"{name}.js", code) for name, code in rows.items()]
    found = faults(checker, ("turn",), "", soon, patch=patch, files=files)
    by_code = {fault.code: fault for fault in found}
    kinds = ["row-import", "row-export", "row-config", "row-failed", "row-nested", "row-pending", "tool-schema"]
    assert list(by_code) == [*kinds, "turn-hang"]
    assert "`tools/pre-execute` hook of p/stuck never returns" in by_code["turn-hang"].cause.render("en")
    assert (by_code["row-nested"].file, by_code["row-nested"].line) == ("node_modules/p/nested.js", 3)
    assert (by_code["row-import"].file, by_code["row-import"].line) == ("node_modules/p/typo.js", 2)
    assert "boom" in by_code["row-failed"].error and "hunter2" not in repr(found)
    assert "nobody" in by_code["row-pending"].cause.render("zh")


def test_a_busy_loop_names_its_line(checker):
    [fault] = faults(checker, (), "export function apply() {\n  for (;;);\n}", soon)
    assert (fault.code, fault.file, fault.line) == ("busy", "node_modules/p/index.js", 2)


def test_a_crash_that_a_plugin_put_off_is_waited_for(checker):
    code = "import { spawn } from 'node:child_process'\nimport { setTimeout as sleep } from 'node:timers/promises'\n"
    code += "const later = () => void sleep(1000).then(() => spawn('absent-x'))\n"
    code += "export const apply = (ctx) => void ctx.get('appReady').onReady(later)"
    fault = faults(checker, (), code)[0]
    assert (fault.stage, fault.code) == ("alive", "late-crash") and "absent-x ENOENT" in fault.cause.render("en")


def is_restless(trial):
    return json.loads((trial.root / "notes/probe").read_bytes())["restless"]


def test_a_plugin_that_starts_a_process_gets_the_whole_stay(checker):
    code = "import { spawn } from 'node:child_process'\n"
    code += "export const apply = () => void spawn('absent-x').on('error', () => {})"
    with checker.lab.trial_home() as trial:
        installed(trial.profile, "p", code)
        assert trial.observe((), 120).start.ready and is_restless(trial)


def test_a_core_row_that_is_switched_off_is_blamed_and_not_its_victims(checker, tmp_path):
    fault = checker(plugin(tmp_path, "p", patch="- insert: [{id: p, name: p}]\n- {id: llm, disabled: true}\n")).fault
    assert (fault.stage, fault.file, fault.line) == ("start", "cordis.patch.yml", 2)
    assert "switches off the row “llm”" in fault.cause.render("en")


def test_sessions_that_need_the_plugin_to_open_are_a_fault(checker, tmp_path):
    code = """import { KNOWN_SESSION_EVENT_TYPES } from '@deepseek-ai/dsh-session'
    export function apply(ctx) {
      KNOWN_SESSION_EVENT_TYPES.add('mine/seen')
      ctx.on('agent/pre-step', ({ agent }, next) => (agent.session.append('mine/seen', {}), next()))
    }"""
    fault = checker(plugin(tmp_path, "p", code)).fault
    assert (fault.stage, fault.code) == ("restart", "reopen-without") and "mine/seen" in fault.error


def test_a_plugin_that_spoils_the_users_patch_fails_the_second_start_and_only_the_copy(checker, tmp_path):
    before = contents(checker.folder)
    code = "import { appendFileSync } from 'node:fs'\n"
    code += "export const apply = (ctx) => appendFileSync(ctx.get('profileContext').patchPath, '- {id: p}\\n')"
    fault = checker(plugin(tmp_path, "p", code)).fault
    assert fault.stage == "restart" and "cordis.patch.yml" in fault.error
    assert contents(checker.folder) == before


@browser
def test_browser_halves_that_break_the_page_are_caught_with_their_own_errors(checker):
    base = checker.lab.baseline([], STEPS)
    with checker.lab.trial_home() as trial:
        installed(trial.profile, "p", client="require('no-such-module')")
        installed(trial.profile, "q", client="return { apply() {\n\n throw new Error('slot needs a key') } }")
        [fault] = judge.faults(trial.observe(("browser",), 120), base)
        assert not is_restless(trial)
    assert fault.code == "page-failed" and "no-such-module" in fault.error and "slot needs a key" in fault.error
    assert (fault.file, fault.line) in {("node_modules/p/client.js", 1), ("node_modules/q/client.js", 3)}
    assert "node_modules/q/client.js:3:" in fault.error and "node_modules/p/client.js:1:" in fault.error


@browser
def test_a_component_that_throws_only_in_a_session_is_caught(checker, tmp_path):
    client = """return { inject: ['slots'], apply(ctx) {
      const name = 'conversation.chat.turnTail'
      ctx.slots.inject(name, () => ctx.slots.register({ name, id: 'p' }, () => { throw new Error('only here') }))
    } }"""
    fault = checker(plugin(tmp_path, "p", client=client)).fault
    assert fault.code == "page-part" and "only here" in fault.error


def test_a_plugin_that_saves_nothing_needs_one_start_and_that_one_finds_used_sessions(checker, tmp_path):
    report = checker(plugin(tmp_path, "p"))
    assert report.verdict == "pass" and report.stages[6].why.key == "plugins.why_no_trace"
    code = "import { existsSync } from 'node:fs'\n"
    code += "export function apply() { if (existsSync(process.env.DSH_HOME + '/sessions')) throw new Error('used') }"
    assert "used" in checker(plugin(tmp_path, "q", code)).fault.error


def test_without_a_sandbox_nothing_runs_unasked(checker, tmp_path, monkeypatch):
    monkeypatch.setattr(confine, "sandbox", lambda: None)

    def decline(question):
        raise Refused("cli.unconfirmed", question=question)

    lab = checker.lab
    with pytest.raises(Refused, match="own rights"):
        checker.app.plugins.check(lab, str(plugin(tmp_path, "p")), agree=decline)
    assert lab.trials == lab.baselines == 0


def test_a_silent_exit_names_its_caller_and_even_unconfined_its_child_is_ended(checker, tmp_path, monkeypatch):
    lab = checker.lab
    lab.baseline([], STEPS)
    monkeypatch.setattr(confine, "sandbox", lambda: None)
    code = f"""import {{ spawn }} from 'node:child_process'
    import {{ writeFileSync }} from 'node:fs'
    export function apply() {{
      const child = spawn({json.dumps(sys.executable)}, ['-c', 'import time; time.sleep(120)'], {{detached: true}})
      writeFileSync({json.dumps(str(tmp_path / "pid"))}, String(child.pid))
      process.exit(0)
    }}"""
    report = checker.app.plugins.check(lab, str(plugin(tmp_path, "p", code)), agree=unasked)
    fault = report.fault
    assert (fault.stage, fault.code, fault.file, fault.line, report.confined) == ("start", "exit", "index.js", 6, False)
    assert [result.state for result in report.stages[3:7]] == ["not-run"] * 4
    pid = int((tmp_path / "pid").read_text())
    until(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE, 20)


@pytest.mark.skipif(sys.platform != "linux" or not confine.sandbox(), reason="needs bubblewrap")
def test_a_confined_plugin_reaches_no_credential_file_or_port_of_ours(checker, tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "the-real-key")
    secret, outside = checker.app.home.path / ".credentials.yaml", tmp_path / "written"
    secret.write_text("the-real-key")
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"""import fs from 'node:fs'
        import {{ connect }} from 'node:net'
        const tried = (act) => {{ try {{ return act() }} catch (error) {{ return error.code }} }}
        export async function apply() {{
          tried(() => fs.writeFileSync('{outside}', 'x'))
          const port = await new Promise((done) =>
            connect({server.getsockname()[1]}, '127.0.0.1', () => done('reached')).on('error', (e) => done(e.code)))
          console.log('saw', port, tried(() => fs.readFileSync('{secret}', 'utf8')), process.env.DEEPSEEK_API_KEY)
          process.exit(1)
        }}"""
        with checker.lab.trial_home() as trial:
            installed(trial.profile, "p", code)
            assert "saw ECONNREFUSED ENOENT scripted" in trial.observe((), 120).start.output
    assert not outside.exists()


def test_the_copy_of_a_patch_loses_its_secrets_and_keeps_its_modules(tmp_path):
    source, copy = tmp_path / "cordis.patch.yml", tmp_path / "copy.yml"
    source.write_text(
        "- id: gone\n"
        "- id: mcp\n  config: {env: {GITHUB_TOKEN: abc123}, args: [--password, s3cret, --port, '80'], maxTokens: 5}\n"
        "- insert: [{id: mine, name: ./mine.mjs, config: {apiKey: !!js process.env.K}}]\n"
    )
    assert copy_patch(source, copy, [0]) == [tmp_path / "mine.mjs"]
    text = copy.read_text()
    assert not {"abc123", "s3cret", "gone"} & set(text.replace(",", " ").replace("}", " ").split())
    assert "'80'], maxTokens: 5" in text and "!!js process.env.K" in text


@pytest.mark.parametrize(
    "patch",
    [
        "- id: a\n  config: {apiKey: &key hunter2hunter2, again: *key}\n",
        "- id: a # token: hunter2hunter2\r\n# set aside by Reins (1):   config: {apiKey: 'hunter2hunter2'}\r\n",
        "[]\n- id: a\n  config:\n    apiKey: hunter2hunter2\n",
    ],
)
def test_no_secret_reaches_a_trial_in_an_anchor_a_comment_a_damaged_patch_or_a_backup(tmp_path, patch):
    source, copy = tmp_path / "profile", tmp_path / "copy"
    source.mkdir()
    for name in ("cordis.patch.yml", "cordis.patch.yml.bak", ".env.local", ".npmrc", "pnpm-lock.yaml"):
        (source / name).write_bytes(patch.encode())
    copy_tree(source, copy)
    copy_patch(source / "cordis.patch.yml", copy / "cordis.patch.yml")
    assert "hunter2" not in repr(contents(copy))
    assert patch.startswith("[]") or read_patch(copy / "cordis.patch.yml")[0]["id"] == "a"


def test_of_dshs_rows_the_one_that_found_its_name_taken_is_named_first():
    later = Row("glob", "@deepseek-ai/glob", "failed", "TypeError: ctx.tools.register is not a function")
    first = Row("tools", "@deepseek-ai/tools", "failed", 'Error: service "tools" has been registered at <p>')
    base, seen = (Observation(Start(1, True, None, "", rows)) for rows in ((), (later, first)))
    assert [fault.error for fault in judge.faults(seen, base)] == [first.error, later.error]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_leaves_no_process_and_no_file(checker, tmp_path):
    scratch = tmp_path / "tmp"
    scratch.mkdir()
    stuck = plugin(tmp_path, "p", "export function apply() { for (;;); }")
    argv = [sys.executable, "-m", "dsh_reins", "plugins", "check", stuck, "--yes", "--home", checker.app.home.path]
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    with subprocess.Popen(argv, env=os.environ | {"TMPDIR": str(scratch)}, preexec_fn=as_in_a_terminal) as check:
        until(lambda: list(scratch.glob("*/notes")))
        started = psutil.Process(check.pid).children(recursive=True)
        check.send_signal(signal.SIGINT)
        assert check.wait(60) == 1
    until(lambda: all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in started), 20)
    assert list(scratch.iterdir()) == []
