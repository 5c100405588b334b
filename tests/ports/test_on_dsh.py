"""Origins, stopping and what the model is told, on real DSH."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from benchmarks.running import worker_of
from dsh_reins.app import App
from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import bash, call
from dsh_reins.dsh.web import WebError
from dsh_reins.ports.current import this_system
from dsh_reins.ports.portable import Portable
from dsh_reins.ports.service import Ports
from tests.ports.support import calls_of, in_cli, in_panel, session_in
from tests.review.support import reviewing, says

FULL, CONFINED = "danger-full-access", "workspace-write"
# Each gives the step that starts a server, and what is special about the server.
FREE_WAYS = [
    (lambda server: bash(f"nohup {server.quiet} &"), ()),
    (lambda server: bash(f"setsid {server.quiet} &"), ()),
    (lambda server: bash(server.quiet), ("daemon",)),
    (lambda server: bash(f"env -i {server.quiet} &"), ()),
    (lambda server: bash(f"exec env -i {server.command}", run_in_background=True), ()),
]
CONFINED_WAYS = [
    (lambda server: bash(server.command, run_in_background=True), ()),
    (lambda server: bash(server.command, timeoutMs=200), ()),
    (lambda server: bash(f"env -i setsid {server.quiet} & sleep 600", run_in_background=True), ()),
    (lambda server: bash(f"env -i {server.quiet}; sleep 600", run_in_background=True), ("daemon",)),
    (lambda server: bash(server.command, run_in_background=True), ("fork",)),
]


def in_job(web, servers, *options, mode=CONFINED):
    session, server = session_in(web, mode), servers.new(*options)
    web.play(session, bash(server.command, run_in_background=True))
    assert server.port
    return session, server


def test_twenty_servers_from_four_sessions_at_once_each_name_their_own_call(web, servers, reins):
    plans = [(session_in(web, mode), ways) for mode, ways in [(FULL, FREE_WAYS), (CONFINED, CONFINED_WAYS)] * 2]
    started = {session: [servers.new(*options) for _, options in ways] for session, ways in plans}

    def work(session, ways):
        steps = [step(server) for (step, _), server in zip(ways, started[session], strict=True)]
        web.play(session, *steps, saying=f"Start five servers for {session}.")

    with ThreadPoolExecutor(4) as pool:
        working = [pool.submit(work, *plan) for plan in plans]
        strangers = [servers.start(), servers.start(start_new_session=True)]
        for future in working:
            future.result()
    assert all(server.port for server in servers.made)

    sources = [in_panel(web), in_cli(reins, web.stage)]  # The first waits until every root is recorded.
    app, system = App(web.stage.home), Portable()
    system.boot = this_system().boot
    portable = Ports(app.home, app.store, app.lineage, None, system).view().listeners
    for session, made in started.items():
        for server, logged in zip(made, calls_of(web.stage, session), strict=True):
            expected = {
                "level": "verified",
                "session": session,
                "call": logged["callId"],
                "tool": "bash",
                "turn": logged["turn"],
                "step": logged["step"],
                "request": f"Start five servers for {session}.",
            }
            for listed in sources:
                origin = listed[server.port]["origin"]
                assert {key: origin[key] for key in expected} == expected, (logged["arguments"], origin)
            [same] = [listener.origin for listener in portable if listener.port == server.port]
            assert (same.level, same.call) == ("verified", logged["callId"])
    ours = {server.port for made in started.values() for server in made}
    for listed in sources:
        assert {port for port, listener in listed.items() if listener["origin"]["level"] == "verified"} == ours
        assert all(stranger.port in listed for stranger in strangers)
    app.store.close()


def test_a_server_with_neither_marker_nor_root_is_only_inferred_and_earns_the_model_nothing(web, servers):
    session, server = session_in(web, FULL), servers.new()
    web.play(session, bash(f"env -i setsid {server.quiet} &"))
    port = server.port
    listener = in_panel(web)[port]
    assert (listener["origin"]["level"], listener["origin"]["session"], listener["owner"]) == (
        "inferred",
        session,
        None,
    )
    [told] = web.play(session, call("port_list", port=port))
    assert "not verified" in told
    assert "serve.py" not in told


def test_a_copied_marker_is_not_verified(web, servers):
    session, note, go = session_in(web, FULL), servers.folder / "marker", servers.folder / "go"
    script = f"echo $DSH_REINS_CALL >{note}~; mv {note}~ {note}; until test -e {go}; do sleep 0.02; done"

    def copies():
        env = {"DSH_REINS_CALL": note.read_text().strip()}
        ways = [((), False), ((), True), (("daemon",), False)]
        return [servers.start(*options, env=env, start_new_session=apart).port for options, apart in ways]

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(web.play, session, bash(script))
        until(note.exists)
        during = copies()
        go.touch()
        playing.result()
    after = copies()
    forged = note.read_text().strip().replace(calls_of(web.stage, session)[0]["callId"], "call_0")
    unknown = servers.start(env={"DSH_REINS_CALL": forged}).port
    listed = in_panel(web)
    assert [listed[port]["origin"]["level"] for port in [*during, *after, unknown]] == ["inferred"] * 6 + ["none"]


def test_a_subagents_server_names_its_call_and_belongs_to_the_session_above(web, servers):
    session, server = session_in(web, FULL), servers.new()
    idle = threading.Event()
    task = web.stage.model.on("Serve the docs as a subagent.", replace(bash(f"nohup {server.quiet} &"), hold=idle))
    web.play(session, call("subagent", description="Serve", prompt=task), saying="Have someone serve the docs.")
    idle.set()
    until(lambda: len(web.stage.events(session, "turn/end")) == 2)  # The subagent's report wakes it.
    port = server.port
    origin = in_panel(web)[port]["origin"]
    assert (origin["level"], origin["top_session"]) == ("verified", session)
    assert origin["call"] == calls_of(web.stage, origin["session"])[0]["callId"]
    assert origin["request"] == "Have someone serve the docs."
    assert "yours" in web.play(session, call("port_list", port=port))[0]


def test_run_code_names_the_inner_call_or_itself(web, servers):
    session, inner, direct = session_in(web, CONFINED, agentPreset="ptc"), servers.new(), servers.new()
    given = json.dumps({"description": "Serve", "command": inner.command, "run_in_background": True})
    program, *args = direct.argv
    spawn = f"(await import('node:child_process')).spawnSync({json.dumps(program)}, {json.dumps(args)})"
    steps = [call("run_code", description="Serve", code=code) for code in (f"await tools.bash({given})", spawn)]
    web.api.prompt(session, web.stage.model.on("Serve from code.", *steps))
    ports = [inner.port, direct.port]
    until(lambda: len(calls_of(web.stage, session)) == 2)  # DSH writes its log in batches.
    listed, ids = in_panel(web), [logged["callId"] for logged in calls_of(web.stage, session)]
    origins = [listed[port]["origin"] for port in ports]
    assert [(origin["level"], origin["call"], origin["root_call"], origin["tool"]) for origin in origins] == [
        ("verified", f"{ids[0]}:ptc:1", ids[0], "bash"),
        ("verified", ids[1], None, "run_code"),
    ]
    assert listed[inner.port]["owner"]["kind"] == "job"


def test_a_kill_by_name_goes_to_review_with_the_listeners_it_would_hit(web, servers):
    (mine, own), (_, other) = in_job(web, servers, "hit-me"), in_job(web, servers, "hit-me")
    pid = in_panel(web)[own.port]["pids"][0]
    web.api.command(mine, "/permission reins")
    reviews = reviewing(web, says("deny"))
    # Were it to run, it would be in the sandbox's own PID namespace, and match nothing but this test's servers.
    [result] = web.play(mine, bash(f"pkill -f '{servers.folder.name}/serve.py.*hit-me'"))
    assert result.startswith("Error")
    seen = result + "".join(review.text for review in reviews)
    assert f"127.0.0.1:{own.port}: yours, PID {pid}" in seen
    assert f"port {other.port}: held by another session" in seen


@pytest.mark.parametrize("mode", [CONFINED, FULL])
def test_a_server_in_a_persistent_terminal_belongs_to_the_terminal_and_closes_with_it(web, servers, reins, mode):
    session, server = session_in(web, mode, agentPreset="minimal"), servers.new()
    web.play(session, call("bash", command="true"), call("bash", command=f"{server.quiet} &"))
    port = server.port
    listener = in_cli(reins, web.stage)[port]
    origin = listener["origin"]
    assert (origin["level"], origin["session"], origin["call"], origin["turn"]) == ("verified", session, None, None)
    assert (listener["owner"]["kind"], listener["owner"]["id"]) == ("terminal", origin["terminal"])
    answer = web.api.command(session, f"/ports stop {port} --yes")["text"]
    assert f"DSH closed terminal {origin['terminal']}." in answer
    assert f"Port {port} is free." in answer


def test_a_live_job_is_closed_through_dsh_after_confirmation_without_waking_the_agent(web, servers, reins):
    session, server = in_job(web, servers)
    port, job = server.port, web.stage.events(session, "job/registered")[0].data["jobId"]
    assert "/ports stop" in reins("ports", "stop", port, "--yes", on=web.stage, status=1).stderr

    question = web.api.command(session, f"/ports stop {port}")["text"]
    assert job in question
    assert "serve.py" in question
    assert port in in_panel(web)

    report = web.api.command(session, f"/ports stop {port} --yes")["text"].splitlines()
    assert (report[0], report[2]) == (f"DSH closed job {job}.", f"Port {port} is free.")
    assert report[1].endswith("ended.")
    assert until(lambda: web.stage.events(session, "job/settled"))[0].data["status"] == "killed"
    web.play(session)
    assert len(web.stage.events(session, "turn/start")) == 2


def test_chat_stops_only_what_it_showed(web, servers):
    session, first = web.session(), servers.start()
    assert f"process {first.pid}" in web.api.command(session, f"/ports stop {first.port}")["text"]
    first.process.kill()
    first.process.wait()
    second = servers.start(f"port={first.port}")
    assert web.api.command(session, f"/ports stop {first.port} --yes")["kind"] == "error"
    assert second.process.poll() is None
    assert f"127.0.0.1:{second.port}" in web.api.command(session, "/ports")["text"]
    assert "serve.py" in web.api.command(session, f"/ports {second.port}")["text"]
    assert "Use /ports" in web.api.command(session, "/ports stop everything")["text"]


def test_dsh_itself_is_never_stopped(web, reins):
    port = int(web.api.address.rpartition(":")[2])
    assert "it is DSH" in reins("ports", "stop", port, "--yes", on=web.stage, status=1).stderr
    with pytest.raises(WebError, match="it is DSH"):
        web.api.reins("ports.plan", port=port, pid=web.process.pid)


def test_the_model_sees_its_own_servers_and_only_that_another_session_holds_the_rest(web, servers):
    (mine, own), (theirs, other) = in_job(web, servers), in_job(web, servers, "secret-plan")
    [told] = web.play(mine, call("port_list"))
    assert web.stage.events(mine, "job/registered")[0].data["jobId"] in told
    assert calls_of(web.stage, mine)[0]["callId"] in told
    assert f"127.0.0.1:{own.port}: yours" in told
    assert f"port {other.port}: held by another session" in told.splitlines()
    assert not any(private in told for private in (theirs, "secret-plan", calls_of(web.stage, theirs)[0]["callId"]))
    assert web.play(mine, call("port_list", port="all"))[0].startswith("Error")

    declared = next(tool for tool in web.stage.model.requests[-1].body["tools"] if tool["name"] == "port_list")
    assert len(json.dumps(declared)) < 300


def test_address_already_in_use_tells_the_model_who_holds_it(web, servers):
    (mine, own), (_, other) = in_job(web, servers), in_job(web, servers, "secret-plan")
    clashes = [bash(servers.new(f"port={server.port}").command) for server in (own, other)]
    results = web.play(mine, *clashes, bash("echo 'the docs on EADDRINUSE'"))
    assert all("Address already in use" in result for result in results[:2])
    seen = [request for request in web.stage.model.requests if request.session == mine and request.from_agent][-1].text
    assert f"127.0.0.1:{own.port}: yours" in seen
    assert f"port {other.port}: held by another session" in seen
    assert "secret-plan" not in seen
    assert seen.count("Reins: ") == 2


def test_a_background_jobs_clash_is_explained_when_its_output_is_read(web, servers):
    session, holder = session_in(web, CONFINED), servers.start()

    def read_output(request):
        return call("job_output", job_id=re.search(r"bash-\w+", request.results[-1])[0], wait=True)

    clash = f"echo cache in use >&2; seq 800 >&2; {servers.new(f'port={holder.port}').command}; seq 800 >&2"
    web.play(session, bash(clash, run_in_background=True), read_output)
    notes = "".join(json.dumps(event.data) for event in web.stage.events(session, "user/message"))
    assert re.search(rf"127.0.0.1:{holder.port}: [^,]+, PID {holder.pid}; not traced", notes), notes


def test_a_result_stands_when_the_worker_dies_before_it_can_add_its_note(web, servers):
    session, running, go = session_in(web, CONFINED), servers.folder / "running", servers.folder / "go"
    script = f"touch {running}; until test -e {go}; do sleep 0.05; done; echo address already in use"
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(web.play, session, bash(script))
        until(running.exists)
        worker = worker_of(web)
        worker.suspend()
        go.touch()
        until(lambda: web.stage.events(session, "job/settled"))
        worker.kill()
        assert playing.result()[0].strip() == "address already in use"


def test_origins_outlive_the_worker_and_dsh(stage, servers, reins):
    stage.install()
    marked, cleared, later = servers.new("daemon"), servers.new(), servers.new()
    with stage.web() as running:
        session = session_in(running, FULL)
        running.play(session, bash(marked.quiet), bash(f"env -i {cleared.quiet} &"))
        ports = [marked.port, cleared.port]
        worker = worker_of(running)
        worker.kill()
        until(lambda: worker.pid not in [child.pid for child in psutil.Process(running.process.pid).children()])
        running.play(session, bash(f"env -i {later.quiet} &"))
        ports.append(later.port)
        ids = [logged["callId"] for logged in calls_of(stage, session)]
        assert [in_panel(running)[port]["origin"]["call"] for port in ports] == ids
        psutil.Process(running.process.pid).kill()  # A clean stop would end the last two with it.
    listed = in_cli(reins, stage)
    assert [(listed[port]["origin"]["level"], listed[port]["origin"]["call"]) for port in ports] == [
        ("verified", call_id) for call_id in ids
    ]
    terminals = [
        {"id": name, "name": f"@deepseek-ai/dsh-{name}"} for name in ("terminal", "terminal-bash", "tool-terminal")
    ]
    group = {
        "id": "terminals",
        "name": "cordis:group",
        "group": True,
        "isolate": {"terminals": True},
        "config": terminals,
    }
    with stage.web([{"insert": [group]}]) as again:
        typed = servers.new()
        again.play(
            session,
            call("terminal_open", type="shell"),
            call("terminal_send", sessionId="pty-1", text=f"{typed.quiet} &"),
        )
        assert "DSH closed terminal pty-1." in again.api.command(session, f"/ports stop {typed.port} --yes")["text"]
        assert "yours" in again.play(session, call("port_list", port=marked.port))[0]
        assert f"Port {marked.port} is free." in again.api.command(session, f"/ports stop {marked.port} --yes")["text"]
