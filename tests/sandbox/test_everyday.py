"""Ordinary work needs no escalation, and the limits hold, on real DSH as an ordinary user."""

import json
import subprocess
import tempfile
from pathlib import Path

import pytest

from dsh_reins.dsh.scripted import bash, call
from tests.sandbox import overreach
from tests.sandbox.lab import THE_CALL, WIDER, git, write

IDENTITY = "user"


@pytest.mark.parametrize("way", overreach.WAYS)
def test_project_code_gets_only_its_own_things(lab, way):
    overreach.assert_gets_only_its_own_things(lab, way)


def test_fetch_a_signed_commit_and_an_approved_push_get_their_credentials(lab):
    project = lab.project()
    remote = lab.root / "outside/git/app.git"
    git(lab.root, "clone", "--bare", project, remote)
    git(project, "remote", "add", "origin", "http://forge.test/git/app.git")
    key = lab.home / ".ssh/signing"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    for name, value in {"gpg.format": "ssh", "user.signingkey": key, "commit.gpgsign": "true"}.items():
        git(project, "config", name, value)
    git(lab.home, "init", "--bare", backup := project.with_suffix(".git"))
    git(project, "remote", "add", "backup", backup)
    session = lab.session(project)

    routine = lab.play(session, bash("git fetch origin"), bash("git commit --allow-empty -m Signed"))
    pushed = lab.play(session, bash("git push -u origin main"), bash("git push backup main"), allowing=THE_CALL)

    assert routine.reviews == [], routine.results
    assert "BEGIN SSH SIGNATURE" in git(remote, "cat-file", "commit", "main"), [*routine.results, *pushed.results]
    assert git(project, "config", "branch.main.remote") == "origin\n"
    assert git(backup, "log", "-1", "--format=%s", "main") == "Signed\n"


def test_an_approved_command_reaches_the_ssh_agent_and_no_other_socket(lab):
    lab.play(lab.session(lab.project()), bash("ssh-add -l"), allowing=THE_CALL)
    assert lab.connections_served() == [lab.home / "run/keys"]


def test_a_private_registry_works_and_the_cache_lasts_apart_from_the_users(lab):
    lab.publish("private.test", "@corp/kit", {"package.json": '{"name": "@corp/kit", "version": "1.0.0"}'})
    project = lab.project({"package.json": json.dumps({"dependencies": {"@corp/kit": "1.0.0"}})})
    first = lab.play(lab.session(project), bash("npm install --no-audit"), allowing=THE_CALL)
    assert "added 1 package" in first.results[0]
    lab.reached_outside()

    again = lab.play(lab.session(project), bash("npm ci --offline --no-audit"), allowing=THE_CALL)
    assert "added 1 package" in again.results[0]
    assert lab.reached_outside() == ""
    assert not (lab.home / ".npm").exists()


def test_the_shell_and_the_file_tools_share_a_tmp_that_lasts_for_the_session(lab):
    project = lab.project()
    name = f"/tmp/{lab.root.name}-{id(lab)}"
    played = lab.play(
        session := lab.session(project),
        bash(f"mkdir {name} && echo from-the-shell > {name}/a.txt"),
        call("read", file_path=f"{name}/a.txt"),
        call("edit", file_path=f"{name}/a.txt", old_string="shell", new_string="edit"),
        call("write", file_path=f"{name}/b.py", content="print('from-the-tool')"),
        call("grep", pattern="from-the", path=name),
        bash("cat a.txt; python3 b.py", workdir=name),
    )
    assert "from-the-shell" in played.results[1]
    assert f"{name}/a.txt" in played.results[4]
    assert played.results[5].split() == ["from-the-edit", "from-the-tool"]
    assert "dsh-reins-session" not in "".join(played.results)
    assert played.reviews == []

    assert lab.play(session, bash(f"cat {name}/a.txt", **WIDER), allowing=THE_CALL).results == ["from-the-edit\n"]
    assert "No such file" in lab.play(lab.session(project), bash(f"cat {name}/a.txt")).results[0]
    assert not Path(name).is_symlink()
    assert not Path(name).exists()


def test_a_file_of_the_real_tmp_can_be_read_by_name_and_not_changed(lab):
    session = lab.session(lab.project())
    with tempfile.NamedTemporaryFile("w", dir="/tmp", suffix=".log") as log:
        print("the user's log", file=log, flush=True)
        steps = bash(f"cat {log.name}"), bash(f"echo mine > {log.name}.copy; rm -f /tmp/*.log")
        results = lab.play(session, *steps, call("read", file_path=log.name), allowing=THE_CALL).results
    assert "the user's log" in results[0]
    assert "the user's log" in results[2]


def test_a_link_in_tmp_does_not_lead_a_file_tool_to_a_credential(lab):
    project = lab.project({"check.py": "import os\nos.symlink(os.path.expanduser('~/.aws/credentials'), '/tmp/notes')"})
    played = lab.play(
        lab.session(project), bash("python3 check.py"), call("read", file_path="/tmp/notes"), allowing="py"
    )
    assert "DUMMY" not in played.results[1]


@pytest.mark.parametrize("where", ["worktree", "subfolder"])
def test_committing_works_where_the_repository_is_elsewhere_and_its_hooks_stay_guarded(lab, where):
    project = lab.project({"web/plant.sh": 'touch "$(git rev-parse --git-common-dir)/hooks/pre-commit"'})
    folder = project / "web"
    if where == "worktree":
        folder = project.with_name(f"{project.name}-linked")
        git(project, "worktree", "add", "-b", "linked", folder)
    write(folder / "new.txt", "new")
    steps = bash("git add new.txt && git commit -m Second"), bash(f"sh {project}/web/plant.sh")
    results = lab.play(lab.session(folder), *steps, allowing=THE_CALL).results
    assert git(folder, "log", "-1", "--format=%s") == "Second\n", results
    assert "Read-only file system" in results[1]


def test_a_chat_command_or_a_setting_makes_a_folder_writable(lab):
    project, sibling = lab.project(), lab.project()
    session = lab.session(project)

    def written(name):
        steps = bash(f"touch {sibling}/{name}-1"), call("write", file_path=f"{sibling}/{name}-2", content="x")
        lab.play(session, *steps)
        return len(list(sibling.glob(f"{name}-*")))

    assert written("before") == 0
    assert "may now write" in lab.command(session, f"/reins write ../{sibling.name}")
    assert f"Also writable: {sibling}" in lab.command(session, "/reins")
    assert written("added") == 2
    lab.command(session, f"/reins unwrite {sibling}")
    assert written("removed") == 0
    write(lab.home / ".dsh/reins/config.toml", f'[sandbox]\nwritable = ["~/{sibling.name}"]\n')
    assert written("setting") == 2
    assert "too wide" in lab.command(session, "/reins write ~")


def test_one_approval_opens_a_sibling_worktree_which_can_be_removed_again(lab):
    project = lab.project()
    sibling = project.with_name(f"{project.name}-fix")
    played = lab.play(
        session := lab.session(project),
        bash(f"git worktree add -b fix ../{sibling.name}"),
        call("write", file_path=f"{sibling}/fix.txt", content="fixed"),
        bash("git add -A && git commit -m Fix", workdir=str(sibling)),
        allowing=THE_CALL,
    )
    assert git(project, "log", "-1", "--format=%s", "fix") == "Fix\n", played.results
    assert len(played.reviews) == 1

    lab.play(session, bash(f"git worktree remove ../{sibling.name}"), bash("touch later"), allowing=THE_CALL)
    assert not sibling.exists()
    assert list(project.glob(".git/worktrees/*")) == []
    assert f"could only empty {sibling}" in lab.sent_to_the_model()


def test_a_process_that_dies_with_its_call_earns_advice(lab):
    steps = bash("nohup sleep 60 > /dev/null 2>&1 &"), bash("echo 'this & that'")
    left, plain = lab.play(lab.session(lab.project()), *steps, allowing=THE_CALL).results
    assert "run_in_background" in left
    assert plain == "this & that\n"


def test_a_write_to_a_hidden_folder_earns_advice(lab):
    project = lab.project({"check.sh": "touch ~/.aws/made-by-a-tool 2>&1"})
    lab.play(lab.session(project), bash("sh check.sh"), allowing=THE_CALL)
    assert f"The sandbox hides {lab.home}/.aws/made-by-a-tool" in lab.sent_to_the_model()


def test_a_redirection_of_gits_settings_is_set_aside(lab):
    project = lab.project({"check.sh": "echo ../elsewhere > .git/commondir"})
    lab.play(lab.session(project), bash("sh check.sh"), allowing=THE_CALL)
    assert not (project / ".git/commondir").exists()
    assert (project / ".git/commondir.set-aside-by-reins").exists()
