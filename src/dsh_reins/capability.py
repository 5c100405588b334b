"""What a capability says of itself, in the `declaration.py` of its own folder."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from msgspec import Struct


class Capability(Struct, frozen=True, kw_only=True):
    name: str
    """Its folder."""
    order: int
    """Its place in `reins --help`, `reins doctor`, `/reins` and the settings reference."""
    settings: Mapping[str, type[Struct]] = {}
    """Its sections of config.toml, each with the Struct that it must fit."""
    health: Mapping[str, str] = {}
    """The parts of `App` that have a `health()`, each with the message that names it when it cannot report."""
    commands: Mapping[str, str] = {}
    """`reins NAME` is `command` in `cli/NAME.py`. The value is the message that sums it up."""
    read_only: tuple[str, ...] = ()
    """The commands that change nothing unless given `--yes` or `--apply`, so that the agent may run them. Each is
    the words after `reins`, where `WORD` is any one word, `NUMBER` is digits and a last `...` is any further words."""
    chat: tuple[str, ...] = ()
    """`/reins WORD` is the function WORD in `chat/<name>.py`. Every capability with `status` adds to that answer."""
    joins_calls: bool = False
    """The part of `App` with its name is a `CallStep`."""
    needs_user: tuple[str, ...] = ()
    """The parts of `App` that have `attention() -> list[Item]`. `reins status` builds them all, with no DSH running,
    so they import little."""
    routes: tuple[str, ...] = ()
    """Its modules in `worker/routes/`."""
    messages: tuple[str, ...] = ()
    """Its modules in `locale/`."""


FRAME = Capability(
    name="frame",
    order=100,
    health={"store": "base.part_store"},
    commands={"completion": "cli.completion"},
    read_only=("completion ...",),
    needs_user=("store",),
    routes=("reins", "calls"),
    messages=("base", "store", "cli"),
)
"""What belongs to no one capability."""


@cache
def declared() -> tuple[Capability, ...]:
    folders = (path.parent.name for path in Path(__file__).parent.glob("*/declaration.py"))
    found = [import_module(f"dsh_reins.{folder}.declaration").CAPABILITY for folder in folders]
    return tuple(sorted([*found, FRAME], key=lambda capability: capability.order))


def settings_sections() -> dict[str, type[Struct]]:
    return {name: kind for capability in declared() for name, kind in capability.settings.items()}


def commands() -> dict[str, str]:
    return {name: summary for capability in declared() for name, summary in capability.commands.items()}


def is_read_only(words: list[str]) -> bool:
    """Whether `reins WORDS`, with its options left out, is declared to change nothing."""
    return any(_fits(words, pattern.split()) for capability in declared() for pattern in capability.read_only)


def _fits(words: list[str], pattern: list[str]) -> bool:
    if pattern[-1] == "...":
        pattern = pattern[:-1]
        words = words[: len(pattern)]
    if len(words) != len(pattern):
        return False
    pairs = zip(words, pattern, strict=True)
    return all(wanted in (word, "WORD") or (wanted == "NUMBER" and word.isdigit()) for word, wanted in pairs)
