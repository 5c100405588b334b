"""From two observations to faults: whatever a trial shows that its baseline does not."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from dsh_reins.locale import Text
from dsh_reins.plugins.findings import Fault, Stage, fault, headline, place_in
from dsh_reins.plugins.layout import MANIFEST, OFFICIAL
from dsh_reins.plugins.trial.record import Hook, Observation, Page, Row, Start, Turn

_ROW_ORDER = ("import", "failed", "nested", "loading", "pending")
_NAME_TAKEN = re.compile(r"has been registered|already (?:registered|declared|exists)|duplicate", re.IGNORECASE)
_SKIPPED = re.compile(r'skipping profile bundle "([^"]+)": (?:Error: )?(.*)')
_DSH_OWN_FAILURE = re.compile(r"^(?:dsh: startup failed|\w*Error: dsh:)", re.MULTILINE)


def faults(seen: Observation, base: Observation) -> list[Fault]:
    """The likeliest cause first. A step that fails in the baseline too shows nothing, and is left out."""
    found = list(_start(seen.start, base.start))
    if seen.turn and base.turn and not base.turn.problem:
        found += _turn(seen.turn, base.turn, [hook for hook in seen.start.hooks if hook not in base.start.hooks])
    if seen.restart and restarts(base):
        known = {(each.code, each.subject) for each in found}
        for each in _start(seen.restart, base.restart or base.start):
            if (each.code, each.subject) not in known:
                cause = Text("plugins.second_start", cause=each.cause)
                found.append(replace(each, stage="restart", code=f"restart-{each.code}", cause=cause))
        if seen.reopen:
            found.append(fault("restart", "reopen", error=seen.reopen))
        if seen.reopen_without:
            found.append(fault("restart", "reopen_without", error=seen.reopen_without))
    if seen.page and (base.page is None or base.page.state == "ok"):
        found += _page(seen.page, base.page)
    return found


def _skipped(name: str, reason: str) -> Fault:
    """DSH's own reason for leaving a bundle out. Version ranges are its to judge."""
    code = "version_range" if "is incompatible with" in reason else "skipped"
    return fault("manifest", code, error=reason.partition(" Running it")[0], file=MANIFEST, subject=name)


def skipped_in(output: str) -> dict[str, Fault]:
    return {name: _skipped(name, reason) for name, reason in _SKIPPED.findall(output)}


def is_up(start: Start) -> bool:
    return start.ready and start.status is None and not start.stall


def restarts(seen: Observation) -> bool:
    return seen.left_no_trace or (seen.restart is not None and is_up(seen.restart) and not seen.reopen)


def ending(start: Start, base: Start | None = None) -> Fault | None:
    """Why DSH is not up, if it is not."""
    if is_up(start):
        return None
    seconds = round(start.seconds)
    if start.status is None:
        if start.ready or place_in(start.stall)[0]:
            return fault("alive" if start.ready else "start", "busy", error=start.stall)
        loading = [row for row in start.rows if row.state == "loading"]
        if row := min(loading, key=lambda row: row.name.startswith(OFFICIAL), default=None):
            return fault("start", "never_settles", subject=_named(row), seconds=seconds)
        return fault("start", "hang", error=_news(start, base), seconds=seconds)
    stage: Stage = "alive" if start.ready else "start"
    if place_in(start.exit_call)[0]:
        return fault(stage, "exit", error=start.exit_call, status=start.status)
    if own := _DSH_OWN_FAILURE.search(start.output):
        return fault(stage, "refused", error=_flattened(start.output[own.start() :], base))
    error = start.crash or _news(start, base)
    return fault(stage, "late_crash" if start.ready else "crash", error=error, status=start.status)


def _start(start: Start, base: Start) -> Iterator[Fault]:
    if ended := ending(start, base):
        yield ended
    if not start.ready:
        return
    yield from skipped_in(_news(start, base)).values()
    usual = {row.key for row in base.rows}
    rows = [row for row in start.rows if row.key not in usual]
    for row in sorted(rows, key=_rank):
        code = f"row_{row.state}"
        if row.state == "import" and "does not provide an export" in row.error:
            code = "row_export"
        elif row.state == "failed" and re.match(r"ValidationError|.*invalid config", row.error):
            code = "row_config"
        elif row.state != "pending" and row.name.startswith(OFFICIAL):
            code = "row_victim"
        yield fault("rows", code, error=row.error, subject=_named(row))


def _rank(row: Row) -> tuple[bool, bool, bool, int]:
    """A pending row is the victim of whatever should have served it, and DSH's own rows are mostly victims.

    The one that found its name taken is the first of them: the others fail on whatever took its place.
    """
    taken = _NAME_TAKEN.search(headline(row.error))
    return row.state == "pending", row.name.startswith(OFFICIAL), not taken, _ROW_ORDER.index(row.state)


def _named(row: Row) -> str:
    return row.name if row.id in ("", row.name) else f"{row.id} ({row.name})"


def _turn(turn: Turn, base: Turn, hooks: list[Hook]) -> Iterator[Fault]:
    for name, why in turn.bad_tools:
        if (name, why) not in base.bad_tools:
            yield fault("turn", "tool_schema", error=why, subject=name)
    if turn.problem:
        found = fault("turn", f"turn_{turn.problem}", error=turn.error)
        if hooks:
            hook = hooks[-1]
            cause = Text(f"plugin_faults.hook_{hook.state}", event=hook.event, owner=hook.owner, cause=found.cause)
            error = hook.error or found.error
            file, line = place_in(error)
            found = replace(found, cause=cause, error=error, file=file, line=line, suspect=hook.owner)
        yield found


def _page(page: Page, base: Page | None) -> Iterator[Fault]:
    if page.state not in ("ok", "no-browser"):
        yield fault("browser", f"page_{page.state}", error=page.error)
    usual = {crash.partition("\n")[0] for crash in base.crashes} if base else set()
    for crash in page.crashes:
        if crash.partition("\n")[0] not in usual:
            yield fault("browser", "page_part", error=crash)


def _news(start: Start, base: Start | None) -> str:
    """The output, less what the baseline prints too."""
    usual = set(base.output.splitlines()) if base else set()
    return "\n".join(line for line in start.output.splitlines() if line not in usual and "dsh web: " not in line)


def _flattened(report: str, base: Start | None) -> str:
    """DSH's account of a failed start, less the rows that fail in the baseline too, with its gist on the first line."""
    for row in base.rows if base else ():
        report = re.sub(rf"^  {re.escape(row.id)}\n(?:    .*\n)*", "", report, flags=re.MULTILINE)
    report = re.sub(r"^Failed plugins.*\n(?=\n)", "", report, flags=re.MULTILINE)
    gist = (line.strip() for line in report.splitlines() if not line.lstrip().startswith("at "))
    return "Error: " * report.startswith("dsh:") + " ".join(" ".join(gist).split())[:480] + "\n    at DSH\n" + report
