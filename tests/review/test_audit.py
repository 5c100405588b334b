import sqlite3
from concurrent.futures import ThreadPoolExecutor

from tests.review.support import PUSH, finished, says

TOKEN = "ghp_abcdefghij0123456789abcd"


def stored(desk):
    return b"".join(path.read_bytes() for path in desk.app.home.reins.iterdir()).decode(errors="replace")


def test_no_argument_is_stored(desk):
    for command in ("cat MARK.txt", "git push MARK", "rm -rf ~/MARK", "MARK --now", "cat ~/.ssh/MARK"):
        desk.bash(command)
    desk.call("write", {"file_path": "/etc/MARK", "content": "MARK"})
    assert desk.app.review.stats(None).calls == 6
    assert "mark" not in stored(desk).lower()


def test_arguments_are_kept_on_request_and_secrets_never(desk):
    desk.configure("[reviewer]\naudit_arguments = true")
    desk.dsh.answers = [finished(says("deny", f"It sends {TOKEN}."))]
    desk.bash(f"git push https://{TOKEN}@example.test/MARK")
    [row] = desk.app.review.log(None, "all", 9)
    assert row.action == "git push https://[redacted]@example.test/MARK"
    assert TOKEN not in stored(desk)


def test_the_audit_is_bounded(desk):
    desk.configure("[reviewer]\naudit_entries = 5")
    for number in range(12):
        desk.bash("ls", call_id=f"c{number}")
    assert [row.call_id for row in desk.app.review.log(None, "all", 99)] == ["c11", "c10", "c9", "c8", "c7"]


def test_totals_and_filters_follow_the_chain(desk):
    desk.app.lineage.add_generation("s1", "s2")
    desk.bash("ls")
    desk.bash(PUSH)
    desk.bash("grep -r x ~", session="s2")
    desk.bash("ls", session="other")
    stats = desk.app.review.stats("s2")
    assert (stats.calls, stats.refused, stats.model_calls, stats.model_calls_saved) == (3, 1, 1, 2)
    assert stats.prompt_bytes > 1000
    assert [row.by for row in desk.app.review.log("s1", "reviewed", 9)] == ["model"]
    assert [row.by for row in desk.app.review.log("s1", "refused", 9)] == ["guard"]


def test_a_verdict_does_not_wait_for_a_locked_audit(desk):
    desk.bash("ls")
    with ThreadPoolExecutor(2) as pool, sqlite3.connect(desk.app.store.path) as other:
        desk.dsh.spawn = pool.submit
        other.execute("BEGIN IMMEDIATE")
        assert all(desk.bash("touch a").allow for _ in range(20))
        other.rollback()
    assert desk.app.review.stats(None).calls == 21
    assert desk.dsh.notices == []
