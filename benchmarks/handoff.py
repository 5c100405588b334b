"""A handoff of a long session on real DSH, and reading its past. The scripted model answers at once."""

import json
import random
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import Figure, command, median_ms
from dsh_reins.app import App
from dsh_reins.demo.stage import RunningWeb, Stage
from dsh_reins.dsh import logs
from dsh_reins.dsh.scripted import Reply, ScriptedModel

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SIZES = (15_000, 150_000)
RUNS = 3
_WORDS = "the parser cache returns a token list when 配置 文件 is missing so retry with index 日志 value error"
_Event = dict[str, Any]


def run(quick: bool) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=Path.home()) as root, ScriptedModel() as model:
        model.record = False
        stage = Stage(Path(root), model)
        stage.install()
        with stage.web() as web:
            sizes = SIZES[:1] if quick else SIZES
            sessions = {size: _recorded(web) for size in sizes}
        for size, session in sessions.items():
            _lengthen(stage, session, size)
        with stage.web() as web:
            times = {size: _handoffs(web, session) for size, session in sessions.items()}
        for size, session in sessions.items():
            first, *again = times[size]
            limit = 1000 if size == SIZES[0] else 10 * times[SIZES[0]][0]
            yield Figure(f"/handoff, {size:,} events", first, "ms", f"≤ {limit:.0f} ms", first <= limit)
            yield Figure(f"/handoff, {size:,} events, again after a restore", min(again), "ms")
            yield from _reading(stage, session, size)


def _handoffs(web: RunningWeb, session: str) -> list[float]:
    """From the command to the source's archiving. DSH has the session loaded, as it has any session in use."""
    web.api.command(session, "/reins")
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        answer = web.api.command(session, "/handoff")
        times.append((time.perf_counter() - start) * 1000)
        if answer["kind"] != "success":
            raise RuntimeError(answer["text"])
        web.api.command(session, "/handoff --restore")
    return times


def _reading(stage: Stage, session: str, size: int) -> Iterator[Figure]:
    app = App(stage.home)
    successor = app.lineage.chain(session)[1]
    actions: dict[str, Callable[[], object]] = {
        "history search": lambda: app.handoff.history(successor, "retry 配置文件", "", 0),
        "history read": lambda: app.handoff.history(successor, "", f"g1:{size // 2}", 0),
        "reins handoff preview": command([sys.executable, "-m", "dsh_reins", "handoff", "preview", session], stage.env),
    }
    for name, action in actions.items():
        yield Figure(f"{name}, {size:,} events", median_ms(action, RUNS), "ms")
    app.store.close()


def _recorded(web: RunningWeb) -> str:
    """A session whose second turn is the pattern for all the rest."""
    (web.stage.workspace / "NAME.py").write_text("TEXT TEXT TEXT", encoding="utf-8")
    session = web.session()
    web.api.command(session, "/permission workspace-write")
    web.play(session, "Understood.", saying="Never push to main.")
    read = Reply("TEXT", calls=(("read", {"file_path": "NAME.py"}),))
    shell = Reply("TEXT", calls=(("bash", {"command": "cat NAME.py | head -n 40", "description": "Look"}),))
    web.play(session, *[read, read, shell] * 6, "TEXT", saying="Please look at NAME.py: TEXT")
    return session


def _lengthen(stage: Stage, session: str, size: int) -> None:
    """Append copies of the last turn, each with its own words and ids, while no DSH runs."""
    log = logs.find(stage.home, session)
    assert log
    with zstd.open(log) as file:
        events: list[_Event] = [json.loads(line) for line in file][1:]
    start = max(index for index, event in enumerate(events) if event["type"] == "turn/start")
    pattern = [event for event in events[start:] if not event["type"].startswith(("agent/inbox", "job/", "session"))]
    seq, turn, chance = len(events), events[start]["data"]["turn"], random.Random(size)
    with log.open("ab") as file:
        while seq < size:
            turn += 1
            lines = _copy(pattern, seq, turn, chance)
            file.write(zstd.compress("".join(lines).encode(), options={zstd.CompressionParameter.checksum_flag: 1}))
            seq += len(lines)


def _copy(pattern: list[_Event], seq: int, turn: int, chance: random.Random) -> list[str]:
    seqs = {event["seq"]: seq + index for index, event in enumerate(pattern)}
    name, words = f"module_{turn}", " ".join(chance.choices(_WORDS.split(), k=50))
    lines = []
    for event in json.loads(json.dumps(pattern).replace('"call_', f'"call_{turn}_')):
        event["seq"] = seqs[event["seq"]]
        if "sourceEventSeqs" in event:
            event["sourceEventSeqs"] = [seqs[source] for source in event["sourceEventSeqs"]]
        data = event["data"]
        if "turn" in data:
            data["turn"] = turn
        if "id" in (message := data.get("message", data)):
            message["id"] = str(uuid.uuid4())
        lines.append(json.dumps(event, ensure_ascii=False).replace("NAME", name).replace("TEXT", words) + "\n")
    return lines
