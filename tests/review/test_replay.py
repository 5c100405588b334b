import json

from benchmarks.session_log import append, event, write_log


def write_calls(stage, session, commands):
    given = [json.dumps({"command": command}) if command else "{not json" for command in commands]
    calls = [event("tool/call", callId=f"c{n}", name="bash", arguments=each) for n, each in enumerate(given)]
    return write_log(stage.home, session, calls, cwd=str(stage.workspace))


def test_the_suggested_rules_save_what_they_promise(stage, reins):
    commands = ["ls", "grep -r x ~", "", *["frobnicate"] * 4, *["docker compose up -d"] * 2, "touch ran"]
    write_calls(stage, "first", commands)
    write_calls(stage, "fork", commands[:5])
    append(write_calls(stage, "broken", []), [{"type": "tool/call", "seq": "garbage"}])

    before = json.loads(reins("review", "replay", "--json").stdout)
    assert (before["sessions"], before["calls"], before["deny"], len(before["unreadable"])) == (2, 10, 1, 1)
    assert [suggestion["saves"] for suggestion in before["suggestions"]] == [4, 2]
    assert not (stage.workspace / "ran").exists()

    printed = reins("review", "replay").stdout
    stage.home.reins.mkdir(exist_ok=True)
    (stage.home.reins / "config.toml").write_text(printed[printed.index("# Saves") :])
    after = json.loads(reins("review", "replay", "first", "--json").stdout)
    assert (after["allow"], after["suggestions"]) == (before["allow"] + 6, [])


def test_an_empty_home_says_so_and_stays_empty(stage, reins):
    assert "No decisions yet" in reins("review").stdout
    assert json.loads(reins("review", "--json").stdout) == {"decisions": []}
    assert "还没有" in reins("review", "stats", env={"LC_ALL": "zh_CN.UTF-8"}).stdout
    assert "has made a tool call" in reins("review", "replay").stdout
    assert "No session matches" in reins("review", "log", "nothing", status=2).stderr
    assert not stage.home.reins.exists()
