"""Limits on a run's time, steps and tokens: reading them from chat, and telling when one is reached."""

import re
from typing import get_args

from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.unattended.records import Limit, Measure, Run
from dsh_reins.unattended.settings import MOST, UnattendedSettings

MEASURES: tuple[Measure, ...] = get_args(Measure)

_MULTIPLES = {"": 1, "k": 1000, "m": 1_000_000, "万": 10_000}
_SECONDS = {"h": 3600, "小时": 3600, "m": 60, "分钟": 60, "s": 1, "秒": 1}
_NUMBER = r"(?P<number>\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)"
_COUNT = rf"{_NUMBER}\s*(?P<multiple>万|[km](?=steps|tokens|[^a-z]|$))?"
_COUNTED = r"(?P<measure>steps?|tokens?|步)"
_FORMS = (
    re.compile(rf"{_COUNT}\s*{_COUNTED}"),
    re.compile(rf"{_COUNTED}[\s=:]*{_COUNT}"),
    re.compile(
        rf"(?:time[\s=:]*)?{_NUMBER}\s*(?P<unit>hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s|小时|分钟|秒)(?![a-z])"
    ),
)


def parse(typed: str) -> dict[Measure, float]:
    """`2h`, `1h 30m`, `500 steps`, `tokens 2M`, or several of them."""
    amounts: dict[Measure, float] = {}
    rest = typed.lower()
    while rest := rest.lstrip(" ,，"):
        if not (found := next(filter(None, (form.match(rest) for form in _FORMS)), None)):
            raise BadInput("unattended.bad_limit", text=typed)
        measure, amount = _amount(found.groupdict(default=""))
        is_repeated = measure in amounts and measure != "time"
        if is_repeated or not 1 <= amount <= MOST:
            raise BadInput("unattended.bad_limit", text=typed)
        amounts[measure] = amounts.get(measure, 0) + amount
        rest = rest[found.end() :]
    return amounts


def _amount(parts: dict[str, str]) -> tuple[Measure, float]:
    number = float(parts["number"].replace(",", ""))
    if unit := parts.get("unit"):
        return "time", number * (_SECONDS.get(unit) or _SECONDS[unit[0]])
    return "tokens" if parts["measure"].startswith("token") else "steps", number * _MULTIPLES[parts["multiple"]]


def in_force(run: Run, settings: UnattendedSettings) -> dict[Measure, tuple[float, float]]:
    """For each limit, how much of it is used and its amount. The settings hold only in the Reins mode."""
    defaults = {"time": settings.max_minutes * 60, "steps": settings.max_steps, "tokens": settings.max_tokens}
    found = {}
    for measure in MEASURES:
        limit = run.limits.get(measure, Limit())
        amount = limit.amount
        if amount is None and run.in_reins_mode:
            amount = defaults[measure]
        if amount:
            found[measure] = (run.used(measure) - limit.start, amount)
    return found


def reached(run: Run, settings: UnattendedSettings) -> dict[Measure, float]:
    return {measure: amount for measure, (used, amount) in in_force(run, settings).items() if used >= amount}


def extend(run: Run, settings: UnattendedSettings) -> None:
    """Grant each limit that is reached once more."""
    for measure in reached(run, settings):
        run.limits[measure] = Limit(run.limits.get(measure, Limit()).amount, run.used(measure))


def words(measure: Measure, amount: float) -> Text:
    if measure == "time":
        return duration(amount)
    return Text(f"unattended.{measure}", count=int(amount))


def duration(seconds: float) -> Text:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return Text("unattended.hours_minutes" if minutes else "unattended.hours", hours=hours, minutes=minutes)
    if minutes:
        return Text("unattended.minutes_seconds" if seconds else "unattended.minutes", minutes=minutes, seconds=seconds)
    return Text("unattended.seconds", seconds=seconds)
