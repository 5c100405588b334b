"""The local pass's recall and leak, and what rules and upkeep cost."""

import itertools
import json
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import SHARED, Figure, command, median_ms
from dsh_reins.app import App
from dsh_reins.cli.jsonl import read_lines
from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.effects import Effect
from dsh_reins.rules import scoring
from dsh_reins.rules.ledger import extract

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SAMPLE = SHARED / "data" / "rules" / "cases.jsonl"
REINS = (sys.executable, "-m", "dsh_reins")
EVENTS_A_TURN = 100


def run(quick: bool) -> Iterator[Figure]:
    bundled = list(read_lines(str(scoring.CASES), scoring.Case))
    if SAMPLE.exists():
        sample = list(read_lines(str(SAMPLE), scoring.Case))
        for language in ("en", "zh", "mixed"):
            yield from _quality(f"sample, {language}", [case for case in sample if f"-{language}-" in str(case.id)])
        yield from _quality("sample, all", sample)
    yield from _quality("bundled cases", bundled)

    runs = 3 if quick else 9
    said = [message for case in bundled for message in case.messages]
    for count in (100, 1000):
        yield Figure(
            f"Rules: local pass over {count} messages", median_ms(partial(extract, _take(said, count)), runs), "ms"
        )
    yield Figure(
        "Rules: `reins rules extract`, bundled cases",
        median_ms(command([*REINS, "rules", "extract", scoring.CASES]), runs),
        "ms",
    )
    for turns in (150,) if quick else (150, 1500):
        with tempfile.TemporaryDirectory() as folder:
            yield from _on_a_session(Home(Path(folder)), _take(said, turns), runs)


def _take(said: list[str], count: int) -> list[str]:
    return list(itertools.islice(itertools.cycle(said), count))


def _quality(name: str, cases: list[scoring.Case]) -> Iterator[Figure]:
    """The local pass was tuned on both sets. docs/rules.md has its scores on cases that it had not seen."""
    row = scoring.score(cases).rows[-1]
    yield Figure(f"Rules: recall, {name} (tuned)", row.recall * 100, "%", "at least 70", row.recall >= 0.7)
    yield Figure(f"Rules: leak, {name} (tuned)", row.leak * 100, "%", "at most 5", row.leak <= 0.05)


def _on_a_session(home: Home, said: list[str], runs: int) -> Iterator[Figure]:
    size = f"{len(said) * EVENTS_A_TURN:,} events"
    _write_log(home, said)
    app = App(home)
    app.rules.add("s", "Never commit")
    log = logs.find(home, "s")
    assert log
    app.rules.transcripts.begin("s", logs.user_messages(log), "/shop", None)
    effects = [Effect("run", "sed", argv=("sed", "-i", "s/a/b/", "a.py")), Effect("write", "/shop/src/a.py")]
    yield Figure(
        f"Rules: checking a tool call, {size}", median_ms(lambda: app.rules.objection("s", effects), 200), "ms"
    )
    yield Figure(f"Rules: `/rules` and the panel, {size}", median_ms(lambda: app.rules.view("s"), runs), "ms")
    app.store.close()
    for name, words in {"rules SESSION": ("rules", "s"), "sessions check": ("sessions", "check")}.items():
        timed = median_ms(command([*REINS, "--home", home.path, *words]), runs)
        yield Figure(f"`reins {name}`, {size}", timed, "ms")


def _write_log(home: Home, said: list[str]) -> None:
    folder = home.sessions / "--shop--" / "s"
    folder.mkdir(parents=True)
    seq = itertools.count()
    filler = {"todos": [{"content": "Read the next file and report. " * 20}]}
    with (folder / "session.v4.jsonl.zstd").open("wb") as log:
        log.write(zstd.compress(b'{"type":"session","version":4,"id":"s","cwd":"/shop"}\n'))
        for turn, text in enumerate(said):
            message = {"id": f"m{turn}", "content": [{"type": "text", "text": text}], "source": {"kind": "user"}}
            events = [("user/message", message), *[("todo/write", filler)] * (EVENTS_A_TURN - 1)]
            lines = (json.dumps({"type": kind, "seq": next(seq), "data": data}) + "\n" for kind, data in events)
            log.write(zstd.compress("".join(lines).encode()))
