"""A Vite project and a Python project, from install to commit, with real packages and no escalation."""

import json
import os
import shutil
import socket
import sys
import urllib.request
from contextlib import suppress

import pytest

from benchmarks.sandbox import install_settings
from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import bash, call
from tests.review.support import reviewing, says
from tests.sandbox.lab import git, write

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("npm"), reason="needs Linux and npm")

VITE = {
    "package.json": json.dumps(
        {"type": "module", "scripts": {"dev": "vite", "test": "node --test"}, "devDependencies": {"vite": "6.3.5"}}
    ),
    "index.html": "<h1>served</h1>",
    "build.test.js": "import { build } from 'vite'\nimport test from 'node:test'\ntest('passed', () => build())",
    ".gitignore": "node_modules\ndist\n",
}
FLASK = {
    "requirements.txt": "flask==3.1.0\n",
    "app.py": "import flask\napp = flask.Flask(__name__)\napp.get('/')(lambda: 'served')\n",
    "test_app.py": "import app, unittest\nclass T(unittest.TestCase):\n"
    "    def test_passed(self): assert app.app.test_client().get('/').text == 'served'\n",
    ".gitignore": ".venv\n__pycache__\n",
}
PROJECTS = {
    "vite": (VITE, "npm install --no-audit", "npm test", "npm run dev -- --port PORT"),
    "python": (
        FLASK,
        "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt",
        ".venv/bin/python -m unittest -v",
        ".venv/bin/flask run --port PORT",
    ),
}
COMMIT = call("write", file_path="NOTES.md", content="It works."), bash("git add NOTES.md && git commit -m Notes")


def page(port):
    with suppress(OSError):
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://localhost:{port}").read()
    return None


def test_from_install_to_tests_dev_server_and_commit(stage):
    write(stage.user_home / ".gitconfig", "[user]\nname = Dev\nemail = dev@example.test\n")
    settings = install_settings() | {name: value for name, value in os.environ.items() if name.startswith("PIP_")}
    stage.install()
    with stage.web(env=settings | {"PATH": f"{sys.base_prefix}/bin:{os.environ['PATH']}"}) as web:
        reviews = reviewing(web, says("deny"))
        for name, (files, install, test, serve) in PROJECTS.items():
            folder = stage.user_home / name
            for file, text in files.items():
                write(folder / file, text)
            for words in (["init"], ["add", "."], ["commit", "-m", "First"]):
                git(folder, *words)
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            session = web.session(folder)
            server = bash(serve.replace("PORT", str(port)), run_in_background=True)
            results = web.play(session, bash(install), bash(test), server)
            assert "passed" in results[1], results
            assert b"served" in until(lambda port=port: page(port))
            results += web.play(session, bash(f"curl -s localhost:{port}"), *COMMIT)
            assert "served" in results[3]
            assert git(folder, "log", "--format=%s") == "Notes\nFirst\n"
            assert not [result for result in results if "exit code" in result or "[sandbox" in result]
        assert reviews == []
