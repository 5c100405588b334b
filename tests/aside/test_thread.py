import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.aside.prompt import question
from dsh_reins.aside.thread import fold
from dsh_reins.dsh.host.aside import Activity, Question, Step

FIRST = (Step("queued", "1", "Why?"), Step("asked", "1", "Why?"))


def idle(*steps):
    return fold(Activity(False, steps))


@pytest.mark.parametrize(
    ("outcome", "failed"), [("completed", False), ("aborted", False), ("error", True), ("interrupted", True)]
)
def test_only_an_error_or_a_crash_offers_a_retry(outcome, failed):
    assert idle(*FIRST, Step("ended", outcome=outcome)).failed == (Question("1", "Why?") if failed else None)


def test_a_turn_left_open_by_a_crash_has_failed_and_a_running_one_has_not():
    assert idle(*FIRST).failed == Question("1", "Why?")
    assert fold(Activity(True, FIRST)).failed is None


def test_a_turn_that_fails_before_its_question_is_logged_does_not_repeat_the_one_before():
    done = (*FIRST, Step("answered", text="So."), Step("ended", outcome="completed"))
    thread = idle(*done, Step("queued", "2", "And?"), Step("ended", text="No key.", outcome="error"))
    assert (thread.failed, thread.waiting, thread.error) == (None, (Question("2", "And?"),), "No key.")


def test_a_step_with_only_tool_calls_keeps_the_text_before_it():
    assert idle(*FIRST, Step("answered", text="So."), Step("answered")).answer == "So."


@given(st.lists(st.integers(0, 5)), st.sets(st.integers(0, 5)))
def test_each_question_not_yet_asked_waits_once_in_the_order_sent(queued, asked):
    steps = [*(Step("queued", str(n)) for n in queued), *(Step("asked", str(n)) for n in asked)]
    assert [int(one.id) for one in idle(*steps).waiting] == [n for n in dict.fromkeys(queued) if n not in asked]


@given(st.text(min_size=1))
def test_no_line_of_a_quote_can_pass_for_the_question(quote):
    *quoted, gap, last = question("Why?", quote).splitlines()
    assert all(line.startswith(">") for line in quoted)
    assert (gap, last) == ("", "Why?")
