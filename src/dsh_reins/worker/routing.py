"""From a method's name to its function: `ports.stop` is `stop` in `routes/ports.py`, imported on first use.

A route is `def name(app: App, params: SomeStruct) -> result`; its annotation validates what arrives.
"""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import Any, Generic, TypeVar, get_type_hints

import msgspec
from msgspec import Raw, Struct

from dsh_reins.app import App
from dsh_reins.capability import declared
from dsh_reins.dsh.calls import Caller
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.redact import printable

F = TypeVar("F", bound=Callable[..., object])
A = TypeVar("A")

PAGE_PREFIX = "page:"
"""The bundle puts this before whatever the browser names, so a page reaches only `@page` routes."""


class Command(Struct, frozen=True):
    """A slash command, and what was typed after its name."""

    session: str
    text: str


class ToolUse(Caller, Generic[A], frozen=True, kw_only=True):
    """A call of one of our own tools."""

    call_id: str
    arguments: A


def host(function: F) -> F:
    """A route for the bundle's host half: a request, a tool, a slash command or an event.

    An event runs on the reading thread. It must be quick, and hand anything else to `app.link.spawn`.
    """
    function.__dict__["callers"] = ("host",)
    return function


def page(function: F) -> F:
    """A route that the browser may call too."""
    function.__dict__["callers"] = ("host", "page")
    return function


def reply(app: App, lines: Iterable[Text | str]) -> str:
    """A slash command's answer, in the user's language. A plain string must be redacted already."""
    return printable("\n".join(line.render(app.language) if isinstance(line, Text) else line for line in lines))


def dispatch(app: App, method: str, params: Raw) -> object:
    function, decode = _route(method)
    if decode is None:
        return function(app)
    try:
        parsed = decode(params)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput("base.bad_request", method=method.removeprefix(PAGE_PREFIX), error=error) from error
    return function(app, parsed)


@cache
def _route(method: str) -> tuple[Callable[..., object], Callable[[Raw], Any] | None]:
    area, _, name = method.removeprefix(PAGE_PREFIX).partition(".")
    is_declared = any(area in capability.routes for capability in declared())
    function = getattr(import_module(f"dsh_reins.worker.routes.{area}"), name, None) if is_declared else None
    caller = "page" if method.startswith(PAGE_PREFIX) else "host"
    if function is None or caller not in getattr(function, "callers", ()):
        raise BadInput("base.no_route", method=method)
    kinds = [kind for parameter, kind in get_type_hints(function).items() if parameter not in ("app", "return")]
    return function, msgspec.json.Decoder(kinds[0]).decode if kinds else None
