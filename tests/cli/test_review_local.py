"""`reins review check` and `reins review batch`."""

import json

POSIX = {"shell": "bash", "cwd": "/home/ann/shop", "workspace": "/home/ann/shop", "home": "/home/ann"}
WINDOWS = {"shell": "pwsh", "cwd": "C:\\Users\\ann\\店", "workspace": "C:\\Users\\ann\\店", "home": "C:\\Users\\ann"}


def test_batch_gives_one_line_for_each(reins, tmp_path):
    calls = [
        {"id": "a", "command": "npm test", "other": 1, **POSIX},
        {"id": 2, "command": "gci .. -Recurse", **WINDOWS},
        {"id": "c", "command": "rm -rf dist", **POSIX},
    ]
    file = tmp_path / "调用 1.jsonl"
    file.write_bytes("\r\n\r\n".join(map(json.dumps, calls)).encode("utf-8-sig"))
    lines = [json.loads(line) for line in reins("review", "batch", file).stdout.splitlines()]
    assert [(line["id"], line["verdict"]) for line in lines] == [("a", "allow"), (2, "deny"), ("c", "allow")]
    assert all(line.keys() == {"id", "verdict", "rule", "reason"} for line in lines)
    whole = json.loads(reins("review", "batch", file, "--unconfined", "--json").stdout)
    assert [line["verdict"] for line in whole] == ["review", "deny", "allow"]


def test_batch_names_a_bad_line(reins):
    done = reins("review", "batch", "-", input='{"command": "ls"}\n{"command": "ls", "shell": "fish"}\n', status=2)
    assert "2" in done.stderr and "fish" in done.stderr


def test_check_shows_effects_and_runs_nothing(reins, stage):
    shown = reins("review", "check", "mkdir made; git push").stdout
    assert "review (publish)" in shown and "made" in shown
    assert not (stage.workspace / "made").exists()
    assert "允许" in reins("review", "check", "ls", env={"LC_ALL": "zh_CN.UTF-8"}).stdout


def test_check_reports_a_refusal(reins):
    found = json.loads(reins("review", "check", "rg x ~", "--json", status=1).stdout)
    assert (found["verdict"], found["rule"], found["hard"]) == ("deny", "wide-search", True)
    assert "search" in [effect["kind"] for effect in found["effects"]]


def test_check_prints_no_secret_and_no_escape(reins):
    for options in ((), ("--json",)):
        shown = reins("review", "check", "touch '\x1b[2J' ghp_" + "a1" * 20, *options).stdout
        assert "ghp_a1" not in shown and "\x1b" not in shown


def test_listing_saved_rules_names_a_fault_in_the_settings(stage, reins):
    stage.home.reins.mkdir(parents=True)
    (stage.home.reins / "config.toml").write_text('[[review.rules]]\nverdict = "ALLOW"\ncommand = "make"\n')
    assert "ALLOW" in reins("review", "rules", status=2).stderr
