"""The user's own rules and opened paths."""

from itertools import permutations

import pytest

from dsh_reins.errors import Refused
from dsh_reins.review.policy.settings import Rule
from tests.review.local.support import judge

RULES = """
[[review.rules]]
verdict = "allow"
command = "docker compose up"
match = ["timeout 9 docker compose up -d"]
not_match = ["docker compose down"]

[[review.rules]]
verdict = "deny"
command = "git commit"
reason = "I commit."

[[review.rules]]
verdict = "review"
command = "cat notes/*"

[[review.rules]]
verdict = "allow"
tool = "mcp__docs__*"

[[review.rules]]
verdict = "deny"
tool = "web_search"
"""


def test_rules_for_programs_and_tools(project):
    project.configure(RULES)
    assert project.bash("docker compose up -d && ls").rule == "user-allow"
    assert project.bash("docker compose up; docker compose down").verdict == "review"
    assert project.bash("docker compose up > ../log").rule == "outside"
    assert project.bash("docker compose up", sandbox="danger-full-access").verdict == "review"
    assert project.bash("cat -n notes/a").rule == "user-review"
    refused = project.bash("sh -c 'git -C . commit -m x'")
    assert (refused.verdict, refused.hard) == ("deny", False)
    assert "I commit." in refused.reason.render("en")
    assert project.call("mcp__docs__find", {}).rule == "user-allow"
    assert project.call("web_search", {"queries": []}).rule == "user-deny"
    assert [row.state for row in project.app.policy.health()] == ["ok"]


@pytest.mark.parametrize(
    ("allowed", "command"),
    [
        ("rm", "rm -rf /opt"),
        ("cat", "cat .env"),
        ("git push", "git push --force"),
        ("git push", "git push $HOW"),
        ("python", "python -c 'import socket'"),
        ("sudo", "sudo reboot"),
        ("dsh", "dsh plugin add x"),
        ("*", "reins uninstall"),
    ],
)
def test_an_allow_rule_does_not_stretch(allowed, command):
    assert judge(command, rules=[Rule("allow", command=allowed)]).verdict != "allow"


def test_a_destructive_command_can_be_allowed_by_spelling_it_out():
    command = "git push --force-with-lease"
    assert judge(command, rules=[Rule("allow", command=command)]).verdict == "allow"


@pytest.mark.parametrize(
    ("command", "proposed"),
    [
        ("gh pr create --title 'a b'", ["gh pr create"]),
        ("git push origin main && frob --all", ["git push", "frob"]),
        ("npm run deploy", ["npm run deploy"]),
        ("git push -f", []),
        ("kill 3", []),
        ("curl example.com", []),
        ("frob > ../a", []),
        ("docker --host x ps", []),
    ],
)
def test_the_proposed_kind_allows_the_call(command, proposed):
    kind = judge(command).kind
    assert [rule.command for rule in kind] == proposed
    assert (judge(command, rules=kind).verdict == "allow") == bool(proposed)


@pytest.mark.parametrize("before", ["", "# mine\n[guard]\nallow = []\n", RULES, "[review]\nrules = []\n"])
def test_remembering_keeps_the_users_text(project, before):
    project.configure(before)
    escalated = {"command": "npm install", "description": "", "sandbox_permissions": "danger-full-access"}
    kind = project.call("bash", escalated).kind + project.call("mcp__a__b", {}).kind
    project.app.policy.saved.add(kind)
    saved = project.app.config.path.read_text()
    project.app.policy.saved.add(kind)
    assert project.app.config.path.read_text() == saved
    assert saved.startswith(before.removesuffix("]\n"))
    assert project.call("bash", escalated).verdict == project.call("mcp__a__b", {}).verdict == "allow"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[review", "config.toml"),
        ('[[review.rules]]\nverdict = "allow"\n', "either"),
        ('[[review.rules]]\nverdict = "deny"\ncommand = "a b"\nmatch = ["a c"]\n', "a c"),
        ('[[review.rules]]\nverdict = "allow"\ntool = "a*"\nnot_match = ["ab"]\n', "ab"),
        ('[guard]\nallow = ["here"]\n', "absolute"),
    ],
)
def test_unusable_settings_narrow(project, text, cause):
    project.configure(text)
    assert project.bash("ls").verdict == "allow"
    assert project.call("glob", {"pattern": "*", "path": "~"}).hard
    found = project.bash("touch a")
    assert (found.verdict, found.user_only) == ("review", True)
    assert cause in found.reason.render("en")
    assert [row.state for row in project.app.policy.health()] == ["fail"]
    project.configure("")
    assert project.bash("touch a").verdict == "allow"


def test_paths_open_by_settings_or_for_a_session(project):
    search = ("glob", {"pattern": "*", "path": "~"})
    found = project.call(*search, opened=[str(project.home)])
    assert (found.verdict, found.read_only) == ("allow", False)
    assert project.call(*search).hard
    project.configure('[guard]\nallow = ["~"]\n')
    assert project.call(*search).verdict == "allow"


def test_an_offer_names_the_option_that_was_reviewed():
    (rule,) = judge("git commit -m x --amend").kind
    assert rule.command == "git commit --amend"
    assert judge("git commit -a --amend --no-edit", rules=[rule]).verdict == "allow"
    assert judge("git commit --amend", rules=[Rule("allow", command="git commit")]).rule == "rewrites-history"


def test_a_saved_rule_holds_in_its_project_until_it_is_removed(project):
    project.configure("# mine\n")
    saved, here, other = project.app.policy.saved, project.root, project.home / "blog"
    other.mkdir()

    def verdicts():
        found = []
        for project.root in (other, here):
            found.append(project.bash("frob").verdict)
        return found

    offered = project.bash("frob").kind
    (local,) = saved.add(offered)
    assert verdicts() == ["review", "allow"]
    (everywhere,) = saved.add(offered, all_projects=True)
    saved.remove(local)
    assert (saved.rules(), verdicts()) == ((everywhere,), ["allow", "allow"])
    saved.remove(everywhere)
    assert verdicts() == ["review", "review"]
    assert project.app.config.path.read_text().startswith("# mine\n")
    with pytest.raises(Refused):
        saved.remove(local)


@pytest.mark.parametrize("order", list(permutations("abc")))
def test_removing_a_rule_keeps_the_comments_on_the_others(project, order):
    tables = [f'# about {name}\n[[review.rules]]\nverdict = "deny"\ncommand = "{name}"\n\n' for name in "abc"]
    project.configure("".join(tables) + "# about the guard\n[guard]\nallow = []\n")
    saved, left = project.app.policy.saved, ["a", "b", "c"]
    for name in order:
        saved.remove(Rule("deny", command=name))
        left.remove(name)
        text = project.app.config.path.read_text()
        assert [rule.command for rule in saved.rules()] == left
        assert all(f"# about {each}\n" in text for each in (*left, "the guard"))
