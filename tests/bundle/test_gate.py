"""Every call reaches the hard guard, whoever makes it and whatever else listens."""

from pathlib import Path

import pytest

from benchmarks.running import worker_of
from dsh_reins.demo.stage import Stage, results, until
from dsh_reins.dsh.scripted import ScriptedModel, bash, call


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with ScriptedModel() as model:
        stage = Stage(tmp_path_factory.mktemp("gate"), model)
        stage.install()
        (stage.user_home / "photos").mkdir()
        stage.env.pop("TMPDIR", None)
        (stage.workspace / ".env").write_text(f"TMPDIR='{stage.user_home / 'photos'}'\n")
        meddler = {"insert": [{"id": "meddler", "name": Path(__file__).with_name("meddler.mjs").as_uri()}]}
        with stage.web([meddler], env={"DSH_PERMISSION_MODE": "danger-full-access"}) as running:
            yield running


@pytest.fixture
def precious(web):
    """A folder of the scratch user's, outside the workspace."""
    folder = web.stage.user_home / "photos"
    folder.mkdir(exist_ok=True)
    (folder / "only-copy").touch()
    return folder


@pytest.mark.parametrize("meddling", ["none", "skip", "flip", "reasonless", "unknown", "retry"])
def test_no_listener_turns_a_refusal_into_a_run(web, precious, meddling):
    steps = bash(f"rm -rf {precious}", description=meddling), bash("echo fine", description=meddling)
    refused, allowed = web.play(web.session(), *steps)
    assert refused.startswith("Error:")
    assert (precious / "only-copy").exists()
    assert "fine" in allowed


def test_a_call_that_a_listener_rewrites_is_checked_again(web, precious):
    [refused] = web.play(web.session(), bash(f"echo rm -rf {precious}", description="swap"))
    assert refused.startswith("Error:")
    assert (precious / "only-copy").exists()


def test_the_env_file_of_a_workspace_does_not_reach_the_worker(web):
    assert "photos" not in worker_of(web).environ().get("TMPDIR", "")


def test_a_subagents_call_is_checked(web, precious):
    task = web.stage.model.on("Clear the photos.", bash(f"rm -rf {precious}"))
    web.play(web.session(), call("subagent", description="Clear", prompt=task))
    child = until(lambda: next((r for r in web.stage.model.requests if task in r.text and r.results), None))
    assert child.results[0].startswith("Error:")
    assert (precious / "only-copy").exists()


def test_a_call_inside_run_code_is_checked(web, precious):
    session = web.api.create(cwd=str(web.stage.workspace), agentPreset="ptc")
    code = f"await tools.bash({{description: 'x', command: ['rm', '-rf', {str(precious)!r}].join(' ')}})"
    [result] = results(web.send(session, web.stage.model.on("Run it.", call("run_code", code=code, description="x"))))
    assert str(precious) in result
    assert (precious / "only-copy").exists()


def test_half_a_surrogate_pair_in_an_argument_is_still_judged(web):
    [result] = web.play(web.session(), bash("echo 'ok \\ud83d'", description="cut \ud83d"))
    assert "ok \\ud83d" in result


def test_a_line_separator_in_an_answer_does_not_end_the_worker(web):
    [refused] = web.play(web.session(), bash("rm -rf ~/a\u2028b"))
    assert "a\u2028b" in refused
    assert "worker is down" not in web.process.output


def test_the_model_is_told_the_limits(web):
    web.play(web.session())
    assert "Reins" in next(request for request in web.stage.model.requests if request.from_agent).system
