"""What every benchmark shares: the figure that it reports, and ways to time things."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).resolve().parents[2] / "shared"
"""Outside data, beside the checkout. A benchmark that needs it skips those figures when it is absent."""


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    target: str = ""
    met: bool | None = None
    beside: str = ""
    """The peer or baseline, as measured in the same run."""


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
