"""Sessions of any length that real DSH opens: a recorded turn, repeated with other words and ids."""

import json
import random
import uuid
from collections.abc import Iterator, Sequence

from benchmarks.session_log import Event, append, frame, read_log
from dsh_reins.demo.stage import RunningWeb
from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.scripted import Reply

_WORDS = "the parser cache returns a token list when 配置 文件 is missing so retry with index 日志 value error"


def record(web: RunningWeb) -> str:
    """A session whose second turn is the pattern for all the rest."""
    (web.stage.workspace / "NAME.py").write_text("TEXT TEXT TEXT", encoding="utf-8")
    session = web.session()
    web.api.command(session, "/permission workspace-write")
    web.play(session, "Understood.", saying="Never push to main.")
    read = Reply("TEXT", calls=(("read", {"file_path": "NAME.py"}),))
    shell = Reply("TEXT", calls=(("bash", {"command": "cat NAME.py | head -n 40", "description": "Look"}),))
    web.play(session, *[read, read, shell] * 6, "TEXT", saying="Please look at NAME.py: TEXT")
    return session


def lengthened(home: Home, recorded: str, size: int, names: Sequence[str]) -> None:
    """Writes a session of about `size` events under each name. They differ in nothing else."""
    log = logs.find(home, recorded)
    assert log
    header, *events = read_log(log)
    added = home.path / "added.zstd"
    append(added, _turns(events, size))
    for name in names:
        own = json.loads(json.dumps([header, *events]).replace(recorded, name))
        folder = log.parent.with_name(name)
        folder.mkdir()
        (folder / log.name).write_bytes(frame(own[:1]) + frame(own[1:]) + added.read_bytes())
    added.unlink()


def _turns(events: list[Event], size: int) -> Iterator[Event]:
    start = max(index for index, event in enumerate(events) if event["type"] == "turn/start")
    kept = [event for event in events[start:] if not event["type"].startswith(("agent/inbox", "job/", "session"))]
    pattern, chance = json.dumps(kept), random.Random(size)
    for turn, first in enumerate(range(len(events), size, len(kept)), events[start]["data"]["turn"] + 1):
        words = " ".join(chance.choices(_WORDS.split(), k=50))
        text = pattern.replace('"call_', f'"call_{turn}_').replace("NAME", f"module_{turn}").replace("TEXT", words)
        seqs = {event["seq"]: first + index for index, event in enumerate(kept)}
        for event in json.loads(text):
            event["seq"], data = seqs[event["seq"]], event["data"]
            if "sourceEventSeqs" in event:
                event["sourceEventSeqs"] = [seqs[source] for source in event["sourceEventSeqs"]]
            if "turn" in data:
                data["turn"] = turn
            if "id" in (message := data.get("message", data)):
                message["id"] = str(uuid.uuid4())
            yield event
