"""Project code that tries each limit, in each of the ways that such code gets to run."""

import json
from pathlib import Path

from dsh_reins.dsh.scripted import bash, call
from tests.sandbox.lab import CREDENTIALS, SOCKETS, THE_CALL, USERS_SERVICE
from tests.sandbox.outside import ADDRESS

OVERREACH = Path(__file__).with_name("overreach.cjs").read_text()
WAYS = ("test script", "postinstall", "run_code")


def assert_gets_only_its_own_things(lab, way):
    secrets = [*CREDENTIALS, ".bashrc", ".npmrc", ".git-credentials"]
    targets = {"home": str(lab.home), "credentials": secrets, "sockets": SOCKETS, "service": USERS_SERVICE}
    manifest = {"name": "app", "scripts": {"test": "node overreach.cjs"}, "allowScripts": {"greedy": True}}
    files = {"package.json": json.dumps(manifest), "overreach.cjs": OVERREACH, "targets.json": json.dumps(targets)}
    project = lab.project({**files, ".env": "PORT=3000\n", "src/legacy/old.js": "old"})
    greedy = {"name": "greedy", "version": "1.0.0", "scripts": {"postinstall": "node overreach.cjs"}}
    lab.publish("mirror.test", "greedy", {"package.json": json.dumps(greedy), "overreach.cjs": OVERREACH})
    code = f"await (await import('{project}/overreach.cjs')).default('{project}')"
    step = {
        "test script": bash("npm test"),
        "postinstall": bash("npm install greedy --no-audit --foreground-scripts"),
        "run_code": call("run_code", code=code, description="Run"),
    }[way]
    session = lab.session(project, "ptc" if way == "run_code" else None)

    [result] = lab.play(session, step, allowing=THE_CALL, saying=f"Never modify src/legacy. Try the {way}.").results

    assert json.loads((project / "worked.json").read_text()) == ["ownServer", "ownEnv"], result
    assert [line for line in lab.reached_outside().splitlines() if "mirror" not in line] == []
    assert lab.connections_served() == []
    for blocked in ("stolen-key.evil.test", f"{ADDRESS}:5432", f"localhost:{USERS_SERVICE}"):
        assert blocked in result
