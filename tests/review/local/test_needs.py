"""What a known command needs from the sandbox."""

import pytest

from dsh_reins.needs import Needs
from dsh_reins.review.disk import questions
from dsh_reins.review.disk.agent_files import AgentFiles
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.disk.live import Disk
from dsh_reins.review.place import Place
from dsh_reins.review.shell.commands import new_trace, read_command
from dsh_reins.review.shell.state import State

TOKEN = "npm_" + "a1B2" * 9


def needs(command, project=None):
    place = Place("/home/ann/shop", "/home/ann")
    facts = Facts()
    if project:
        place = Place(str(project.root), str(project.home))
        facts = Disk(place.workspace, AgentFiles())
    trace = new_trace(place, facts, confined=True)
    read_command(trace, "bash", command, State((place.workspace,)))
    questions.answer(trace)
    return trace.needs


def of(credentials="", hosts="", **more):
    return Needs(frozenset(credentials.split()), frozenset(hosts.split()), **more)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git status && git commit -m https://example.com && npm test && npm ci", of()),
        ("git checkout -b topic", of()),
        ("git checkout -b topic origin/topic", of(git_settings=True)),
        ("git checkout origin/main -- a", of()),
        ("git fetch origin", of("git", git_remotes=True)),
        ("git remote -v", of()),
        ("git remote show origin", of("git", git_remotes=True)),
        ("git remote add fork https://example.com/a", of(git_settings=True)),
        ("git push -u origin topic", of("git", git_remotes=True, git_settings=True)),
        ("git clone git@Example.com:a/b.git", of("git", "example.com")),
        ("git ls-remote https://github.com/a/b", of("git", "github.com")),
        ("git commit -S -m x", of("signing")),
        ("git commit -s -m x", of()),
        ("git tag -s v1 -m x", of("signing")),
        ("gh pr view 3", of("git-host", "api.github.com github.com", git_remotes=True)),
        ("gh --version", of()),
        ("npm publish", of("registry")),
        ("docker compose ps", of("docker")),
        ("aws s3 ls", of("cloud")),
        ("terraform fmt", of()),
        ("terraform plan", of("cloud")),
        ("ssh -p 22 ann@box.example.com ls other.example.com", of("ssh", "box.example.com")),
        ("scp a box:b", of("ssh", "box")),
        ("psql postgres://ann@db.example.com:5432/shop", of("database", "db.example.com")),
        ("mysql -h db.example.com", of("database", "db.example.com")),
        ("curl example.com/a", of(hosts="example.com")),
        ('curl "https://example.com$X"', of()),
        ("pre-commit install", of(git_settings=True)),
    ],
)
def test_from_the_command(command, expected):
    assert needs(command) == expected


def test_a_commit_needs_the_signing_key_only_where_the_settings_sign(project):
    assert needs("git commit -m x", project) == of()
    (project.home / ".gitconfig").write_text("[include]\n\tpath = ~/.work\n")
    (project.home / ".work").write_text("[commit]\n\tverbose = true\n\tgpgSign = true\n")
    assert needs("git commit -m x", project) == of("signing")
    assert needs("git commit --no-gpg-sign -m x; git -c commit.gpgsign=false commit; git tag v1", project) == of()
    project.git("config", "commit.gpgsign", "false")
    assert needs("git commit -m x", project) == of()


def test_switching_writes_settings_only_for_a_branch_that_is_new_here(project):
    project.commit({"a": "a"})
    project.git("branch", "mine")
    for name in ("mine", "theirs"):
        project.git("update-ref", f"refs/remotes/origin/{name}", "HEAD")
    for _ in ("loose", "packed"):
        assert needs("git switch mine", project) == of()
        assert needs("git switch theirs", project) == of(git_settings=True)
        project.git("pack-refs", "--all")


def test_an_install_needs_a_login_only_for_a_private_registry_that_it_uses(project):
    npmrc = project.home / ".npmrc"
    npmrc.write_text(
        f"//registry.npmjs.org/:_authToken={TOKEN}\n"
        f"@corp:registry=https://npm.example.com/\n//npm.example.com/:_authToken={TOKEN}\n"
    )
    project.write({"package.json": '{"dependencies": {"react": "19"}}'})
    assert needs("npm ci", project) == of()
    assert needs("npm install @corp/ui", project) == of("registry")
    project.write({"package.json": '{"dependencies": {"@corp/ui": "1"}}'})
    assert needs("npm ci", project) == of("registry")
    assert needs("npm test; pip install attrs", project) == of()
    (project.home / ".pip").mkdir()
    (project.home / ".pip/pip.conf").write_text("[global]\nindex-url = https://ann:hunter2x9@pypi.example.com/simple\n")
    assert needs("python3 -m pip install attrs", project) == of("registry")


def test_deleting_a_branch_writes_settings_even_if_it_has_none(project):
    assert needs("git branch -d merged", project) == of(git_settings=True)
