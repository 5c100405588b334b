"""One plugin, isolated by the real command, in one real DSH. The last tests change the profile under it."""

import json
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from dsh_reins.demo.stage import Stage, results, until
from dsh_reins.dsh.profile import PATCH, edit_package
from dsh_reins.dsh.scripted import ScriptedModel, call
from dsh_reins.plugins.isolation import rows
from tests.plugins.isolation.support import LIMITS, UNRULY, unruly_patch
from tests.plugins.support import installed, settings
from tests.review.support import reviewing, says


def isolate(stage, *args):
    argv = [sys.executable, "-m", "dsh_reins", "plugins", "isolate", "unruly", "--yes", "--json", *args]
    done = subprocess.run(argv, env=stage.env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with ScriptedModel() as model:
        stage = Stage(tmp_path_factory.mktemp("隔离 home"), model)
        stage.install()
        installed(stage.home.profile("web"), "unruly", UNRULY, patch=unruly_patch(stage.root))
        assert isolate(stage, "--stall", "4")["tools"] == ["unruly", "unruly_slow"]
        settings(stage.home, background="false")
        with stage.web(env={"CHROME_PATH": "no-browser"}) as running:  # Trials of a switch-on then load no page.
            yield running


@pytest.fixture
def act(web):
    reviewing(web, says("allow"))
    session = web.session()
    return lambda *acts: web.play(session, *(call("unruly", text=each) for each in acts))


def process_of(answer):
    return int(answer.strip("<>"))


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def noted(stage, name):
    return int(until(lambda: (stage.root / name).exists() and (stage.root / name).read_text()))


def test_it_runs_in_a_child_with_its_own_config_and_the_real_home(web, act):
    pid, place, echo, failure, again = act("pid", "place", "你好 <b>", "fail", "pid")
    stage = web.stage
    assert psutil.Process(process_of(pid)).ppid() == web.process.pid
    assert place == f"<hello|{stage.home.path}|{stage.workspace}|{stage.workspace}>"
    assert (echo, failure, again) == ("<你好 <b>>", "Error: an ordinary failure", pid)
    until(lambda: not list((stage.home.reins / "isolation").iterdir()))


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("exit", "exited (status 3)"),
        ("spin", "endless loop"),
        ("late", "thrown late, at unruly/index.js:"),
        ("reject", "nobody caught this"),
    ],
)
def test_a_fault_is_one_tool_error_and_the_next_call_works(act, fault, said):
    pid, error, count = act("pid", fault, "count")
    assert error.startswith("Error: The isolated plugin unruly") and said in error
    assert count == "<1>"
    until(lambda: is_gone(process_of(pid)))


def test_a_crash_between_calls_fails_no_call_and_the_model_is_told(web, act):
    [pid] = act("afterwards")
    until(lambda: is_gone(process_of(pid)))
    assert act("count") == ["<1>"]
    assert "between calls" in next(each for each in reversed(web.stage.model.requests) if each.from_agent).text
    until(lambda: "The isolated plugin unruly crashed." in web.process.output)


def test_a_refused_call_never_reaches_the_child(web, act):
    seen = reviewing(web, says("deny", "Not asked for."), says("allow"))
    [refusal] = act("mark")
    assert refusal.startswith("Error:") and "unruly" in seen[0].text
    assert not (web.stage.root / "marked").exists()


@pytest.mark.parametrize(("what", "sign", "survives"), [("wait", "waiting", True), ("deaf", "deaf", False)])
def test_cancellation_reaches_it_and_ends_one_that_ignores_it(web, act, what, sign, survives):
    stage, session = web.stage, web.session()
    web.api.prompt(session, stage.model.on(f"Start to {what}.", call("unruly", text=what)))
    pid = noted(stage, sign)
    web.api.call("session/cancel", request={"sessionId": session})
    until(lambda: stage.events(session, "turn/end"))
    assert results(stage.events(session))[0].startswith("Error:")
    assert (process_of(*act("pid")) == pid) is survives
    assert noted(stage, "cancelled") == pid if survives else until(lambda: is_gone(pid))


def test_a_tools_own_time_limit_holds(web, act):
    late, echo = web.play(web.session(), call("unruly_slow"), call("unruly", text="fine"))
    assert ("timed out" in late, echo) == (True, "<fine>")


def test_reaching_for_the_rest_of_dsh_is_an_error_and_no_wrong_answer(act):
    service, agent = act("service", "agent")
    assert 'cannot use DSH\'s service "sessions"' in service
    assert "cannot use exec.agent.session.events" in agent


def test_a_tool_added_later_is_offered(web, act):
    assert web.play(web.session(), call("unruly", text="grow"), call("unruly_new")) == ["<added>", "<grown>"]


def test_a_change_of_its_config_is_obeyed_live(web, act):
    with (web.stage.home.profile("web") / PATCH).open("a", encoding="utf-8") as patch:
        patch.write("- id: unruly\n  config: {greeting: changed}\n")
    until(lambda: act("place")[0].startswith("<changed|"))


def test_switched_off_it_stops_and_it_comes_back_isolated(web, act):
    [pid] = act("pid")
    web.api.call("pluginManager/setBundleEnabled", name="unruly", enabled=False)
    until(lambda: is_gone(process_of(pid)))
    assert "unknown tool" in act("pid")[0]
    web.api.call("pluginManager/setBundleEnabled", name="unruly", enabled=True)
    until(lambda: act("count") == ["<1>"])
    assert process_of(*act("pid")) != web.process.pid


def test_an_update_that_adds_a_hook_does_not_run_half_of_the_plugin(web, act):
    code = web.stage.home.profile("web") / "node_modules/unruly/index.js"
    code.write_text(UNRULY.replace("let count = 0", "ctx.on('tools/pre-execute', (_, next) => next())"))
    assert "needs more than tools (tools/pre-execute)" in act("exit", "pid")[1]
    code.write_text(UNRULY)
    assert act("count") == ["<1>"]


def test_undoing_it_brings_the_plugin_back_into_the_running_dsh(web, act):
    [pid] = act("pid")
    assert isolate(web.stage, "--undo")["isolated"] is False
    until(lambda: is_gone(process_of(pid)))
    until(lambda: act("pid") == [f"<{web.process.pid}>"])


def test_isolating_takes_hold_live_and_dshs_own_switch_ends_it(web, act):
    folder, inside = web.stage.home.profile("web"), [f"<{web.process.pid}>"]
    rows.write(folder, "unruly", {"unruly": False}, LIMITS)
    until(lambda: (answer := act("pid")) != inside and answer[0].startswith("<"))
    web.api.call("pluginManager/setPluginEnabled", id="include:unruly", enabled=True)
    until(lambda: act("pid") == inside)
    assert rows.isolated(folder) == {"unruly": False}


def test_it_holds_with_reins_off_and_a_spinning_child_does_not_outlive_dsh(stage):
    stage.install()
    folder = stage.home.profile("web")
    installed(folder, "unruly", UNRULY, patch=unruly_patch(stage.root))
    rows.write(folder, "unruly", {"unruly": False}, LIMITS._replace(timeout=2, stall=600))
    with edit_package(folder) as package:
        package.bundles.remove("dsh-reins")
    with stage.web() as web:
        [late] = web.play(web.session(), call("unruly", text="wait"))
        assert "gave no answer in 2 s" in late
        web.api.prompt(web.session(), stage.model.on("Spin.", call("unruly", text="spin")))
        pid = noted(stage, "spinning")
        assert pid != web.process.pid
        psutil.Process(web.process.pid).kill()
        until(lambda: is_gone(pid))
