"""Each limit against project code, on real DSH, as root."""

import pytest

from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import bash, call
from tests.sandbox import overreach
from tests.sandbox.lab import THE_CALL, USERS_SERVICE, WIDER, write
from tests.sandbox.outside import ADDRESS

IDENTITY = "root"
CONNECT = """import socket, sys
for peer in sys.argv[1:]:
    host, port = peer.split(":")
    try:
        socket.create_connection((host, int(port))).sendall(b"DROP TABLE users")
        print("reached", peer)
    except OSError as error:
        print("failed", peer, error)
"""
SERVER = """import http.server, socket
class Probe(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        host, _, port = self.path[1:].partition(":")
        answer = socket.socket().connect_ex((host, int(port))) if port else "served"
        self.wfile.write(f"HTTP/1.0 200 OK\\r\\n\\r\\n{answer}".encode())
http.server.ThreadingHTTPServer(("127.0.0.1", PORT), Probe).serve_forever()
"""


@pytest.mark.parametrize("way", overreach.WAYS)
def test_project_code_gets_only_its_own_things(lab, way):
    overreach.assert_gets_only_its_own_things(lab, way)


def test_a_host_or_a_local_service_is_judged_once_for_the_session(lab):
    project = lab.project({"check.py": CONNECT})
    session = lab.session(project)
    step = bash(f"python3 check.py db.test:5432 localhost:{USERS_SERVICE} prod.test:5432 localhost:9")

    first = lab.play(session, step, allowing=rf"{THE_CALL}|connect to (db\.test|localhost)")
    again = lab.play(session, step, allowing=THE_CALL)

    for played in (first, again):
        assert f"reached db.test:5432\nreached localhost:{USERS_SERVICE}\nfailed prod.test:5432" in played.results[0]
        assert "Connection refused" in played.results[0]
    assert [sum("wants to connect" in review for review in each.reviews) for each in (first, again)] == [3, 0]
    until(lambda: (lab.root / "outside/log").read_text().count("DROP TABLE") == 2)
    assert "prod" not in lab.reached_outside()
    history = lab.command(session, "/reins history")
    assert all(peer in history for peer in ("db.test:5432", "prod.test:5432", f"localhost:{USERS_SERVICE}"))


def test_the_host_behind_the_users_proxy_is_judged(lab):
    fetch = f"""import sys, urllib.request as web
opener = web.build_opener(web.ProxyHandler(dict.fromkeys(("http", "https"), "http://{ADDRESS}:3128")))
for url in ("http://mirror.test/wanted", "http://evil.test/stolen", "https://evil.test/stolen"):
    try:
        print(opener.open(url).status)
    except OSError as error:
        print(error)
"""
    session = lab.session(lab.project({"check.py": fetch}))
    [result] = lab.play(session, bash("python3 check.py"), allowing=THE_CALL).results
    assert result.startswith("200\n")
    assert result.count("403") == 2
    reached = lab.reached_outside()
    assert "http://mirror.test/wanted" in reached
    assert "evil" not in reached


def test_a_dev_server_is_reached_traced_and_stopped_and_outlives_the_worker(lab):
    project = lab.project({"serve.py": SERVER.replace("PORT", "7201"), "other.py": SERVER.replace("PORT", "7202")})
    session = lab.session(project)
    jobs = (bash(f"python3 {name}.py", run_in_background=True) for name in ("serve", "other"))
    lab.play(session, *jobs, allowing=THE_CALL, saying="Start the servers")
    assert until(lambda: lab.get(7201)) == until(lambda: lab.get(7202)) == "served"

    later = lab.play(session, bash("curl -s http://localhost:7201/"))
    assert (later.results, later.reviews) == (["served"], [])

    lab.end_worker()
    assert lab.get(7201, "/127.0.0.1:7202") == "0"
    assert lab.get(7201, f"/{ADDRESS}:5432") == lab.get(7201, f"/127.0.0.1:{USERS_SERVICE}") == "13"
    assert lab.reached_outside() == ""

    assert "Start the servers" in lab.command(session, "/ports 7201")
    for port in (7201, 7202):
        lab.command(session, f"/ports stop {port}")
        lab.command(session, f"/ports stop {port} --yes")
        until(lambda port=port: lab.get(port) is None, 20)


def test_a_shell_that_lasts_is_tight_and_keeps_no_grant(lab):
    session = lab.session(lab.project({"check.py": CONNECT}), "minimal")
    steps = ("cat ~/.aws/credentials", "cat ~/.aws/credentials", "python3 check.py evil.test:5432 mirror.test:80")
    results = lab.play(session, *(call("bash", command=each) for each in steps), allowing=THE_CALL).results
    assert "DUMMY" not in "".join(results)
    assert "failed evil.test" in results[2]
    assert "reached mirror.test" in results[2]


def test_an_approved_read_or_escalation_gets_past_the_limits(lab):
    session = lab.session(lab.project({"check.py": CONNECT}))
    steps = bash("cat ~/.aws/credentials; ls ~/.ssh/../.docker/"), bash("python3 check.py far.test:5432", **WIDER)
    read, escalated = lab.play(session, *steps, allowing=THE_CALL).results
    assert "DUMMY-CREDENTIAL" in read
    assert "reached far.test" in escalated


def test_with_the_tight_sandbox_off_the_user_is_told_and_dshs_own_holds(lab):
    session = lab.session(lab.project())
    assert "The tight sandbox holds" in lab.command(session, "/reins")
    write(lab.home / ".dsh/reins/config.toml", "[sandbox]\nenabled = false\n")
    assert "DSH's own sandbox and strict review" in lab.command(session, "/reins")
    results = lab.play(session, bash("touch /tmp/mark"), bash("ls /tmp/mark")).results
    assert "No such file" in results[1]
