"""Interpreters, and the Python tools that install or start other programs."""

import re
from collections.abc import Sequence

from dsh_reins.review import paths
from dsh_reins.review.programs import hosts, logins, rows, scripts, services, wrappers
from dsh_reins.review.programs.options import Options
from dsh_reins.review.run import Run
from dsh_reins.review.values import UNKNOWN, words

_STANDARD_CHECKS = words("unittest doctest compileall py_compile venv json.tool tabnanny ast tokenize site sysconfig")
_STANDARD_REACH = words(
    "http.server smtpd ftplib telnetlib webbrowser ensurepip zipfile tarfile base64 pdb cProfile profile trace runpy"
    " timeit code asyncio pydoc sqlite3 pickle gzip zipapp urllib.request shutil IPython"
)
_AS_MODULES = {"build": "pyproject-build", "sphinx": "sphinx-build", "django": "django-admin", "dsh_reins": "reins"}
_NODE_VALUED = words("-e --eval -p --print -r --require --import --loader --input-type --env-file -C --conditions")
_INSTALL_VALUED = words("-r --requirement -c --constraint -e --editable -t --target --cache-dir --python -p --group")
_LEAVES_PROJECT = words(
    "--user --system --global -g --break-system-packages --prefix --root -i --index-url --extra-index-url --index -f"
    " --find-links --trusted-host --registry --location --proxy --default-index --userconfig --git --script-shell"
)
_UV_RUN_VALUED = words(
    "--with --python -p --extra --group --package --project --directory --env-file --from --spec --cache-dir -e -n"
)


def python(run: Run) -> None:
    args = list(run.args)
    if args in (["-V"], ["--version"], ["--help"]):
        return run.understood()
    while args and args[0].startswith("-") and args[0] != "-":
        option = re.fullmatch(r"-[bBdEIOqsSuvP\d.]*(?:([cmWX])(.*))?", args.pop(0), re.DOTALL)
        if not option:
            run.flag("unknown-argument")
        elif option[1]:
            value = option[2] or (args.pop(0) if args else "")
            if option[1] == "c":
                return scripts.inline(run, value, "python", args)
            if option[1] == "m":
                return _module(run, value, args)
    if args[1:2] == ["register"] and paths.name(args[0]) == "setup.py":
        run.flag("risky-script")
    return scripts.interpret(run, args[0] if args else "-", "python", args[1:])


def _module(run: Run, module: str, args: Sequence[str]) -> None:
    stem = module.replace(".", "/")
    own = [file for file in (f"{stem}.py", f"{stem}/__main__.py", f"src/{stem}.py") if _exists(run, file)]
    for file in own:  # The current folder comes first, even for the name of a tool.
        scripts.interpret(run, file, "python", args)
    program = _AS_MODULES.get(module.partition(".")[0], module.replace("_", "-"))
    if module in ("unittest", "doctest"):
        run.means("test")
    if module in _STANDARD_CHECKS:
        rows.project(run, args)
    elif module in _STANDARD_REACH or UNKNOWN in module:
        rows.concern(run, "unknown-program")
    elif run.trace.catalog.has_row(program):
        rows.project(run, ())
        run.spawn([program, *args])
    elif not own:
        rows.task(run, module, args)
        if run.trace.facts.live and not any(_exists(run, f"{top}{stem.partition('/')[0]}") for top in ("", "src/")):
            run.flag("unknown-program")


def _exists(run: Run, file: str) -> bool:
    return any(path in run.trace.new_contents or run.trace.facts.exists(path) for path in run.locate(file))


def node(run: Run) -> None:
    if run.args in (("-v",), *rows.ASKS_ABOUT_ITSELF):
        run.understood()
        return
    args = ["-e" if arg == "-pe" else arg for arg in run.args[run.args[:1] in (("watch",), ("run",)) :]]
    options = Options(run, _NODE_VALUED, args, stop=True, clusters=False)
    for file in options.values("--env-file", "--env-file-if-exists"):
        run.read(file)
    for name, module in options.given:
        if name in ("-r", "--require", "--import", "--loader", "--experimental-loader", "--preload"):
            if module.startswith((".", "/")):
                scripts.interpret(run, module, "javascript", ())
            elif not re.fullmatch(r"[@\w/-]+", module):
                run.flag("unseen-code", module)
        elif name.startswith(("--inspect", "--run", "--exec", "-x", "--cwd")):
            run.flag("not-understood")
    if code := [value for name, value in options.given if name in ("-e", "--eval", "-p", "--print")]:
        for text in code:
            scripts.inline(run, text, "javascript", options.operands)
    elif options.spelled("--test", "--check", "-c"):
        (scripts.test_runner if options.spelled("--test") else rows.project)(run)
    else:
        file, *rest = options.operands or ["-"]
        if run.trace.facts.live and any(map(run.trace.facts.is_folder, run.locate(file))):
            rows.task(run, "", options.operands)
        else:
            scripts.interpret(run, file, "javascript", rest)


def interpreter(inline: str, flags: str = "") -> rows.Handler:
    """Another language. `inline` are the options that carry code; `flags` the others that we know to be harmless."""
    code_options, known = words(inline), words(inline) | words(flags)

    def handle(run: Run) -> None:
        if run.args in (("-v",), *rows.ASKS_ABOUT_ITSELF):
            run.understood()
            return
        args = [re.sub(r"^(-[0-7lnpaw]*i)\.?\w*(?<![eE])$", r"\1", arg) for arg in run.args]
        options = Options(run, code_options | {"-I"}, args, stop=True)
        if not all(given in known or given[1:].isdigit() for given, _ in options.given):
            run.flag("unknown-argument")
        if code := options.values(*code_options):
            scripts.inline(run, "\n".join(code), "other", options.operands)
            if run.name == "perl" and re.search(
                r"/[a-z]*e[a-z]*e|\(\?\??\{|\bopen\b|\b(?:do|require)\b", "".join(code)
            ):
                run.flag("not-understood")
            for file in options.operands:
                run.read(file)
                if options.has("-i"):
                    # Under `-n`, only what the code prints is kept.
                    drops = options.has("-n") and not re.search(r"print|say|puts", "".join(code))
                    run.write(file, mode="replace" if drops else "")
        else:
            file, *rest = options.operands or ["-"]
            scripts.interpret(run, file, "other", rest)

    return handle


def compiler(run: Run) -> None:
    if run.args not in rows.ASKS_ABOUT_ITSELF:
        rows.project(run)
        scripts.sources(run, run.args)
        if "-" in run.args:
            scripts.inline(run, run.stdin or UNKNOWN, "compiled")


def run_sources(run: Run) -> None:
    """Builds and runs one of the project's programs, as `go run` and `cargo run` do."""
    if any("@" in arg for arg in run.args[:1]):
        run.flag("network")
    operands = [arg for arg in run.args if not arg.startswith("-")]
    rows.task(run, paths.name(operands[0]) if operands else "", [arg for arg in run.args if arg != "--release"])
    scripts.sources(run, run.args)
    for folder in run.locate(operands[0]) if run.name == "go" and operands else ():
        scripts.sources(
            run, [path for path in run.trace.facts.matches(f"{folder}/*.go") if scripts.is_new_source(run, path)]
        )


def install(run: Run) -> None:
    """Installing the project's dependencies, from the registry that the project is set up for."""
    options = Options(run, _INSTALL_VALUED | {"--cache", "--store-dir"})
    run.means("install")
    services.guard_package(run, [each for each in options.operands if not each.startswith((".", "/"))])
    run.ask(logins.private_registry)
    leaving = [given for given, _ in options.given if given in _LEAVES_PROJECT]
    if leaving or options.has("--global", "--break-system-packages"):
        run.flag("system", options=leaving)
    if any(re.match(r"(?:git|github|gitlab|bitbucket)[+:@]|\w[\w.-]*/[\w.-]+#", each) for each in options.operands):
        run.flag("network")
        if any("ssh" in each or each.startswith("git@") for each in options.operands):
            run.needs("git", hosts=hosts.in_remote_paths(options.operands))
    rows.project(run, [*run.args, *options.values("-t")])
    run.effect("network", "")


def uninstall(run: Run) -> None:
    services.guard_package(run, run.args)
    if run.name.startswith("pip") and run.name != "pipx" and _is_projects_own(run):
        rows.project(run)
        return
    run.flag("changes-reins" if run.argv[:2] == ("pipx", "uninstall-all") else "system")


def _is_projects_own(run: Run) -> bool:
    """Whether it is started from a virtual environment in the workspace, as `.venv/bin/pip` is."""
    place, located = run.trace.place, run.locate(run.program, last=False)
    in_venv = all(re.search(r"/\.?venv/(?:bin|Scripts)/[^/]+$", path) for path in located)
    return (
        in_venv and "/" in run.program.replace("\\", "/") and all(place.zone(path) == "workspace" for path in located)
    )


def start(run: Run) -> None:
    """`uv run`, `poetry run`, `bundle exec` and the like, given the arguments after that word."""
    options = Options(run, _UV_RUN_VALUED, stop=True)
    for file in options.values("--env-file"):
        run.read(file)
    rows.project(run, [value for _, value in options.given])
    for folder in options.values("--directory"):
        run = run.within(folder)
    command = options.operands
    if options.has("-m", "--module") or command[:1] == ["-"] or (command and command[0].endswith(".py")):
        command = ["python", *["-m"] * options.has("-m", "--module"), *command]
    wrappers.with_variables(run, command)


def fetch_and_start(run: Run) -> None:
    """`uvx` and `pipx run`: only a tool that the table knows may be fetched unasked."""
    options = Options(run, _UV_RUN_VALUED, stop=True)
    run.effect("network", "")
    rows.project(run, ())
    is_other = any([package] != options.operands[:1] for package in options.values("--from", "--spec"))
    if is_other or options.has("--with") or any(given in _LEAVES_PROJECT for given, _ in options.given):
        run.flag("network")
    if options.operands:
        name = re.split(r"[@=<>\[]", options.operands[0])[0]
        start_package(run, "reins" if services.names_reins(name) else name, options.operands[1:])


def start_package(run: Run, name: str, args: Sequence[str]) -> None:
    if name not in run.trace.catalog.packages:
        run.flag("network")  # A package that is named like a system program is a stranger's all the same.
    run.spawn([name, *args])
