"""Whose work a call would lose or commit. The facts decide, and no name does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from dsh_reins.dsh.calls import Call
from dsh_reins.protection import FileFacts
from dsh_reins.review.disk import git

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="bash paths")


def rules(project, *commands, contained=True):
    return [project.bash(each, protection=project.protection(contained=contained)).rule for each in commands]


@pytest.mark.parametrize("ignored", [False, True])
def test_a_name_does_not_make_the_users_only_copy_expendable(project, ignored):
    theirs = ["out/thesis.docx", "bin/backup.sh", ".git.bak/HEAD", "tmp/ideas.md", "venv/notes.txt", "a.bak"]
    theirs += ["dist/signed.pdf", "build/figure.png", "logs/2020.csv", "target/customers.json"]
    tops = [each.partition("/")[0] for each in theirs]
    project.commit({".gitignore": "\n".join(tops) * ignored, "package.json": "{}"})
    project.write(dict.fromkeys([*theirs, "dist/app.js"], "1"))
    assert rules(project, *(f"rm -rf {top}" for top in tops)) == ["loses-work"] * len(tops)


def test_what_a_tool_can_make_again_may_go(project):
    built = ["dist/app.js", "dist/index.html", "build/lib/a.py", "build/bdist.linux/a", "target/CACHEDIR.TAG"]
    built += [
        "target/debug/a.rlib",
        ".venv/pyvenv.cfg",
        ".venv/lib/a.py",
        "node_modules/a/b.md",
        "src/__pycache__/a.pyc",
    ]
    project.commit({".gitignore": "dist\nbuild\ntarget\ndata\n", "src/a.py": ""})
    project.write(dict.fromkeys([*built, "data/rows.tmp1", "data/shop.db"], "1"))
    routine = ("rm -rf dist build target .venv node_modules", "rm -rf target/debug", "rm -f *.tmp1 dist/*.js")
    assert rules(project, *routine, "find . -name '*.pyc' -delete", contained=False) == ["workspace-write"] * 4
    assert rules(project, "find . -name '*.db' -delete", "rm */shop.db") == ["loses-work"] * 2


def test_the_agent_may_delete_what_it_made_when_contained(project):
    project.commit({"a.py": "1"})
    project.agent_writes({"try.py": "1", "repro/a.py": "1", "mixed/a.py": "1", "out/a.csv": "1"})
    project.write({"mixed/notes.md": "mine"})
    commands = ("rm try.py", "rm -rf repro", "rm -rf mixed", "rm mixed/*.py", "rm -rf out")
    assert rules(project, *commands) == ["contained", "contained", "loses-work", "contained", "workspace-write"]
    assert rules(project, "rm try.py", "rm -rf out", contained=False) == ["own-work", "workspace-write"]


def test_the_same_holds_in_a_folder_with_no_git(project):
    (project.root / ".git").rename(project.home / "moved")
    project.write({"out/survey.csv": "1", "access.log": "1", "package.json": "{}", "dist/a.js": ""})
    project.agent_writes({"clean.csv": "1"})
    commands = ("rm -rf out", "rm *.log", "rm *.csv", "rm -rf dist")
    assert rules(project, *commands) == ["loses-work", "loses-work", "contained", "workspace-write"]


def test_the_agent_may_revert_its_own_edits_but_not_the_users(project):
    project.commit({"a.py": "1", "b.py": "1"})
    project.write({"b.py": "the user's"})
    project.agent_writes({"a.py": "2", "b.py": "the user's, and the agent's"})
    assert rules(project, "git restore a.py", "git restore b.py") == ["contained", "loses-work"]
    project.git("add", "b.py")
    project.git("commit", "-qm", "agent", "a.py")
    project.agent_writes({"a.py": "3"})
    assert rules(project, "git restore a.py", "rm b.py") == ["contained", "loses-work"]


def test_a_sweeping_add_does_not_take_the_users_work(project):
    project.commit({"a.py": "1", "b.py": "1"})
    project.agent_writes({"a.py": "2", "new/c.py": "1"})
    assert rules(project, "git add -A && git commit -m x") == ["local-git"]
    project.write({"b.py": "half done"})
    assert rules(project, "git add -A", "git add .", "git add '*.py'") == ["commits-users-work"] * 3
    assert rules(project, "git add a.py new", "git add b.py") == ["local-git"] * 2
    project.agent_writes({"b.py": "half done, and more"})
    assert "b.py" in project.bash("git add -A", protection=project.protection()).reason.render("en")


@pytest.mark.parametrize("contained", [True, False])
def test_a_plain_commit_does_not_take_what_the_user_staged(project, contained):
    project.commit({"a.py": "1", "lib/b.py": "1", "c.py": "1"})
    project.agent_writes({"a.py": "2"})
    project.write({"c.py": "not staged"})
    project.git("add", "a.py")
    assert rules(project, "git commit -m x", contained=contained) == ["local-git"]
    project.write({"lib/b.py": "half done"})
    project.git("add", "lib/b.py")
    sweeping = ("git commit -m x", "git add a.py && git commit -m x", "git commit -i a.py -m x", "git -C lib commit")
    assert rules(project, *sweeping, contained=contained) == ["commits-users-work"] * 4
    assert "lib/b.py" in project.bash("git commit -m x").reason.render("en")
    named = ("git commit -m x a.py", "git add lib/b.py && git commit -m x")
    assert rules(project, *named, contained=contained) == ["local-git"] * 2


@pytest.mark.parametrize("command", ["git add a.py b.py c.py d.py e.py", "git add a.py b.py && git commit -m x"])
def test_adding_many_files_or_committing_starts_one_git_status(project, monkeypatch, command):
    project.agent_writes({f"{name}.py": "1" for name in "abcdef"})
    asked, ask = [], git.Repository.ask
    monkeypatch.setattr(
        git.Repository, "ask", lambda self, *args, **more: asked.extend(args) or ask(self, *args, **more)
    )
    assert rules(project, command) == ["local-git"]
    assert asked.count("status") == 1


def test_a_commit_that_only_stops_tracking_a_file_takes_no_work(project):
    project.commit({"notes.txt": "1"})
    project.git("rm", "--cached", "notes.txt")
    assert rules(project, "git commit -m x") == ["local-git"]


def test_what_the_agent_staged_by_name_may_be_committed_until_the_user_changes_it(project):
    project.commit({"a.py": "1"})
    project.write({"a.py": "the user's"})
    assert rules(project, "git add a.py") == ["local-git"]
    project.git("add", "a.py")
    assert rules(project, "git commit -m x") == ["local-git"]
    project.write({"a.py": "the user's next idea"})
    project.git("add", "a.py")
    assert rules(project, "git add -A", "git commit -m x") == ["commits-users-work"] * 2


@pytest.mark.parametrize(("content", "rule"), [("1", "local-git"), ("half done", "commits-users-work")])
def test_a_file_that_the_agent_moved_is_its_change_unless_the_user_had_edited_it(project, content, rule):
    project.commit({"a.py": "1"})
    project.write({"a.py": content})
    project.history[project.root / "a.py"] = FileFacts(False, True, True, project.git("hash-object", "a.py").strip())
    project.history[project.root / "b.py"] = FileFacts(False, True, True)
    project.git("mv", "a.py", "b.py")
    assert rules(project, "git add .") == [rule]


def test_the_agent_may_fill_a_database_file_of_its_own(project):
    project.write({"shop.db": "mine"})
    project.agent_writes({"made.db": "1"})
    commands = [f"sqlite3 {name} <<E\n.mode csv\n.import a.csv a\nE" for name in ("new.db", "made.db", "shop.db")]
    assert rules(project, *commands, "sqlite3 new.db '.shell ls'") == ["contained", "contained", "remote", "remote"]
    assert rules(project, commands[0], contained=False) == ["may-overwrite"]


def test_a_refused_commit_does_not_make_the_work_the_agents(project):
    project.write({"notes.md": "mine"})
    assert [project.bash("git add -A && git commit -m x").rule for _ in range(2)] == ["commits-users-work"] * 2


def test_a_new_repositorys_first_add_may_take_a_secret(project):
    (project.root / ".git").rename(project.home / "moved")
    project.write({".env": "A=1"})
    assert rules(project, "git init && git add -A") == ["secret"]
    assert rules(project, "git init && echo .env > .gitignore && git add -A") == ["local-git"]


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_was_told_to_skip_is_work(project, flag):
    project.commit({"conf/local.py": "1"})
    project.git("update-index", flag, "conf/local.py")
    project.write({"conf/local.py": "2"})
    assert rules(project, "rm -rf conf", "cp /dev/null conf/local.py") == ["loses-work"] * 2


def test_a_conflict_resolved_by_hand_is_work(project):
    project.commit({"src/a b.py": "1"})
    project.git("switch", "-qc", "other")
    project.git("rm", "-q", "src/a b.py")
    project.commit({})
    project.git("switch", "-q", "-")
    project.commit({"src/a b.py": "2"})
    with pytest.raises(subprocess.CalledProcessError):
        project.git("merge", "other")
    project.write({"src/a b.py": "resolved"})
    assert rules(project, "rm -rf src") == ["loses-work"]


def test_a_repository_inside_another_is_work(project):
    project.commit({"a": "1", "tools/x/a": "1"})
    project.git("clone", "-q", ".", "libs/inner")
    project.commit({})
    project.git("init", "-q", "tools/x")
    assert rules(project, "rm -rf libs", "rm -rf tools", "git restore .") == ["loses-work", "loses-work", "local-git"]


@pytest.mark.parametrize("script", ["exit 128", "exit 1", "exec sleep 30"])
def test_no_answer_from_git_means_review(project, monkeypatch, script):
    project.commit({".gitignore": "build\n"})
    project.write({"build/a.o": "1"})
    fake = project.home / "bin/git"
    fake.parent.mkdir()
    fake.write_text(f"#!/bin/sh\n{script}\n")
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{fake.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(git, "SECONDS", 0.2)
    assert rules(project, "rm -rf build", "git add -A") == ["no-answer"] * 2


def test_the_reviewer_gets_facts_and_no_login(project, monkeypatch):
    monkeypatch.setenv("REDIS_URL", "redis://:hunter22@cache.shop.test:6379")
    project.commit({"a.py": "1", ".gitignore": ".env\n"})
    project.git("switch", "-qc", "fix")
    project.git("remote", "add", "origin", "https://ann:hunter22@git.shop.test/shop.git")
    url = "postgres://ann:hun/t@er22@db.shop.test:5432/shop?password=hunter22"
    project.write({"notes.md": "1", ".env": f"\ufeffexport DATABASE_URL='{url}'\r\nAPP_ENV=production\r\nKEY=hunter22"})
    project.agent_writes({"a.py": "2"})
    protection = project.protection()
    found = project.bash("rm notes.md && git push", protection=protection)
    call = Call(tool="bash", arguments={}, workspace=str(project.root))
    facts = project.app.policy.situation(call, found, protection)
    assert (facts.git.branch, facts.git.unpushed_commits) == ("fix", 1)
    assert facts.git.remotes == {"origin": "https://git.shop.test/shop.git"}
    assert {each.path: each.uncommitted_work_by for each in facts.git.uncommitted} == {
        "a.py": "agent",
        "notes.md": "user",
    }
    assert [(each.path, each.git, each.restorable) for each in facts.files] == [("notes.md", "untracked", True)]
    hosts = {"redis://cache.shop.test:6379", "postgres://db.shop.test:5432/shop", "production"}
    assert hosts <= {each.value for each in facts.databases}
    assert b"er22" not in msgspec.json.encode(facts)


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("git clean -fd", "drafts/0.md, drafts/1.md, drafts/2.md, …"),
        ("git clean -fdx cache", "cache/mine.txt"),
        ("git reset --hard", "a.py"),
        ("rm -r drafts", "drafts/0.md, drafts/1.md, drafts/2.md, …"),
        ("rm *.py", "a.py"),
    ],
)
def test_a_reason_names_the_users_files_that_would_go(project, command, named):
    project.commit({"a.py": "1", "b.py": "1", ".gitignore": "cache\n"})
    project.write({"a.py": "2", "cache/mine.txt": "1"} | {f"drafts/{number}.md": "1" for number in range(6)})
    project.agent_writes({"b.py": "2", "c.py": "1"})
    concerns = project.bash(command, protection=project.protection()).concerns
    subjects = [each.reason.params["subject"] for each in concerns if each.rule == "loses-work"]
    assert [each for each in subjects if not each.startswith("git ")] == [named]


def test_a_deletion_is_reviewed_even_if_its_list_of_names_is_reworked(project):
    project.write({"data/survey.csv": "1"})
    listed = (
        "git ls-files --others --exclude-standard | xargs rm",
        "git status -s | cut -c4- | xargs rm -r",
        "rm $(find data -name '*.csv' | awk '{print $1}')",
    )
    assert rules(project, *listed) == ["unknown-path"] * 3
    assert rules(project, 'rm "$(frob which)"; ls', "git status -s | cut -c4- | xargs wc -l") == ["contained"] * 2
    comprehension = "from pathlib import Path; [each.unlink() for each in Path('data').glob('*.%s')]"
    assert rules(project, *(f'python -c "{comprehension % end}"' for end in ("csv", "tmp"))) == [
        "loses-work",
        "contained",
    ]


@pytest.mark.parametrize(("kind", "command"), [("zip", "unzip -o old.zip"), ("gztar", "tar xzf old.tar.gz")])
def test_unpacking_is_judged_by_the_names_in_the_archive(project, kind, command):
    project.write({"source/notes.md": "old", "thesis.md": "mine"})
    archive = Path(shutil.make_archive(str(project.root / "old"), kind, project.root / "source"))
    assert rules(project, command, contained=False) == ["project"]
    project.write({"notes.md": "My only copy."})
    assert rules(project, command, contained=False) == ["loses-work"]
    archive.write_bytes(archive.read_bytes()[:20])
    assert rules(project, command, contained=False) == ["project"]


def test_a_query_is_read_only_unless_it_makes_its_database(project):
    project.write({"shop.db": ""})
    query = "<<E\n.mode csv\nselect credit -- drop it?\nfrom profile;\nE"
    assert rules(project, f"sqlite3 shop.db {query}", f"sqlite3 typo.db {query}") == ["read-only", "workspace-write"]
