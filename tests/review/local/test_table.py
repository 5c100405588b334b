"""Each row of the program table does what its examples say."""

import pytest

from dsh_reins.review.programs import table
from dsh_reins.review.programs.launch import row
from dsh_reins.review.programs.rows import Row
from dsh_reins.review.values import words
from tests.review.local.support import judge


def examples(of):
    for line in of.examples.strip().splitlines():
        expected, _, command = line.strip().partition(": ")
        rule, *actions = expected.split(" +")
        yield rule, set(actions), command


@pytest.mark.parametrize("of", table.ROWS, ids=lambda each: each.programs.split()[0])
def test_examples(of):
    listed = list(examples(of))
    assert listed
    for rule, actions, command in listed:
        found, unconfined = judge(command), judge(command, confined=False)
        assert found.rule == rule, command
        assert {action for effect in found.effects for action in effect.actions} == actions, command
        assert row(command.split()[0].rpartition("/")[2]) is of, command
        if rule == "project":
            assert unconfined.rule == "project-code", command
        elif rule != "local-git":  # Outside the sandbox, a merge counts as project code.
            assert unconfined.verdict == found.verdict, command


def test_a_program_has_one_row():
    with pytest.raises(ValueError, match="two rows"):
        table.by_name([*table.ROWS, Row("ls", table.ROWS[0].handler, "")])


@pytest.mark.parametrize("option", ["--frobnicate", "--frobnicate=a", "-Y"])
def test_an_unknown_option_is_never_read_only(option):
    """Whatever a row's examples show to be read-only stops being so, unless no argument can make it act."""
    takes_any_text = words("sleep tr echo printf seq pwd test basename ps")
    kept = [
        command
        for of in table.ROWS
        for rule, _, command in examples(of)
        if rule == "read-only" and command.split()[0] not in takes_any_text
        if judge(command.replace(" ", f" {option} ", 1) if " " in command else f"{command} {option}").read_only
        or (command.split()[0] not in table.LAUNCHERS and judge(f"{command} {option}").read_only)
    ]
    assert not kept, " | ".join(kept)


def test_a_row_that_accounts_for_nothing_fails_closed(monkeypatch):
    monkeypatch.setitem(table.PROGRAMS, "careless", Row("careless", lambda run: None, ""))
    assert judge("careless").read_only
    assert {judge(f"careless {word}").rule for word in ("-x", "operand")} == {"unknown-argument"}
