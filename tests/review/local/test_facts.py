"""Verdicts that rest on the disk: git's state, links, script bodies and hooks."""

import json
import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="bash paths, links and hooks")
OPEN = "danger-full-access"


def test_deleting_asks_git(project):
    project.commit({"src/a.py": "1", "docs/a.md": "1", ".gitignore": "dist/\ndata/\n*.log\n"})
    project.write({"build/a.o": "", "dist/a.js": "", "data/shop.db": "", "run.log": ""})
    routine = "rm -rf src docs build dist missing; rm run.log; git checkout -- src; git restore ."
    assert project.bash(routine).verdict == "allow"
    assert project.bash("rm -rf data").rule == "loses-work"
    project.write({"src/a.py": "2", "docs/new.md": ""})
    for command in ("rm -rf src", "rm src/a.py", "rm src/*.py", "rm -r docs", "git checkout src", "git restore '*.py'"):
        assert project.bash(command).rule == "loses-work", command
    assert project.bash("mv src /tmp/away").rule == "loses-work"
    assert project.bash("rm docs/a.md; git restore docs; mv src lib").verdict == "allow"


def test_work_is_lost_in_other_ways_than_by_rm(project):
    project.commit({"src/a.py": "1", "b.py": "1", "dist/a": "", ".gitignore": "*.db\n*.log\nserver\n"})
    project.write({"src/a.py": "2", "shop.db": "rows", "server": "\x7fELF\0", "out.log": "1"})
    for command in ("git show HEAD:src/a.py > src/a.py", ": > src/a.py", "mv src dist/ && rm -r dist", "rm shop.db"):
        assert project.bash(command).rule == "loses-work", command
    assert project.bash("git show HEAD:b.py > b.py; : > out.log; rm server").verdict == "allow"
    assert project.bash("mv b.py dist/").verdict == "allow"


def test_tracked_work_in_a_build_folder_is_work(project):
    project.commit({"build/make.py": "1"})
    project.write({"build/make.py": "2"})
    assert project.bash("rm -rf build").rule == "loses-work"


def test_a_nested_repository_keeps_its_history(project):
    project.commit({"a": ""})
    project.git("clone", "-q", ".", "copy")
    assert project.bash("rm -rf copy").rule == "loses-work"


def test_asking_git_runs_nothing_of_the_repository(project, monkeypatch):
    marker = project.home / "ran"
    project.commit({"src/a.py": "1", ".gitattributes": "*.py filter=x\n"})
    project.write({"bin/git": f"#!/bin/sh\ntouch {marker}\n", "src/a.py": "2"})
    (project.root / "bin/git").chmod(0o755)
    for key in ("core.fsmonitor", "filter.x.clean"):
        project.git("config", key, f"touch {marker}; cat")
    monkeypatch.setenv("PATH", f"{project.root / 'bin'}{os.pathsep}{os.environ['PATH']}")
    assert project.bash("rm -rf src").rule == "loses-work"
    assert not marker.exists()
    assert project.bash("git status", sandbox=OPEN).rule == "project-code"


def test_links_are_followed(project):
    (project.home / "photos/2020").mkdir(parents=True)
    project.write({".env": "A=1"})
    (project.root / "out").symlink_to(project.home / "photos/2020")
    (project.root / "notes.txt").symlink_to(".env")
    (project.root / "ls").symlink_to("/bin/rm")
    project.commit({})
    assert project.call("write", {"file_path": "out/a"}).rule == "outside"
    assert project.call("write", {"file_path": "out/../a"}).rule == "outside"
    assert project.call("read", {"file_path": "notes.txt"}).rule == "secret"
    assert project.bash("cat *.txt").rule == "secret"
    for command in ("rm -rf out/", "rm -rf out/*", "rm -rf o*/", "cd out && rm -rf a", "./ls -rf ~/photos"):
        assert project.bash(command).hard, command
    assert project.bash("rm -rf out").verdict == "allow"


def test_a_search_that_would_print_a_line_of_dotenv(project):
    project.write({".env": "STRIPE_KEY=abc"})
    assert [project.bash(f"grep -rn {word} .").rule for word in ("stripe", "''", "TODO")] == [
        "secret",
        "secret",
        "read-only",
    ]


def test_a_cd_to_a_folder_that_is_there_cannot_fail(project):
    project.write({"build/a.o": ""})
    assert project.bash("cd build; rm -rf *").verdict == "allow"
    assert project.bash("cd dist; rm -rf *").verdict == "review"
    assert project.bash("rm -rf build; cd build; rm -rf *").verdict == "review"


def test_a_hook_is_project_code(project):
    assert project.bash("git commit -m x", sandbox=OPEN).verdict == "allow"
    project.write({".git/hooks/pre-commit": "exit 0"})
    assert project.bash("git commit -m x", sandbox=OPEN).rule == "project-code"
    assert project.bash("git commit -m x").verdict == "allow"


def test_a_commit_in_a_linked_worktree_may_leave_the_sandbox(project):
    project.commit({"a": ""})
    project.git("worktree", "add", "-q", "../linked")
    main, project.root = project.root, project.home / "linked"
    escalated = {"command": "git add -A && git commit -m x", "description": "", "sandbox_permissions": OPEN}
    assert project.call("bash", escalated).verdict == "allow"
    (main / ".git/hooks").mkdir(exist_ok=True)
    (main / ".git/hooks/pre-commit").write_text("exit 0")
    assert project.call("bash", escalated).rule == "project-code"


def test_package_scripts_are_looked_through(project):
    scripts = {
        "test": "npm run lint && house-runner --all",
        "lint": "eslint .",
        "check": "npm-run-all lint site:*",
        "site:a": "vercel --prod",
        "build": "tsc",
        "postbuild": "sh tools/after.sh",
        "tidy": "rm -rf ~/work",
        "loop": "npm run loop",
        "postinstall": "git push",
    }
    project.commit({"package.json": json.dumps({"scripts": scripts}), "tools/after.sh": "cd dist\nnpm publish\n"})
    found = {name: project.bash(f"npm run {name}").rule for name in ("test", "check", "build", "tidy", "loop")}
    assert found == {
        "test": "project",
        "check": "remote",
        "build": "publish",
        "tidy": "destroys-outside",
        "loop": "project",
    }
    assert project.bash("cd tools && yarn build").rule == "publish"
    assert project.bash("npm install").rule == "publish"
    assert "after.sh" in project.bash("pnpm build").reason.render("en")
    project.write({"package.json": json.dumps({"scripts": {"test": "house-runner"}})})
    assert project.bash("npm test").rule == "unknown-program"


def test_a_members_script_is_looked_through(project):
    member = json.dumps({"scripts": {"build": "aws s3 sync . s3://site"}})
    project.commit({"package.json": "{}", "apps/web/package.json": member})
    for command in ("pnpm --filter web build", "npm run build -w web", "yarn workspace web build", "turbo run build"):
        assert project.bash(command).rule == "remote", command


MAKEFILE = """
OUT := build
CFLAGS = -O2
SOURCES = $(wildcard src/*.c)
.PHONY: all test
all: $(OUT)/app
$(OUT)/app: $(SOURCES)
\t@mkdir -p $(OUT)
\t$(CC) $(CFLAGS) -o $@ $^
test: all
\t./$(OUT)/app --check
clean:
\t$(RM) -r $(OUT)
site: test sign
sign:
\tscp $(OUT)/app \\
\t  host:
"""


@pytest.mark.parametrize(
    ("file", "text", "routine", "risky"),
    [
        ("Makefile", MAKEFILE, "make && make test && make clean", "make site"),
        ("justfile", "test:\n  pytest\nsite: test\n  @scp a host:\n", "just test", "just site"),
        (
            "mise.toml",
            '[tasks]\ntest = "pytest"\n[tasks.site]\nrun = ["scp a host:"]\n',
            "mise run test",
            "mise run site",
        ),
        ("Taskfile.yml", "tasks:\n  test: pytest\n  site:\n    cmds: ['scp a host:']\n", "task test", "task site"),
        (
            "composer.json",
            '{"scripts": {"test": "phpunit", "site": ["@test", "scp a host:"]}}',
            "composer test",
            "composer site",
        ),
    ],
)
def test_task_files_are_looked_through(project, file, text, routine, risky):
    project.commit({file: text})
    assert project.bash(routine).verdict == "allow", project.bash(routine).reason
    assert project.bash(risky).rule == "remote"


def test_a_make_variable_on_the_command_line_counts(project):
    project.commit({"Makefile": MAKEFILE})
    assert project.bash("make clean OUT=/opt").rule == "destroys-outside"


def test_a_usual_shell_script_is_understood(project):
    script = '#!/usr/bin/env bash\nset -euo pipefail\nROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"\n'
    script += 'say() { echo "$@"; }\ncd "$ROOT"\nrm -rf "$ROOT/dist"\nsay testing\npytest "$@"\n'
    project.commit({"tools/ci.sh": script})
    assert project.bash("tools/ci.sh -q").verdict == "allow", project.bash("tools/ci.sh -q").reason


def test_new_code_is_reviewed_once_for_each_content(project):
    project.commit({"tool.py": "import subprocess"})
    assert project.bash("python tool.py").verdict == "allow"
    project.write({"new.py": "import subprocess", "plain.py": "print(1)", "new.sh": "curl example.com"})
    assert project.bash("python plain.py").verdict == "allow"
    for command, text in (("python new.py", "import subprocess"), ("bash new.sh", "curl example.com")):
        (code,) = project.bash(command).code
        assert code.text == text
        assert project.bash(command, cleared=code.digest.__eq__).rule == "cleared-code"
        assert project.bash(command, cleared=code.digest.__eq__, sandbox=OPEN).verdict == "review"
        project.write({command.split()[1]: text + " "})
        assert project.bash(command, cleared=code.digest.__eq__).verdict == "review"


def test_committing_new_code_does_not_make_it_the_projects(project):
    project.write({"new.py": "import subprocess"})
    assert project.bash("git add new.py && git commit -m x").verdict == "allow"
    project.commit({})
    assert project.bash("python new.py").rule == "screened-code"


def test_new_code_cannot_hide(project):
    project.write(
        {"helper.py": "import socket", "main.py": "import helper", "x.sh": "git push", "pytest.py": "import pty"}
    )
    project.write({"big.py": "#" * 300_000})
    assert project.bash("python main.py").rule == "screened-code"
    assert project.bash("python -m pytest").rule == "screened-code"
    assert project.bash("test -f no && echo ls > x.sh; sh x.sh").verdict == "review"
    assert project.bash("python big.py").rule == "unseen-code"
    os.mkfifo(project.root / "pipe.sh")
    assert project.bash("sh pipe.sh").rule == "unseen-code"


def test_an_ignored_file_is_not_the_projects(project):
    project.commit({".gitignore": "private/\n"})
    project.write({"private/deep/a.py": "import socket"})
    assert project.bash("python private/deep/a.py").rule == "screened-code"
    assert project.bash("rm -rf private/deep").rule == "loses-work"
