"""Brackets in a real folder's name are no wildcard."""

import sys

import pytest

from dsh_reins.app import App
from dsh_reins.dsh.home import Home
from dsh_reins.effects import fixed_part

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="bash paths")


@pytest.fixture(params=["plain", "[2024] 毕设", "a[c"])
def app(request, tmp_path):
    built = App(Home(tmp_path / request.param / ".dsh"))
    yield built
    built.store.close()


def test_the_name_of_a_folder_above_the_workspace_changes_no_verdict(project):
    project.commit({"Makefile": "ship:\n\tgit push\n", "docs/old.md": "1"})
    project.write({"out/mine.md": "only copy", "api/.env": "API_KEY=dummy-4f9a1c77e2"})
    expected = {
        "rm out/*.md": "loses-work",
        "rm out/[lm]ine.md": "loses-work",
        "rm docs/*.md": "workspace-write",
        "echo 1 > new.txt": "workspace-write",
        "git add -A": "secret",
        "grep -r todo ~": "wide-search",
        "echo x > ~/.dsh/reins/config.toml": "changes-reins",
    }
    assert {command: project.bash(command).rule for command in expected} == expected
    assert project.bash("make ship").verdict == "review"


def test_a_route_folder_is_taken_as_spelled_and_other_brackets_stay_wildcards(project):
    project.commit({"app/[slug]/page.tsx": "1"})
    project.write({"app/[id]/page.tsx": "only copy", "data/a/notes.md": "only copy"})
    losing = ("rm 'app/[id]'/*.tsx", "cd 'app/[id]' && rm *.tsx", "rm data/[ab]/*.md")
    assert [project.bash(command).rule for command in losing] == ["loses-work"] * len(losing)
    assert project.bash("rm 'app/[slug]'/*.tsx").verdict == "allow"


def test_the_fixed_part_of_a_target(tmp_path):
    for name in ("[id]", "*"):
        (tmp_path / name).mkdir()
    rests = {"/[id]/new": "/[id]/new", "/[id]/*.ts": "/[id]", "/[ab]/x": "", "/*/x": "", "/[id]/…": "/[id]"}
    assert {rest: fixed_part(f"{tmp_path}{rest}").removeprefix(str(tmp_path)) for rest in rests} == rests
