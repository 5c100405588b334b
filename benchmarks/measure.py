"""What every benchmark shares: the figure that it reports, and ways to time things."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).resolve().parents[2] / "shared"
"""Outside data, beside the checkout. Its figures are given where it is present, and never decide the exit status."""


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    target: str = ""
    met: bool | None = None
    beside: str = ""
    """The peer or baseline, as measured in the same run."""
    needs_outside_data: bool = False


def from_outside_data(what: str, figures: Iterable[Figure]) -> Iterator[Figure]:
    """`figures` is not begun where the data is absent."""
    if not SHARED.is_dir():
        print(f"| Skipped: {what}, which are not part of this repository | | | |")
        return
    yield from (figure._replace(needs_outside_data=True) for figure in figures)


def median_ms(action: Callable[[], object], runs: int) -> float:
    return side_by_side({"": action}, runs)[""]


def side_by_side(actions: Mapping[str, Callable[[], object]], runs: int) -> dict[str, float]:
    """Each action's median milliseconds. They take turns, so that a change in load falls on all alike."""
    samples: dict[str, list[float]] = {name: [] for name in actions}
    for _ in range(runs):
        for name, action in actions.items():
            start = time.perf_counter()
            action()
            samples[name].append((time.perf_counter() - start) * 1000)
    return {name: statistics.median(times) for name, times in samples.items()}


def command(argv: Sequence[str | Path], env: Mapping[str, str] | None = None) -> Callable[[], object]:
    return lambda: subprocess.run(argv, env=env, capture_output=True, check=False)


@contextmanager
def scratch() -> Iterator[Path]:
    """A throw-away folder outside /tmp, which DSH's sandbox hides and review treats as disposable."""
    parent = Path.home() / ".cache"
    parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="dsh-reins-bench-", dir=parent) as folder:
        yield Path(folder)
