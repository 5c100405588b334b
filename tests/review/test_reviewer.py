"""One review: its route, retries, limits and language."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from dsh_reins.demo.stage import until
from tests.review.support import PUSH, failed, finished, says

CUT = {"text": says("allow"), "finish": "max-tokens"}


@pytest.mark.parametrize(("efforts", "used"), [(["off", "medium", "max"], "medium"), (["off"], None), ([], None)])
def test_the_effort_is_the_lowest_listed_that_reasons(desk, efforts, used):
    desk.dsh.info = {"efforts": efforts}
    assert desk.bash(PUSH).allow
    assert desk.dsh.requests[0]["route"].reasoning_effort == used


def test_the_settings_choose_the_model_and_add_guidance(desk):
    desk.configure('[reviewer]\nmodel = "pro"\neffort = "high"\ninstructions = "Staging is ours."')
    desk.bash(PUSH)
    [request] = desk.dsh.requests
    assert (request["route"].provider, request["route"].model, request["route"].reasoning_effort) == (
        "deepseek",
        "pro",
        "high",
    )
    assert "Staging is ours." in request["system"]


@pytest.mark.parametrize(
    ("settings", "named"), [('effort = "medium"', "off, low, high"), ("concurrency = 0", "concurrency")]
)
def test_bad_settings_ask_the_user_and_name_the_cause(desk, settings, named):
    desk.configure(f"[reviewer]\n{settings}")
    assert not desk.bash(PUSH).allow
    assert desk.dsh.requests == []
    assert named in desk.dsh.questions[0]


def test_a_passing_fault_is_retried(desk):
    desk.dsh.answers = [failed("RATE_LIMIT"), failed("SERVER"), finished(says("allow"))]
    assert desk.bash(PUSH).allow
    assert desk.dsh.questions == []


def test_a_providers_pause_is_kept_by_this_review_and_the_next(desk):
    desk.configure("[reviewer]\ntimeout_seconds = 60")
    desk.dsh.answers = [failed("RATE_LIMIT") | {"retryAfterMs": 3_600_000}, finished(says("allow"))]
    assert [desk.bash(PUSH).allow for _ in range(2)] == [False, False]
    assert (len(desk.dsh.requests), len(desk.dsh.questions)) == (1, 2)


def test_a_short_pause_is_waited_out(desk):
    times = []
    answers = iter([failed("RATE_LIMIT") | {"retryAfterMs": 200}, finished(says("allow"))])
    desk.dsh.answers = [lambda: times.append(time.monotonic()) or next(answers)]
    assert desk.bash(PUSH).allow
    assert round(times[1] - times[0], 3) >= 0.2


def test_a_model_whose_output_limit_dsh_does_not_name_is_left_to_its_own(desk):
    desk.dsh.info = {}
    desk.bash(PUSH)
    assert desk.dsh.requests[0]["maxTokens"] is None


@pytest.mark.parametrize("provider", ["", "acme"])
@pytest.mark.parametrize(("state", "said"), [({"lacksKey": True}, "no API key"), ({"isSetUp": False}, "no provider")])
def test_the_reviewers_row_warns_of_a_provider_that_cannot_answer(desk, provider, state, said):
    desk.configure(f"[reviewer]\nprovider = '{provider}'")
    assert desk.app.review.health()[0].state == "ok"
    desk.dsh.model_provider = lambda params: {"name": params["provider"], **state}
    row = desk.app.review.health()[0]
    assert (row.state, said in row.detail.render("en")) == ("warn", True)


def test_the_output_grows_after_a_cut_off_answer_up_to_the_models_limit(desk):
    desk.dsh.info = {"defaultMaxTokens": 10_000}
    desk.dsh.answers = [CUT, CUT, finished(says("allow"))]
    assert desk.bash(PUSH).allow
    assert [request["maxTokens"] for request in desk.dsh.requests] == [2048, 8192, 10_000]


@pytest.mark.parametrize(
    ("answer", "requests"), [(failed("SERVER"), 3), (failed("AUTH"), 1), (CUT, 3), (finished("Sure, go on!"), 1)]
)
def test_every_failure_ends_in_one_question(desk, answer, requests):
    desk.dsh.answers = [answer]
    assert not desk.bash(PUSH).allow
    assert (len(desk.dsh.requests), len(desk.dsh.questions)) == (requests, 1)
    assert desk.app.review.health()[0].state == "warn"


def test_a_small_context_window_narrows_the_budget(desk):
    desk.dsh.info = {"contextWindow": 8000}
    assert not desk.bash(f"{PUSH} # {'x' * 6000}").allow
    assert desk.dsh.requests == []
    assert "too large" in desk.dsh.questions[0]


@pytest.mark.parametrize(
    ("translation", "shown"), [(says("allow", "会改写历史。"), "会改写历史。"), ("junk", "It rewrites history.")]
)
def test_translating_never_changes_the_verdict(desk, translation, shown):
    desk.app.language = "zh"
    desk.dsh.answers = [finished(says("deny", "It rewrites history.")), finished(translation)]
    decision = desk.bash(PUSH)
    assert not decision.allow
    assert f"审查模型已拒绝：{shown}" in decision.reason
    assert "Simplified Chinese" in desk.dsh.requests[0]["system"]


def held(desk):
    release = threading.Event()
    desk.dsh.answers = [lambda: release.wait(60) and finished(says("allow"))]
    return release


def test_reviews_queue_and_a_local_allow_does_not(desk):
    desk.configure("[reviewer]\nconcurrency = 2")
    release = held(desk)
    with ThreadPoolExecutor(5) as pool:
        pending = [pool.submit(desk.bash, PUSH, session=f"s{n}") for n in range(5)]
        until(lambda: len(desk.dsh.requests) == 2)
        assert desk.bash("ls").allow
        assert len(desk.dsh.requests) == 2
        release.set()
        assert all(decision.result().allow for decision in pending)


@pytest.mark.parametrize("end", ["late", "cancelled"])
def test_a_queued_review_can_time_out_or_be_cancelled(desk, end):
    desk.configure("[reviewer]\nconcurrency = 1")
    release = held(desk)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(desk.bash, PUSH)
        until(lambda: desk.dsh.requests)
        desk.configure(f"[reviewer]\nconcurrency = 1\ntimeout_seconds = {0.05 if end == 'late' else 60}")
        queued = pool.submit(desk.bash, PUSH)
        if end == "cancelled":
            desk.dsh.cancelled.set()
        assert not queued.result().allow
        release.set()
    assert len(desk.dsh.requests) == 1
    assert len(desk.dsh.questions) == (end == "late")
