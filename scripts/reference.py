"""Write docs/commands.md from the real help, and docs/settings.md from the settings' own Structs.

With `--check`, change nothing and fail if either is stale.
"""

import ast
import inspect
import itertools
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click
import msgspec
from msgspec import inspect as types

DOCS = Path(__file__).resolve().parents[1] / "docs"
GENERATED = "<!-- Written by scripts/reference.py. Change the source, then run that. -->"

SHARED = ("home", "as_json", "yes", "profile")
COMMANDS_INTRO = """\
Every command takes the DSH home from `--home`, else `DSH_HOME`, else `~/.dsh`. Its language follows the locale.
`--json` prints one JSON document and nothing else on stdout; a failure is `{"error": {code, reason, hint}}`.
`--yes` goes ahead without asking, and `--profile` names the DSH profile (default: `web`).
`NO_COLOR` turns colour off. The exit status is 0 when all is fine, 1 for a problem found or an action refused, and 2
for bad usage or input."""

SETTINGS_INTRO = """\
Settings live in `$DSH_HOME/reins/config.toml`, which need not exist. It is read again as soon as it changes, and
nothing in a workspace can change it. It is UTF-8, at most 1 MiB, and may start with `version = 1`. An unknown key or a
bad value is named in the error, and until it is mended review allows less, never more."""


def commands() -> Iterator[str]:
    os.environ["LC_ALL"] = "C"  # Help is put into words as its module is imported.
    from dsh_reins.cli import root

    def walk(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
        context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
        yield f"## {context.command_path}\n\n{described(command, context)}"
        if isinstance(command, click.Group):
            for child in command.list_commands(context):
                if (found := command.get_command(context, child)) and not found.hidden:
                    yield from walk(found, child, context)

    yield from ("# Commands", GENERATED, COMMANDS_INTRO)
    yield from walk(root, "reins", None)


def described(command: click.Command, context: click.Context) -> str:
    """Its help, without what the introduction or a later heading says."""
    shown = context.make_formatter()
    command.format_usage(context, shown)
    command.format_help_text(context, shown)
    options = [param for param in command.params if isinstance(param, click.Option) and param.name not in SHARED]
    records = [option.get_help_record(context) for option in options]
    if own := [record for record in records if record]:
        with shown.section("Options"):
            shown.write_dl(own)
    shared = [f"`{param.opts[0]}`" for param in command.params if param.name in SHARED and param.name != "home"]
    return f"```\n{shown.getvalue().strip()}\n```" + (f"\n\nAlso {', '.join(shared)}." if shared else "")


def settings() -> Iterator[str]:
    from dsh_reins.capability import settings_sections

    yield from ("# Settings", GENERATED, SETTINGS_INTRO)
    for name, kind in settings_sections().items():
        yield from section(f"[{name}]", kind)


def section(title: str, kind: type[msgspec.Struct]) -> Iterator[str]:
    [definition] = ast.parse(inspect.getsource(kind)).body
    assert isinstance(definition, ast.ClassDef)
    meanings = {
        ast.unparse(field.target): " ".join(ast.literal_eval(below.value).split())
        for field, below in itertools.pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }
    described = types.type_info(kind)
    assert isinstance(described, types.StructType)
    rows = (f"| `{field.name}` | {default(field)} | {meanings[field.name]} |" for field in described.fields)
    yield f"## `{title}`\n\n| Key | Default | Meaning |\n|---|---|---|\n" + "\n".join(rows)
    for field in described.fields:
        if isinstance(item := getattr(field.type, "item_type", None), types.StructType):
            yield from section(f"[[{title.strip('[]')}.{field.name}]]", item.cls)


def default(field: types.Field) -> str:
    shown = "required" if field.required else f"`{json.dumps(field.default)}`"
    if isinstance(field.type, types.IntType | types.FloatType) and field.type.le is not None:
        return f"{shown} ({'over 0' if field.type.ge is None else field.type.ge} to {field.type.le:,})"
    return shown


def main() -> int:
    stale = []
    for name, parts in (("commands.md", commands()), ("settings.md", settings())):
        path, text = DOCS / name, "\n\n".join(parts) + "\n"
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(name)
            print(f"docs/{name} is stale: run `python scripts/reference.py`.", file=sys.stderr)
    return len(stale)


if __name__ == "__main__":
    raise SystemExit(main())
