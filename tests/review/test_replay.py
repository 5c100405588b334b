import json


def write_log(stage, session, commands, tail=""):
    folder = stage.home.sessions / "--project--" / session
    folder.mkdir(parents=True)
    lines = [{"type": "session", "version": 4, "id": session, "cwd": str(stage.workspace)}]
    for number, command in enumerate(commands, 1):
        arguments = json.dumps({"command": command}) if command else "{not json"
        data = {"callId": f"{command}{number}", "name": "bash", "arguments": arguments}
        lines.append({"type": "tool/call", "seq": number, "time": number, "data": data})
    (folder / "session.v4.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines) + tail)


def test_the_suggested_rules_save_what_they_promise(stage, reins):
    commands = ["ls", "grep -r x ~", "", *["frobnicate"] * 4, *["docker compose up -d"] * 2, "touch ran"]
    write_log(stage, "first", commands)
    write_log(stage, "fork", commands[:5])
    write_log(stage, "broken", [], tail="garbage\n")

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
