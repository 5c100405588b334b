"""Finding, in few trials, a smallest set of parts that fails."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def smallest_failing(parts: Sequence[T], fails: Callable[[list[T]], bool], suspect: T | None = None) -> list[T]:
    """Given that all the parts fail and none passes. The result is empty if the failure does not hold up.

    Halving finds the part at which a growing list begins to fail. If that part passes alone, it needs company, which
    is sought in the same way among those before it. A non-empty result has itself been seen to fail.
    """
    if suspect is not None and fails([suspect]):
        return [suspect]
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
