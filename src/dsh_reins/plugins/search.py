"""Finding, in few trials, a smallest set of parts that fails."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def smallest_failing(parts: Sequence[T], fails: Callable[[list[T]], bool], suspect: T | None = None) -> list[T]:
    """Given that all the parts fail and none passes. The result is empty if the failure does not hold up.

    Otherwise a trial with all of the result in it has failed again. `fails` is asked the same thing more than once.
    """
    if suspect is None:
        return _one_of(parts, fails) or _several_of(parts, fails)
    if fails([suspect]):
        return [suspect]
    # An error that names a sound plugin mostly names the victim of another.
    others = [part for part in parts if part != suspect]
    if not (found := _one_of(others, lambda some: fails([*some, suspect]))):
        return _several_of(parts, fails)
    return found if fails(found) else [*found, suspect]


def _one_of(parts: Sequence[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """The part that fails by itself, in one trial for each halving and one more. Empty if there is no such part.

    Every other part must be seen to pass, and be seen to be unnecessary for the failure. A half that passes still
    lacks the second, and stays out until a trial fails. A half that was left out of a failure lacks the first, and
    rides along until a trial passes. So only one kind of doubt is ever left, and one trial settles it.
    """
    pool, riders, failed = list(parts), list[T](), False
    while len(pool) > 1:
        half, other = pool[: len(pool) // 2], pool[len(pool) // 2 :]
        failed = fails([*half, *riders])
        pool, riders = (half, [*riders, *other]) if failed else (other, [])
    if failed:
        return [] if fails([part for part in parts if part not in pool]) else pool
    return pool if pool and fails(pool) else []


def _several_of(parts: Sequence[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Halving finds the part at which a growing list begins to fail. Its company is sought among those before it."""
    needed: list[T] = []
    pool = list(parts)
    while pool:
        passing, failing = 0, len(pool)
        while failing - passing > 1:
            middle = (passing + failing) // 2
            if fails([*pool[:middle], *needed]):
                failing = middle
            else:
                passing = middle
        assumed = failing == len(pool)
        needed.insert(0, pool[failing - 1])
        pool = pool[: failing - 1]
        if fails(needed):
            return needed
        if assumed and not fails([*pool, *needed]):
            break
    return []
