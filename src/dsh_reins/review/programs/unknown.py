"""What the arguments of a program with no row give away. Containment lets it run only if they give nothing away."""

import re

from dsh_reins.review import environment, names
from dsh_reins.review.code import outside_data, service_clients
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.run import Run
from dsh_reins.review.trace import Argv, Trace
from dsh_reins.review.values import TooLarge, words

_MAX_WORDS = 16
_PLAIN_WORD = re.compile(r"[\w:-]+")
_ACTS = words("rm del POST PUT PATCH DELETE submit decrypt --decrypt --cloud --remote token credential password")
_CHANGING_CMDLET = re.compile(r"(?:set|clear|(?:un)?register|enable|disable|grant|suspend)-[a-z]+$")
_GRAVE = words("publish force-push remote loses-work rewrites-history skips-hooks privilege")
_VERSION_CONTROL = words("git hg svn jj gt sl fossil p4")
_KEEPS_HISTORY = words(
    "status st log diff show add archive bundle bisect format-patch verify-commit verify-tag help version difftool"
)


def says_it_does_more(argv: Argv) -> bool:
    """An unknown `frob deploy` may reach a service through a host that was allowed for something else."""
    name, *arguments = argv or ("",)
    if "--help" in arguments:
        return False
    if name in _VERSION_CONTROL:
        return bool(arguments) and arguments[0] not in _KEEPS_HISTORY
    if _CHANGING_CMDLET.match(name):
        return True
    plain = tuple(filter(_PLAIN_WORD.fullmatch, arguments[:_MAX_WORDS]))
    if names.risky_word(name, plain) or not _ACTS.isdisjoint(plain):
        return True
    if any(environment.remote_address(each) for each in arguments if " " not in each):
        return True
    text = " ".join(f"'{each}'" for each in argv)
    return bool(outside_data.change_in(text, service_clients.known_client(text, "")))


def note_carried_command(run: Run) -> None:
    """It may start the command among its arguments, as `retry -- git push` and `hyperfine 'git push'` do."""
    if run.trace.is_trial or run.trace.source.path:
        return
    for at, argument in enumerate(run.args[:_MAX_WORDS]):
        first, _, rest = argument.partition(" ")
        command = (argument,) if rest else run.args[at:]
        if (rest or command[1:]) and run.trace.catalog.has_row(first) and _is_grave(run, command):
            run.flag("risky-script", " ".join(command[:4]))
            return


def _is_grave(run: Run, command: Argv) -> bool:
    """It is read into a trace of its own: it may be only text, so it earns neither a refusal nor a credential."""
    trace = Trace(run.trace.place, Facts(), run.trace.confined, run.trace.catalog)
    trace.is_trial, trace.work = True, run.trace.work
    trial = Run(trace, run.cwds, env=run.env)
    try:
        if len(command) > 1:
            trial.spawn(command)
        else:
            trial.shell(command[0])
    except TooLarge:
        return True
    finally:
        run.trace.work = trace.work
    return any(each.rule in _GRAVE for each in trace.concerns) or any(each.kind == "delete" for each in trace.accesses)
