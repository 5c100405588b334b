import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.call_steps import Cleared
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host.unattended import Finished
from dsh_reins.unattended.loops import LONGEST_CYCLE, LoopWatch, waits


def ran(command, text="", failed=True, **more):
    return Finished("bash", {"command": command, **more}, failed, text)


def verdicts(calls):
    """After which calls, counted from 1, the agent is told or paused."""
    watch = LoopWatch()
    found = ((number, watch.add([call])) for number, call in enumerate(calls, 1))
    return [(number, loop.must_pause) for number, loop in found if loop][:2]


@given(st.integers(1, LONGEST_CYCLE), st.integers(0, 40), st.data())
def test_any_short_cycle_with_a_failure_is_told_at_twelve_rounds_and_paused_at_fifteen(length, before, data):
    failing = data.draw(st.sets(st.integers(0, length - 1), min_size=1))
    cycle = [ran(f"step {number}", failed=number in failing) for number in range(length)]
    earlier = [ran(f"other {number}") for number in range(before)]
    assert verdicts(earlier + cycle * 20) == [(before + 12 * length, False), (before + 15 * length, True)]


@pytest.mark.parametrize(
    "noise",
    [
        "1 failed in 0.{0}s",
        "12:00:{0:02} refused",
        "took {0}ms",
        "pid 48{0:03}",
        "at 0x7f3a9c{0:04x}",
        "/tmp/tmpab{0}cd_x",
    ],
)
def test_times_addresses_and_a_new_description_do_not_hide_a_loop(noise):
    assert verdicts(ran("npm test", noise.format(n), description=f"Try {n}") for n in range(20))[1] == (15, True)


@pytest.mark.parametrize(
    "round_of",
    [
        lambda n: [ran("ls", failed=False)],
        lambda n: [ran("pytest | tail -1", "3 passed, 0 failed, no errors, failures: 0", failed=False)],
        lambda n: [ran("cat errors.py", "class ParseError", failed=False)],
        lambda n: [ran("pytest", f"{60 - n} failed")],
        lambda n: [ran(f"cat part{n}", "No such file")],
        lambda n: [Finished("edit", {"new_string": f"x = {n}"}, False, "Edited."), ran("pytest", "1 failed")],
    ],
    ids=["no failure", "piped success", "only a word", "progress", "other calls", "edit then test"],
)
def test_what_is_not_a_loop(round_of):
    assert verdicts(call for n in range(50) for call in round_of(n)) == []


@pytest.mark.parametrize("command", ["npm test 2>&1 | tail -20", "make; echo $?", "pytest || true"])
@pytest.mark.parametrize("text", ["1 failed, 10 passed", "TypeError: x is undefined", "ls: No such file or directory"])
def test_a_hidden_exit_status_does_not_hide_a_loop(command, text):
    assert verdicts([ran(command, text, failed=False)] * 20) == [(12, False), (15, True)]


@pytest.mark.parametrize(("changing", "expected"), [({5}, [16, 19]), (range(60), [48, 51])])
def test_a_change_to_a_file_puts_the_count_back_but_not_for_ever(changing, expected):
    watch, found = LoopWatch(), []
    for number in range(1, 60):
        if number in changing:
            watch.files_changed()
        found += [number] if watch.add([ran("pytest --junitxml=report.xml", "1 failed")]) else []
    assert found[:2] == expected


def test_an_agent_is_told_before_it_is_paused_even_if_it_repeats_in_one_step():
    watch = LoopWatch()
    assert not watch.add([ran("make")] * 40).must_pause
    assert watch.add([ran("make")] * 3).must_pause


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sleep 5; curl -f localhost:3000", True),
        ("kubectl wait --for=condition=ready pod/a", True),
        ("gh run watch 7 --exit-status", True),
        ("curl -f --retry 3 localhost:3000", True),
        ("python -c 'import time; time.sleep(3); exit(1)'", True),
        ("curl -f localhost:3000", False),
        ("pytest tests/test_sleep.py -k wait", False),
    ],
)
def test_polling_is_told_by_its_wait(app, tmp_path, command, expected):
    call = Call(tool="bash", arguments={"command": command}, cwd=str(tmp_path), workspace=str(tmp_path))
    assert waits(Cleared(call, app.policy.assess(call).effects)) == expected
