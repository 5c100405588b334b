"""`python -m benchmarks [--quick] [AREA]...` prints a Markdown table for each area, and exits 1 on a missed target."""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Figure


def areas() -> list[str]:
    """The modules here that have figures to give."""
    names = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    return [name for name in names if name != "__main__" and hasattr(import_module(f"benchmarks.{name}"), "run")]


def row(figure: Figure) -> str:
    value = f"{figure.value:,.0f}" if abs(figure.value) >= 100 else f"{figure.value:.3g}"
    target = f"{figure.target} (**missed**)" if figure.met is False else figure.target
    unit = figure.unit if figure.unit.startswith(("%", "x")) else f" {figure.unit}"
    return f"| {figure.name} | {value}{unit.rstrip()} | {target} | {figure.beside} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(areas()))
    parser.add_argument("--quick", action="store_true", help="fewer runs and smaller inputs")
    options = parser.parse_args()
    if unknown := set(options.areas) - set(areas()):
        parser.error(f"no such area: {', '.join(unknown)}")
    missed = False
    for area in options.areas or areas():
        print(f"\n### {area}\n\n| Measure | Result | Target | Beside |\n|---|---|---|---|")
        for figure in import_module(f"benchmarks.{area}").run(options.quick):
            print(row(figure), flush=True)
            missed |= figure.met is False and not figure.needs_outside_data
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
