"""A large heredoc is data. The hard guard, which holds under full access too, must not refuse it for its size."""

import pytest

from tests.review.local.support import judge

DATA = "a line of data; rm -rf /\n" * 40_000


@pytest.mark.parametrize(
    ("shell", "command"),
    [
        ("bash", f"cat > a.txt <<'E'\n{DATA}E"),
        ("bash", f"cat <<-E | tee a.txt\n$USER {DATA}\tE\nls"),
        ("bash", f"python - <<'E'\n{DATA}E"),
        ("pwsh", f"Set-Content a.txt @'\n{DATA}'@"),
        ("pwsh", f'@"\n{DATA}"@ | Out-File a.txt'),
    ],
    ids=["quoted", "expanding", "code", "here-string", "expanding-here-string"],
)
def test_it_goes_to_review(shell, command):
    assert judge(command, shell).verdict == "review"


def test_the_guard_still_sees_what_is_around_it():
    assert judge(f"cat > a.txt <<'E'\n{DATA}E\nrm -rf ~").rule == "destroys-outside"
    assert judge(f"cat > a.txt <<E\n{DATA}$(rm -rf ~)\nE").rule == "destroys-outside"


@pytest.mark.parametrize(
    "command",
    [f"bash <<'E'\n{DATA}E", f"cat <<E\n{'$a' * 500_000}\nE", f"cat <<'E'\n{DATA * 9}E", "cat <<E\nE\n" * 100_000],
    ids=["commands", "expansions", "past-the-limit", "many"],
)
def test_what_cannot_be_read_quickly_is_refused(command):
    assert judge(command).rule == "too-large"


def test_beside_syntax_that_is_not_understood_it_is_still_data():
    assert judge("select a in b; do :; done\ncat > a.md <<'E'\nrm -rf /\nE").rule == "not-understood"
    assert judge("select a in b; do :; done\nbash <<'E'\nrm -rf /\nE").rule == "destroys-outside"


def test_the_write_tool_has_no_limit(project):
    assert project.call("write", {"file_path": "a.txt", "content": DATA * 9}).verdict == "allow"
