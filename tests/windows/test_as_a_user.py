"""What a user does first, with nothing that only POSIX has. scripts/wine.sh runs this on Windows Python."""

import json
import os
import sys

import psutil
import pytest

from benchmarks.running import workers
from dsh_reins.demo.stage import Stage, until
from dsh_reins.dsh import logs
from dsh_reins.dsh.scripted import ScriptedModel, call
from dsh_reins.sessions.locks import in_use
from tests.ports.support import Servers, by_port, in_cli, in_panel, session_in
from tests.setup.support import LONG_USED, contents, make_profile, mode_of, path_without_dsh, up
from tests.support.approvals import answering

SHELL = "pwsh" if sys.platform == "win32" else "bash"


def awkward_stage(root, model):
    made = Stage(root / "张 三", model)
    made.env["PATH"] = path_without_dsh()
    return made


@pytest.fixture
def stage(tmp_path, model):
    return awkward_stage(tmp_path, model)


@pytest.fixture
def server(tmp_path):
    servers = Servers(tmp_path / "项目 一")
    (servers.folder / "package.json").write_text("{}")
    yield servers.start("--token", "hunter2")
    servers.close()


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with ScriptedModel() as model, up(awkward_stage(tmp_path_factory.mktemp("up"), model)) as running:
        yield running


def test_install_doctor_and_uninstall_leave_a_notepad_profile_as_it_was(stage, reins):
    profile = make_profile(stage.home, patch="\ufeff" + LONG_USED.replace("\n", "\r\n"), neighbour=True)
    before = contents(profile)
    assert json.loads(reins("install", "--yes", "--json").stdout)["mode"] == "reins"
    rows = {row["id"]: row for row in json.loads(reins("doctor", "--json", status=None).stdout)["checks"]}
    assert {name: row for name, row in rows.items() if row["state"] == "fail" and name != "sandbox"} == {}
    assert [rows[name]["state"] for name in ("home", "runtime", "bundle", "worker", "ports")] == ["ok"] * 5
    assert str(stage.home.path) in reins("doctor", status=None, env={"LC_ALL": "zh_CN.UTF-8"}).stdout
    reins("uninstall")
    assert contents(profile) == before


def test_ports_lists_a_server_and_stops_it(stage, reins, server):
    listed = in_cli(reins, stage)[server.port]
    assert (listed["pids"], listed["toolchain"]) == ([server.pid], "python")
    assert listed["project"] == str(server.ticket.parent)
    assert "--token [redacted]" in listed["command"]
    reins("ports", "stop", server.port, status=1)
    assert server.process.poll() is None
    stopped = json.loads(reins("ports", "stop", server.port, "--yes", "--json").stdout)
    assert (stopped["process_ended"], stopped["port_free"]) == (True, True)


def test_a_workspace_write_runs_and_a_search_of_the_home_folder_is_refused(web):
    stage, session = web.stage, web.session()
    assert mode_of(web, session) == "reins"
    (stage.user_home / "diary.txt").write_text("needle in private")
    steps = (
        call("write", file_path="说明 1.md", content="第一行\r\n\x1a needle\n"),
        call("grep", pattern="needle", path=str(stage.user_home)),
        call("glob", pattern="**/*.txt", path=os.path.normcase(stage.user_home)),
        call(SHELL, command="rg needle ~", description="Search"),
        call("grep", pattern="needle"),
    )
    with answering(web, "rejected") as asked:
        _, *refusals, found = web.play(session, *steps)
    assert asked == []
    assert (stage.workspace / "说明 1.md").read_bytes() == "第一行\r\n\x1a needle\n".encode()
    assert all("whole disk or home folder" in refusal and "diary" not in refusal for refusal in refusals), refusals
    assert "说明 1.md" in found


def test_a_write_outside_the_workspace_is_asked_about(web):
    outside = web.stage.user_home / "project-old" / "a.txt"
    with answering(web, "rejected") as asked:
        web.play(web.session(), call("write", file_path=str(outside), content="x"))
    assert len(asked) == 1
    assert not outside.exists()


def test_a_session_that_dsh_has_loaded_is_seen_to_be_in_use(web):
    session = web.session()
    web.send(session, "Hello.")
    folder = logs.find(web.stage.home, session).parent
    assert (in_use(folder), in_use(folder.with_name("another"))) == (True, False)


def test_the_worker_lists_ports_and_keeps_dsh_from_being_stopped(web, reins, server):
    own = int(web.url.split(":")[2].partition("/")[0])
    listed = in_panel(web)
    assert listed[server.port]["pids"] == [server.pid]
    assert listed[own]["processes"][0]["protected"]
    assert by_port(json.loads(reins("ports", own, "--json", on=web.stage).stdout)["listeners"])[own]["program"] == "DSH"


def test_a_server_that_a_call_started_names_that_call(web, reins):
    servers = Servers(web.stage.workspace / "servers")
    server, session = servers.new(), session_in(web, "danger-full-access", agentPreset="ptc")
    (program, *args), done = server.argv, servers.folder / "done"
    code = f"""const {{ spawn }} = await import('node:child_process'), {{ existsSync }} = await import('node:fs')
        spawn({json.dumps(program)}, {json.dumps(args)}, {{ stdio: 'ignore' }})
        while (!existsSync({json.dumps(str(done))})) await new Promise((wake) => setTimeout(wake, 100))"""
    web.api.prompt(session, web.stage.model.on("Serve it.", call("run_code", code=code, description="Serve")))
    try:
        port = server.port
        until(lambda: in_panel(web)[port]["origin"]["level"] == "verified", 60)
        origin = in_cli(reins, web.stage)[port]["origin"]
        assert (origin["session"], origin["tool"], origin["request"]) == (session, "run_code", "Serve it.")
    finally:
        done.touch()
        servers.close()


def test_the_worker_has_no_key_and_comes_back_after_a_kill(web):
    first = until(lambda: workers(web))
    assert not any("DEEPSEEK_API_KEY" in worker.environ() for worker in first)
    first[-1].kill()
    until(lambda: set(workers(web)) - set(first))
    web.play(web.session(), call("write", file_path="after.txt", content="back"))
    assert (web.stage.workspace / "after.txt").read_text() == "back"


def test_the_worker_ends_with_dsh(web):
    """It comes last, since it ends the DSH that the others share."""
    running = until(lambda: workers(web))
    running[0].parent().kill()
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in running))
