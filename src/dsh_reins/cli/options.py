"""Options that many commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from dsh_reins import printed_commands
from dsh_reins.app import App
from dsh_reins.dsh.home import Home
from dsh_reins.locale import tr


def _remember(ctx: click.Context, param: click.Parameter, value: Any) -> Any:
    """An option given to a group holds for its subcommand too."""
    key = "json" if param.name == "as_json" else str(param.name)
    ctx.meta[key] = value or ctx.meta.get(key)
    return ctx.meta[key] or value


def pass_app(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--home`, and pass the App for that home as the first argument."""

    @click.option("--home", metavar="PATH", help=tr("cli.home"), callback=_remember)
    @wraps(function)
    def with_app(*args: Any, home: str | None, **kwargs: Any) -> Any:
        found = Home.find(home)
        printed_commands.name_home(found.path, Path.home())
        return function(App(found), *args, **kwargs)

    return with_app


json_option = click.option("--json", "as_json", is_flag=True, help=tr("cli.json"), callback=_remember)
yes_option = click.option("--yes", "-y", is_flag=True, help=tr("cli.yes"))
profile_option = click.option(
    "--profile",
    metavar="NAME",
    help=tr("cli.profile"),
    callback=lambda ctx, param, value: _remember(ctx, param, value) or "web",
)
