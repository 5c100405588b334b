"""What the model is told about listeners. Only a verified origin in its own session earns it any detail."""

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase

from dsh_reins.effects import Effect
from dsh_reins.locale import Text
from dsh_reins.ports.kinds import program_of
from dsh_reins.ports.records import Holder, Listener
from dsh_reins.ports.stop import name_of
from dsh_reins.ports.system import Process
from dsh_reins.redact import excerpt

MOST_ROWS = 40
MOST_NOTED = 5
_COMMAND_LIMIT = 160
# bundle/host/seams/ports.js passes on only output that has one of these.
_IN_USE = re.compile(
    r"AddrInUse|(?:address|port)\b.{0,60}?\b(?:in use|already allocated)|only one usage of each socket|\b10048\b"
    r"|(?:地址|端口).{0,30}?(?:已在使用|被占用|只允许使用一次)",
    re.I,
)
_NUMBER = re.compile(r"(?<![\w.])\d{2,5}(?!\w|\.\d)")
_ADDRESS_PORT = re.compile(
    r"(?:(?:\d+\.\d+\.\d+\.\d+|localhost|[\]*:\s]):|['\"], |\bport\b\W{0,3}|端口\W?)(\d{2,5})\b", re.I
)

IsOwn = Callable[[str], bool]
"""Whether a top-level session counts as the asker's."""


def describe(listener: Listener, is_own: IsOwn) -> Text:
    """Processes of different sessions can share a port, so each is judged by its own origin."""
    own = [holder for holder in listener.processes if holder.origin.level == "verified" and _from(holder, is_own)]
    where = Text("ports.exposed_at", endpoint=listener.endpoint) if listener.exposed else listener.endpoint
    if own:
        first = own[0]
        origin = first.origin
        by = Text("ports.terminal", id=origin.terminal) if origin.terminal else Text("ports.model_code")
        if origin.call:
            by = Text("ports.model_call", tool=origin.tool, call=origin.call, turn=origin.turn)
        how = Text("ports.model_owner", owner=name_of(first.owner)) if first.owner else Text("ports.model_loose")
        command = excerpt(first.command, _COMMAND_LIMIT)
        return Text("ports.model_own", where=where, pids=_pids(own), command=command, by=by, how=how)
    if foreign := [holder.origin.level for holder in listener.processes if _foreign(holder, is_own)]:
        return Text("ports.model_other" if "verified" in foreign else "ports.model_likely", port=listener.port)
    if not listener.processes:
        return Text("ports.model_hidden", where=where)
    key = "model_dsh" if listener.toolchain == "dsh" else "model_maybe" if listener.origin.session else "model_outside"
    program = " ".join(listener.program[:40].split())
    return Text(f"ports.{key}", where=where, pids=_pids(listener.processes), program=program)


def listing(listeners: Sequence[Listener], is_own: IsOwn) -> list[Text]:
    ranked = sorted(listeners, key=lambda listener: not any(_from(holder, is_own) for holder in listener.processes))
    lines = describe_all(ranked, is_own)
    return [*lines[:MOST_ROWS], Text("ports.model_more", count=len(lines) - MOST_ROWS)] if lines[MOST_ROWS:] else lines


def describe_all(listeners: Iterable[Listener], is_own: IsOwn) -> list[Text]:
    lines = (describe(listener, is_own) for listener in listeners)
    return list({line.render("en"): line for line in lines}.values())


def in_use(listeners: Sequence[Listener], output: str, command: str, is_own: IsOwn, *, failed: bool) -> list[Text]:
    """Who holds the port that a call could not bind. The listeners are grouped for that call's project."""
    lines = output.splitlines()
    errors = [number for number, line in enumerate(lines) if _IN_USE.search(line)]
    if not errors:
        return []
    named = {int(port) for number in errors for port in _ADDRESS_PORT.findall(lines[number])}
    # Many errors, Python's among them, do not name the port.
    near = "\n".join(line for number in errors[:MOST_NOTED] for line in lines[max(number - 10, 0) : number + 10])
    for ports in [named] if named else [_NUMBER.findall(command), _ADDRESS_PORT.findall(near)]:
        wanted = set(map(int, ports))
        if held := [listener for listener in listeners if listener.port in wanted]:
            return [Text("ports.in_use"), *describe_all(held, is_own)[:MOST_NOTED], Text("ports.in_use_next")]
    likely = [listener for listener in listeners if listener.group == "project"]
    if named or not failed:
        return []
    return [Text("ports.in_use_unknown"), *describe_all(likely, is_own)[:MOST_NOTED], Text("ports.in_use_next")]


def hits(effect: Effect, port: int, process: Process) -> bool:
    """Whether a signal would reach a listener. In doubt it does: this only informs a review."""
    target = effect.target.lower()
    if effect.by in ("pid", "port"):
        numbers = {port} if effect.by == "port" else {process.pid}
        group = effect.by == "pid" and target in ("-1", f"-{process.leader}")
        return group or any(int(number) in numbers for number in re.findall(r"\d{1,10}", target))
    if not target.strip("…"):
        return False
    names = (process.name, program_of(process), *(re.split(r"[\\/]", word)[-1] for word in process.argv[:1]))
    if effect.by == "name":
        target = target.removesuffix(".exe")
    texts = [name.lower().removesuffix(".exe") for name in names]
    if effect.by == "pattern":
        texts.append(" ".join(process.argv).lower())
    return any(fnmatchcase(text, target) or _resembles(target, text) for text in texts)


def _resembles(pattern: str, text: str) -> bool:
    """A model's regular expression is never run: it could take for ever. Its plain words must appear, in order."""
    plain = re.sub(r"\[(\w)\]", r"\1", pattern)
    for branch in plain.split("|"):
        words, at = re.findall(r"[\w-]+", re.sub(r"\\\w|\[[^\]]*\]|\{[^}]*\}|.[?*]", " ", branch)), 0
        for word in words:
            if (at := text.find(word, at)) < 0:
                break
            at += len(word)
        else:
            return True
    return False


def _from(holder: Holder, is_own: IsOwn) -> bool:
    return holder.origin.top_session is not None and is_own(holder.origin.top_session)


def _foreign(holder: Holder, is_own: IsOwn) -> bool:
    return holder.origin.marked or (holder.origin.session is not None and not _from(holder, is_own))


def _pids(holders: Sequence[Holder]) -> str:
    return ", ".join(str(holder.pid) for holder in holders[:8]) + (", …" if holders[8:] else "")
