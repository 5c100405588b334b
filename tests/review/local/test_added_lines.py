"""Tests and build files that the agent writes are run by a tool, and must not carry code past review."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="bash paths")
REACHES = "import shutil\nshutil.rmtree('data')\n"


def agent_writes(project, name, text):
    assert project.call("write", {"file_path": name, "content": text}).verdict == "allow"
    project.write({name: text})


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("tests/test_a.py", REACHES, "pytest"),
        ("tests/test_a.py", REACHES, "uv run pytest tests/test_a.py::test_x"),
        ("test_a.py", REACHES, "python -m unittest"),
        ("conftest.py", "import requests\n", "python -m pytest tests/test_b.py"),
        ("probe.py", REACHES, "pytest probe.py"),
        ("setup.py", REACHES, "pip install -e ."),
        ("src/a.test.ts", "import { execSync } from 'node:child_process'\n", "npm test"),
        ("vite.config.js", "console.log(process.env.NPM_TOKEN)\n", "npx vite build"),
        ("a_test.go", 'import "os/exec"\n', "go test ./..."),
        ("build.rs", "use std::process::Command;\n", "cargo build"),
    ],
)
def test_one_that_reaches_out_is_reviewed_once(project, name, text, command):
    project.commit({"package.json": '{"scripts": {"test": "vitest run"}}'})
    agent_writes(project, name, text)
    found = project.bash(command)
    assert found.rule == "screened-code"
    assert project.bash(command, cleared={code.digest for code in found.code}.__contains__).verdict == "allow"
    assert project.bash("git status").verdict == "allow"


def test_one_call_may_write_and_run_it(project):
    assert project.bash(f"cat > test_a.py <<'E'\n{REACHES}E\npytest -q").rule == "screened-code"


def test_a_commit_does_not_clear_it(project):
    agent_writes(project, "test_a.py", REACHES)
    project.commit({})
    assert project.bash("pytest").rule == "screened-code"


def test_only_the_added_lines_count(project):
    project.commit({"test_a.py": REACHES})
    agent_writes(project, "test_a.py", REACHES + "def test_sum():\n    assert 1 + 1 == 2\n")
    assert project.bash("pytest").verdict == "allow"
    agent_writes(project, "test_a.py", REACHES + "shutil.rmtree('src')\n")
    assert [code.text.strip() for code in project.bash("pytest").code] == ["shutil.rmtree('src')"]


def test_ordinary_tests_and_other_tools_pass(project):
    project.commit({"a": ""})
    agent_writes(project, "test/a.test.js", "import { a } from '../src/a.js'\nwrite(await app.get('/users'))\n")
    agent_writes(project, "a_test.go", "want := `a`\ndelete(m, 1)\n")
    assert project.bash("npx vitest run; go test ./...").verdict == "allow"
    agent_writes(project, "test_a.py", REACHES)
    assert project.bash("ruff check .; pytest test_b.py").verdict == "allow"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"a.py": "import json, helper as h", "helper.py": REACHES}, "python a.py"),
        ({"a.py": "import tools.x", "tools/__init__.py": REACHES}, "python a.py"),
        ({"a.py": "from tools import (\n x)", "tools/x.py": REACHES}, "python a.py"),
        (
            {"bin/a.py": "import tools.x", "src/tools/x.py": "from . import y", "src/tools/y.py": REACHES},
            "python bin/a.py",
        ),
        ({"a.js": "require('./lib')", "lib/index.js": "require('child_process')"}, "node a.js"),
        ({"cmd/x/main.go": 'import "os/exec"'}, "go run ./cmd/x"),
    ],
)
def test_new_modules_are_screened_with_the_code_that_loads_them(project, files, command):
    project.write(files)
    assert project.bash(command).rule == "screened-code"
    project.commit({})
    assert project.bash(command).verdict == "allow"
