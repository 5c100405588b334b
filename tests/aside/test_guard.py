import pytest

from dsh_reins.aside.guard import decide
from dsh_reins.dsh.calls import Call
from dsh_reins.locale import Text

WHY = Text("base.plain", text="It holds secrets.")


def bash(**arguments):
    return Call(tool="bash", arguments={"command": "ls", **arguments}, sandbox="read-only", aside=True)


def test_an_allowed_read_runs_with_no_grant():
    decision = decide(bash(), read_only=True, verdict="allow", reason=WHY)
    assert (decision.allow, decision.grant) == (True, "")


@pytest.mark.parametrize(("read_only", "verdict"), [(False, "allow"), (True, "review"), (True, "deny"), (True, "")])
def test_anything_else_is_refused_with_the_way_out(read_only, verdict):
    decision = decide(bash(), read_only=read_only, verdict=verdict, reason=WHY)
    assert (decision.allow, decision.code) == (False, "aside-read-only")
    assert "promote" in decision.reason
    assert ("It holds secrets." in decision.reason) == (verdict == "deny")


@pytest.mark.parametrize("mode", ["workspace-write", "danger-full-access"])
def test_even_a_read_may_not_leave_the_sandbox(mode):
    assert not decide(bash(sandbox_permissions=mode), read_only=True, verdict="allow", reason=WHY).allow
