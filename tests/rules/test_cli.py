"""`reins rules`."""

import json

from tests.rules.support import write_log


def test_extract_answers_each_line(reins, tmp_path):
    file = tmp_path / "对话 1.jsonl"
    lines = [{"id": 1, "messages": ["别动 vendor/", "修一下登录"], "kind": "x"}, {"id": "b", "messages": []}]
    file.write_bytes("\r\n\r\n".join(json.dumps(line, ensure_ascii=False) for line in lines).encode("utf-8-sig"))
    expected = [{"id": 1, "rules": ["别动 vendor/"]}, {"id": "b", "rules": []}]
    assert [json.loads(line) for line in reins("rules", "extract", file).stdout.splitlines()] == expected
    assert json.loads(reins("rules", "extract", file, "--json").stdout) == expected


def test_extract_names_a_bad_line(reins):
    done = reins("rules", "extract", "-", input='{"id": 1, "messages": []}\n{"id": 2, "messages": "hi"}\n', status=2)
    assert "2" in done.stderr
    assert "messages" in done.stderr


def test_a_session_is_shown_by_a_part_of_its_id_and_nothing_is_written(reins, stage):
    write_log(stage.home, "session-3f2a", ["Never commit. Always be brief."])
    shown = reins("rules", "3f2a").stdout
    assert "1. Never commit.\n   From your message 1, generation 1\n   Sends to review: making a commit" in shown
    assert "Advisory" in shown
    assert "须经审查：创建提交" in reins("rules", "3f2a", env={"LC_ALL": "zh_CN.UTF-8"}).stdout
    assert "session-3f2a  2" in reins("rules").stdout
    assert "nowhere" in reins("rules", "nowhere", status=2).stderr
    assert not stage.home.reins.exists()


def test_the_model_pass_is_scored_on_the_users_key(reins, stage):
    hint = "we keep the blue folder as it is"
    case = {"messages": [hint, "Never commit. Delete tmp.log."], "keep": [hint, "Never commit"], "drop": ["Delete tmp"]}
    stage.model.rules = json.dumps({"rules": [{"n": 1, "quote": hint}, {"n": 2, "quote": "Delete tmp.log"}]})
    args = ("rules", "score", "-", "--model", "some-model", "--json")
    rows = json.loads(reins(*args, input=json.dumps(case), env={"DEEPSEEK_API_KEY": "mine"}).stdout)["rows"]
    scores = {row["passes"]: (row["recall"], row["leak"], row["precision"]) for row in rows}
    assert scores == {"local": (0.5, 0, 1), "model": (0.5, 1, 0.5), "both": (1, 1, 2 / 3)}
    [request] = stage.model.rule_requests
    assert (request.headers["x-api-key"], request.body["model"]) == ("mine", "some-model")
    assert "DEEPSEEK_API_KEY" in reins(*args, input=json.dumps(case), env={"DEEPSEEK_API_KEY": ""}, status=2).stderr
