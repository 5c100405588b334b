"""Samples or a saved contract, held against a host's contract."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct

from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.plugins.drift import changes, samples
from dsh_reins.plugins.drift.contract import Contract, Fault, Kind
from dsh_reins.plugins.drift.inputs import Sample
from dsh_reins.redact import excerpt

Verdict = Literal["ok", "break", "unknown"]

_NAME_CHARS = 200
_GUESSES = 200
"""Only so many breaks get a likely name, which is slow to find."""


class Break(Struct, frozen=True):
    method: str
    kind: Kind
    field: str
    cause: Text
    samples: tuple[int, ...]
    """The numbers of the requests that show it."""


class Report(Struct, frozen=True):
    verdict: Verdict
    checked: int
    """Methods."""
    breaks: tuple[Break, ...] = ()
    added: tuple[str, ...] = ()
    """Methods that the saved contract lacks."""


def worst(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=("ok", "unknown", "break").index)


def chosen(methods: Iterable[str], only: Sequence[str]) -> list[str]:
    """Each of `only` is a method, a namespace or a glob. One that picks nothing would pass in silence."""
    names, picked = list(dict.fromkeys(methods)), set[str]()
    for pattern in only:
        found = [name for name in names if any(fnmatchcase(_plain(name), _plain(pattern) + end) for end in ("", "/*"))]
        if not found:
            raise BadInput("drift.no_match", pattern=pattern)
        picked.update(found)
    return [name for name in names if name in picked or not only]


def _plain(name: str) -> str:
    return name.replace(".", "/")


def names_in(given: Contract | list[Sample]) -> list[str]:
    return list(given.methods) if isinstance(given, Contract) else [sample.method for sample in given]


def compare(given: Contract | list[Sample], host: Contract, only: Sequence[str] = ()) -> Report:
    if not (host.methods and names_in(given)):
        return Report("unknown", 0)
    names = dict.fromkeys(chosen(names_in(given), only))
    found: dict[tuple[str, Fault], list[int]] = {}
    added: tuple[str, ...] = ()
    if isinstance(given, Contract):
        for name in names:
            new = host.methods.get(name)
            found |= {
                (name, each): [] for each in (changes.faults(given.methods[name], new) if new else [Fault("gone")])
            }
        added = tuple(sorted(host.methods.keys() - given.methods.keys())) if not only else ()
    else:
        for number, (name, args) in enumerate(given, 1):
            if name in names:
                for each in samples.faults(args, host.methods[name]) if name in host.methods else [Fault("gone")]:
                    found.setdefault((name, each), []).append(number)
    breaks = (_break(*key, numbers, host, at < _GUESSES) for at, (key, numbers) in enumerate(found.items()))
    return Report("break" if found else "ok", len(names), tuple(breaks), added)


def _break(method: str, fault: Fault, numbers: list[int], host: Contract, guess: bool) -> Break:
    """It names fields and never their values, which may be secrets."""
    field = _shown(".".join(fault.keys).replace(".[]", "[]"))
    cause = Text(f"drift.{fault.kind}", field=field, expected=fault.expected)
    if guess and (likely := _likely(method, fault, host)):
        cause = Text("drift.perhaps", cause=cause, name=likely)
    elif fault.kind == "dropped" and fault.expected:
        cause = Text("drift.known", cause=cause, names=fault.expected)
    return Break(_shown(method), fault.kind, field, cause, tuple(numbers))


def _shown(name: str) -> str:
    """JSON can spell half a surrogate pair, which UTF-8 cannot."""
    return excerpt(name, _NAME_CHARS).encode(errors="backslashreplace").decode()


def _likely(method: str, fault: Fault, host: Contract) -> str | None:
    if fault.kind == "gone":
        return next(iter(get_close_matches(method[:_NAME_CHARS], host.methods, 1, 0.85)), None)
    if fault.kind in ("dropped", "refused"):
        known = fault.expected.split(", ") if len(fault.keys) > 1 else host.methods[method].args
        return next(iter(get_close_matches(fault.keys[-1][:_NAME_CHARS], known, 1)), None)
    return None
