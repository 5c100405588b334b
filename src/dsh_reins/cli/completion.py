"""`reins completion`."""

import os

import click
from click.shell_completion import get_completion_class

from dsh_reins.errors import BadInput
from dsh_reins.locale import tr

SHELLS = ("bash", "zsh", "fish", "powershell")

# click has no script for PowerShell, so this one speaks click's protocol for bash: lines of `type,value`.
# The words go as POSIX-quoted text, which is how click splits them.
_POWERSHELL = """\
Register-ArgumentCompleter -Native -CommandName reins -ScriptBlock {
    param($word, $line, $cursor)
    $typed = $line.CommandElements | Where-Object { $_.Extent.StartOffset -lt $cursor }
    $env:COMP_WORDS = ($typed | ForEach-Object { "'" + ($_.Extent.Text -replace "['`"]") + "'" }) -join ' '
    $env:COMP_CWORD = $typed.Count - [int][bool]$word
    $env:_REINS_COMPLETE = 'bash_complete'
    try { $answers = reins } finally { Remove-Item Env:COMP_WORDS, Env:COMP_CWORD, Env:_REINS_COMPLETE }
    $answers | Where-Object { $_ -like 'plain,*' } | ForEach-Object { $_.Substring(6) }
}
"""


@click.command("completion", help=tr("setup.help_completion"))
@click.argument("shell", type=click.Choice(SHELLS), required=False)
@click.pass_context
def command(ctx: click.Context, /, shell: str | None) -> None:
    shell = shell or ("powershell" if os.name == "nt" else os.path.basename(os.environ.get("SHELL", "")))
    if completer := get_completion_class(shell):
        click.echo(completer(ctx.find_root().command, {}, "reins", "_REINS_COMPLETE").source())
    elif shell == "powershell":
        click.echo(_POWERSHELL)
    else:
        raise BadInput("setup.which_shell", shells=", ".join(SHELLS))
