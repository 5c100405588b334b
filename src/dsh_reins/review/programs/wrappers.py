"""Programs that start another: `env`, `sudo`, `xargs`, the shells, and the like."""

import base64
import re
from collections.abc import Sequence

from dsh_reins.review import environment
from dsh_reins.review.programs import rows, scripts
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.programs.rows import Handler
from dsh_reins.review.reasons import Reason
from dsh_reins.review.run import Run
from dsh_reins.review.values import LOOSE, MAYBE, SOME, UNKNOWN, words

_XARGS = words("-I -n --max-args -P --max-procs -L -d --delimiter -s -a --arg-file -E -J -j --jobs")
_XARGS_KNOWN = _XARGS - {"-a", "--arg-file", "-J"} | words("-0 --null -r --no-run-if-empty -t -x")
_COMMAND = Syntax("-pvV")
_WATCH = Syntax("-bcegtx -d? -n= --interval= --differences --color --no-title --exec")
_RTK_ALIASES = {"read": "cat"}


def wrapper(valued: str = "", flags: str = "", *, skip: int = 0, rule: Reason | None = None) -> Handler:
    """It runs the command that follows its options and `skip` operands. With other options than these, we ask."""
    takes, known = words(valued), words(valued) | words(flags)

    def handle(run: Run) -> str | None:
        if run.args in rows.ASKS_ABOUT_ITSELF:
            return None
        options = Options(run, takes, stop=True)
        if rule or not all(given in known or given[1:].isdigit() for given, _ in options.given):
            run.flag(rule or "not-understood", run.name)
        command = options.operands[skip:]
        command = command[command[:1] == ["--"] :]
        if skip and rule and "-c" in command[:2]:
            return run.shell(" ".join(command[command.index("-c") + 1 :][:1]))
        for text in options.values("-c", "--command") if rule else ():
            run.shell(text)
        return with_variables(run, command)

    return handle


def with_variables(run: Run, command: Sequence[str]) -> str:
    """Start a command that may have `NAME=value` words before it."""
    variables = {}
    while command and (found := re.match(r"([^=/]+)=(.*)", command[0], re.DOTALL)):
        environment.assigned(run, found[1], found[2], exported=True)
        if not re.fullmatch(r"\w+", found[1]) or LOOSE in found[2]:
            run.flag("not-understood")
        variables[found[1]], command = found[2], command[1:]
    return run.spawn(command, variables)


def env(run: Run) -> str | None:
    options = Options(run, words("-u --unset -C --chdir -S --split-string"), stop=True)
    command = options.operands[options.operands[:1] == ["-"] :]
    if not options.only(words("-u --unset -C --chdir -i --ignore-environment")):
        run.flag("not-understood")
    if options.given or command != options.operands:
        run.env = dict.fromkeys(("HOME", *run.env), UNKNOWN) if options.has("-i", "-u", "--unset") else run.env
    for text in options.values("-S", "--split-string"):
        return run.shell(" ".join((text, *command)))
    if all("=" in word for word in command):
        run.flag("secret", "env")
    for folder in options.values("-C", "--chdir")[-1:]:
        run = run.within(folder)
    return with_variables(run, command)


def arch(run: Run) -> str | None:
    """On macOS it runs the command that follows the architecture."""
    options = Options(run, words("-arch -e -d"), stop=True, clusters=False)
    if run.args not in rows.ASKS_ABOUT_ITSELF and not options.only(words("-arch -arm64 -arm64e -x86_64 -i386 -32 -64")):
        run.flag("not-understood", run.name)
    return run.spawn(options.operands) or SOME


def command(run: Run) -> str | None:
    options = Options(run, _COMMAND, stop=True)
    return None if options.has("-v", "-V") else run.spawn(options.operands)


def xargs(run: Run) -> None:
    options = Options(run, _XARGS, [re.sub(r"^(?:-i|--replace)$", "-I{}", arg) for arg in run.args], stop=True)
    if not options.only(_XARGS_KNOWN) or run.name != "xargs":
        run.flag("not-understood")
    template, fed = options.operands or ["echo"], run.stdin or UNKNOWN
    if ":::" in template:
        template, fed = template[: template.index(":::")], " ".join(template[template.index(":::") + 1 :])
    marks = options.values("-I", "-J") or ["{}"] * (run.name != "xargs" and "{}" in template)
    if UNKNOWN in fed or options.has("-d", "--delimiter") or re.search(r"""["'\\]""", fed):
        items = [LOOSE]
    else:
        items = [line.strip() for line in fed.splitlines()] if marks else fed.split()
    run.stdin = None
    for item in items:  # How many go to each run is up to xargs, so judge them one by one and all together.
        run.trace.spend()
        item = item.replace(MAYBE, "") if item != LOOSE else UNKNOWN if marks else LOOSE
        run.spawn([word.replace(marks[-1], item) for word in template] if marks else [*template, item])
    if len(items) > 1 and not marks:
        run.spawn([*template, *items])


def shell(run: Run) -> str | None:
    if run.args in rows.ASKS_ABOUT_ITSELF:
        return None
    run.effect("run", run.name)
    options = Options(run, words("-o -O --rcfile --init-file"), stop=True)
    plain = options.only(words("-c -e -u -x -v -o -l -n -s --login --noprofile --norc"))
    # Other shells read some words differently, as zsh does `=(…)` and glob qualifiers.
    if (
        not plain
        or run.name not in ("bash", "sh", "dash", "ash")
        or set(options.values("-o")) - {"pipefail", "errexit"}
    ):
        run.flag("not-understood")
    if options.spelled("-n") and plain and not options.has("-c"):
        for file in options.operands[:1]:
            run.read(file)
    elif options.has("-c") and options.operands:
        return run.shell(options.operands[0], options.operands[1:] or (run.name,))
    elif options.operands and not options.has("-s"):
        scripts.interpret(run, options.operands[0], "bash", options.operands[1:])
    else:
        scripts.interpret(run, "-", "bash", options.operands)
    return None


def xvfb_run(run: Run) -> str | None:
    """It starts a server, whose own arguments can name folders to write."""
    run.flag("project-code")
    return wrapper("-s --server-args", "-a --auto-servernum")(run)


def watch(run: Run) -> None:
    """It joins its operands, and hands them to a shell."""
    run.shell(" ".join(Options(run, _WATCH, stop=True).operands))


def concurrently(run: Run) -> None:
    valued = words("-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes")
    options = Options(run, valued)
    if not options.only(valued | words("-k --kill-others --kill-others-on-fail -r --raw -g --group --no-color")):
        run.flag("unknown-argument")
    for text in options.operands:
        run.shell(re.sub(r"^(npm|pnpm|yarn|bun):", r"\1 run ", text))


def rtk(run: Run) -> None:
    """A proxy that shortens the output of the command after it."""
    verb, *rest = run.args or ("--help",)
    if verb in ("proxy", "test", "err", "summary", "lint"):
        # It joins the words for a shell.
        run.shell(" ".join(rest)) if verb != "proxy" and any(" " in word for word in rest) else run.spawn(
            rest or ["eslint"]
        )
    elif verb in ("gain", "--version", "--help"):
        if rest:
            run.flag("unknown-argument")
    else:
        run.spawn([_RTK_ALIASES.get(verb, verb), *rest])


def windows_shell(language: str) -> Handler:
    def handle(run: Run) -> str | None:
        run.effect("run", run.name)
        args = list(run.args)
        while args and args[0].startswith(("-", "/")) and args[0].count("/") < 3 and len(args[0]) > 1:
            option = args.pop(0).lower().lstrip("-/")
            if language == "cmd":
                if option[:1] in ("c", "k", "r"):
                    args[:0] = [option[1:]] * bool(option[1:])
                    quoted = [f'"{arg}"' if " " in arg and len(args) > 1 else arg for arg in args]
                    return run.shell(" ".join(quoted), language="cmd")
                if option not in ("d", "s", "q"):
                    run.flag("unknown-argument")
            elif "command".startswith(option):
                return run.shell(run.stdin or UNKNOWN if args == ["-"] else " ".join(args), language="pwsh")
            elif "file".startswith(option) and args:
                scripts.interpret(run, args[0], "pwsh", args[1:])
                return None
            elif option in ("e", "ec") or (len(option) > 1 and "encodedcommand".startswith(option)):
                run.flag("not-understood")
                return run.shell(_decoded("".join(args[:1])), language="pwsh")
            elif option == "ep" or (len(option) > 1 and "executionpolicy".startswith(option)):
                del args[:1]
            elif option in ("version", "help") and not args:
                return SOME
            elif option not in ("noprofile", "nop", "nologo", "noninteractive", "noni"):
                run.flag("not-understood")
                del args[: option.startswith(("w", "o", "in"))]
        if language == "pwsh" and args and args[0].lower().endswith(".ps1"):
            scripts.interpret(run, args[0], "pwsh", args[1:])
            return None
        run.flag("not-understood")
        return run.shell(" ".join(args) or run.stdin or "", language=language)

    return handle


def _decoded(encoded: str) -> str:
    try:
        return base64.b64decode(encoded).decode("utf-16-le")
    except ValueError:
        return UNKNOWN
