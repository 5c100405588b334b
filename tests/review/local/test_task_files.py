"""Task files as projects really write them: with includes, macros and scripts."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="bash paths")

MAKEFILE = """
include .env
-include local.mk
include mk/*.mk
ifndef PYTHON
$(warning no PYTHON: using the default)
endif
define copy
\t@echo copying
\tscp $(1) $(2)
endef
test:
\t$(call announce,tests)
site:
\t$(call copy,a,host:)
"""
INCLUDED = "define announce\necho $1\nendef\nrefresh:\n\tpsql -c 'truncate orders'\n"
BRANCHES = """
ifdef CI
RUN := python -m
COPY := cp
else
RUN := uv run
COPY := scp
endif
RUN := $(RUN) pytest
OUT :=
OUT := build
test:
\trm -rf $(OUT)/*
\t$(RUN) $(if $(K),-k $(K))
\t$(foreach each,a b,echo $(each);)
site:
\t$(COPY) a $(addsuffix :,host)
"""
PYPROJECT = """
[tool.poe.tasks]
test = "pytest"
send.shell = "scp a host:"
site = ["test", "send"]
[tool.hatch.envs.docs.scripts]
test = "pytest {args}"
site = "scp a host:"
"""
NOXFILE = "def lint(s):\n    s.run('ruff', 'check')\ndef site(s):\n    s.run('scp', 'a', 'host:')\n"
RAKEFILE = 'task :spec do\n  sh "rspec"\nend\ntask :site do\n  sh "scp #{name} host:"\nend\n'
DISPATCHER = 'case "${1:-test}" in\n  test | t) pytest ;;\n  a) ls ;;\n  *) scp a host: ;;\nesac\n'
TASKFILE = """
tasks:
  lint: {cmds: [{cmd: ruff check}]}
  test: {cmds: [{task: lint}, pytest]}
  send: {cmds: [{cmd: 'scp a host:'}]}
  site: {deps: [{task: send}]}
"""
JUSTFILE = "test:\n  #!/bin/bash\n  if true; then\n    pytest\n  fi\nsite:\n  #!/bin/sh\n  scp a host:\n"
TOX = "[testenv:lint]\ncommands = {envpython} -m ruff check {posargs:.}\n[testenv:pkg]\ncommands =\n  - scp a host:\n"


@pytest.mark.parametrize(
    ("files", "routine", "risky"),
    [
        ({"Makefile": MAKEFILE, "mk/a.mk": INCLUDED}, "make test", "make site"),
        ({"Makefile": MAKEFILE, "mk/a.mk": INCLUDED}, "make test", "make refresh"),
        ({"Makefile": BRANCHES}, "make test", "make site"),
        ({"pyproject.toml": PYPROJECT}, "uv run poe test", "uv run poe site"),
        ({"pyproject.toml": PYPROJECT}, "hatch run docs:test", "hatch run docs:site"),
        ({"noxfile.py": NOXFILE}, "nox -s lint", "nox -s site"),
        ({"Rakefile": RAKEFILE}, "rake spec", "rake site"),
        ({"dev.sh": DISPATCHER}, "sh dev.sh && sh dev.sh a", "sh dev.sh site"),
        ({"dev.sh": DISPATCHER}, "sh dev.sh t", 'sh dev.sh "$(frob)"'),
        ({"dev.sh": DISPATCHER.replace("ls ;;", "ls ;&")}, "pytest", "sh dev.sh a"),
        (
            {"dev.sh": f"while [ $# -gt 0 ]; do\n{DISPATCHER}shift\ndone\n"},
            "pytest",
            "sh dev.sh t a t a x",
        ),
        ({"Taskfile.yml": TASKFILE}, "task test", "task site"),
        ({"justfile": JUSTFILE}, "just test", "just site"),
        ({"tox.ini": TOX}, "tox -e py312,lint", "tox -e lint,pkg"),
        ({"deno.json": '{"tasks": {"a": "deno test", "b": {"command": "scp a host:"}}}'}, "deno task a", "deno task b"),
    ],
)
def test_what_a_task_runs_decides(project, files, routine, risky):
    project.commit(files)
    assert project.bash(routine).rule == "project", project.bash(routine).reason
    assert project.bash(risky, protection=project.protection()).rule == "remote"


@pytest.mark.parametrize("line", ["include missing.mk", "include ../shared.mk", "include new.mk", "$(eval a := 1)"])
def test_a_part_that_cannot_be_vouched_for_is_unseen_code(project, line):
    project.commit({"Makefile": f"{line}\ntest:\n\tpytest\n"})
    project.write({"new.mk": "include Makefile\ntest: more\nmore:\n\tfrob\n"})
    assert project.bash("make test").rule == "unseen-code"
    assert project.bash("make test", protection=project.protection()).rule == "contained"


def test_an_included_secret_is_in_no_reason(project):
    project.commit({"Makefile": "include .env\nsite:\n\tscp $(WORD) host:\n"})
    project.write({".env": "WORD=swordfish\n"})
    assert "swordfish" not in repr(project.bash("make site"))
