import json


def test_every_capability_works_on_the_embedded_dsh_and_the_users_home_is_untouched(stage, reins):
    report = json.loads(reins("doctor", "--try", "--json").stdout)
    assert {row["id"]: row["state"] for row in report["checks"] if row["state"] != "ok"} == {}
    tried = {"system", "review", "undo", "sandbox", "unattended", "ports", "handoff", "aside", "plugins"}
    assert {row["id"] for row in report["checks"]} == tried
    assert not stage.home.path.exists()
