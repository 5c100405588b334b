"""npm, pnpm, yarn and bun, and the package scripts behind them."""

import json
import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial

from dsh_reins.review import paths
from dsh_reins.review.programs import interpreters, logins, rows, scripts, services
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.reasons import Reason
from dsh_reins.review.run import Run
from dsh_reins.review.values import UNKNOWN, unmarked, words

_FOLDER = ("--prefix", "-C", "--dir", "--cwd")
_MEMBER = ("--filter", "-F", "--workspace")
_VALUED = frozenset((*_FOLDER, *_MEMBER, "--cache", "--loglevel", "--reporter", "--store-dir"))
_KNOWN = _VALUED | words(
    "-s --silent -q --quiet -r --recursive -w --workspaces -ws --if-present --parallel --stream --bun --no-color"
    " -y --yes --workspace-root --frozen-lockfile --offline --watch --hot --no-install --no --prefer-offline"
)
_INSTALLS = words("install i ci add update up upgrade remove rm uninstall un dedupe prune rebuild")
_QUERIES = words("view info show v search outdated ping")
_PRINTS = words("ls list ll why explain root bin prefix help licenses")
_REPORTING = Syntax(
    "-aglprsDP -w= --all --json --long --parseable --global --depth= --omit= --include= --prod --production --dev"
    " --link --package-lock-only --workspace= --workspaces --recursive --filter= --audit-level= --level="
    " --pattern= --silent --prefix= --cache= --loglevel= --color --searchlimit= --prefer-online"
)
_RULES: dict[str, Reason] = {
    **dict.fromkeys(
        words("publish unpublish deprecate dist-tag owner access star team org deploy version npm"), "publish"
    ),
    **dict.fromkeys(words("login logout adduser token whoami config set get c"), "secret"),
    **dict.fromkeys(words("link unlink global cache store setup env self-update pm explore edit"), "system"),
    **dict.fromkeys(words("create init"), "network"),
}
_LIFECYCLE = ("preinstall", "install", "postinstall", "prepare")
_EXECUTE = words("-y --yes --no --no-install -q --quiet --bun --prefer-offline --offline -p --package")
_TOOLS = {"@biomejs/biome": "biome", "@playwright/test": "playwright", "typescript": "tsc"}
_MAX_MEMBERS = 200


def manager(run: Run) -> None:
    if run.name in ("yarn", "pnpm"):  # The project chooses which code stands behind these names.
        run.flag("project-code")
    if run.args in (("-v",), *rows.ASKS_ABOUT_ITSELF):
        return run.understood()
    if run.name == "bun" and run.args[:1] in (("-e",), ("--eval",), ("-p",), ("--print",), ("--check",)):
        return interpreters.node(run)
    valued = _VALUED | {"-w"} if run.name == "npm" else _VALUED
    before = Options(run, valued, stop=True, clusters=False, joins=run.name == "pnpm")
    verb, *args = before.operands or ["install"]
    if verb in ("run", "run-script"):
        after = Options(run, valued, args, stop=True, clusters=False)
        before.given += after.given
        args = after.operands
    if run.name == "npm":  # It takes its own options from anywhere before `--`.
        before.given += [each for each in Options(run, valued, args, clusters=False).given if _steers(each[0])]
    if not before.only(_KNOWN):
        rows.concern(run, "system" if before.spelled("-g", "--global") and verb not in _PRINTS else "unknown-argument")
    for folder in [value for name, value in before.given if name in _FOLDER][-1:]:
        run = run.within(folder)
    members = before.spelled(*_MEMBER, "-r", "--recursive", "--workspaces", "-ws", "-w")
    if run.name == "yarn" and verb == "workspace" and len(args) > 1:
        members, (verb, *args) = True, args[1:]
    run.args = tuple(args)
    return _verb(run, verb, args, members)


def _steers(option: str) -> bool:
    return option in (
        *_FOLDER,
        *_MEMBER,
        "-w",
        "-ws",
        "--workspaces",
        "--script-shell",
        "--node-options",
        "--userconfig",
    )


def _verb(run: Run, verb: str, args: list[str], members: bool) -> None:
    if verb in _INSTALLS and not (run.name == "bun" and verb == "upgrade"):
        interpreters.install(run)
        if "--ignore-scripts" not in args:
            _look_through(run, _LIFECYCLE, (), members)
    elif verb in _QUERIES or verb in _PRINTS or (verb == "audit" and "fix" not in args):
        Options(run, _REPORTING)
        if run.name != "npm":  # A word that this version lacks is the name of a script.
            run.flag("project-code")
            _look_through(run, (verb,), args, members, main=verb)
        rows.query(run, network=verb not in _PRINTS)
        if verb not in _PRINTS:
            run.ask(logins.private_registry)
        if any(arg.startswith("--reg") or "://" in arg for arg in args):
            run.flag("network")
    elif verb in ("exec", "x", "dlx"):
        execute(run)
    elif verb == "version" and ("--no-git-tag-version" in args or "--git-tag-version=false" in args):
        rows.project(run)  # With no commit and no tag, it only edits the manifest.
        _look_through(run, ("preversion", "version", "postversion"), (), members)
    elif verb in _RULES or verb == "upgrade":
        services.guard_package(run, args)
        rows.concern(run, _RULES.get(verb, "system"))
        if _RULES.get(verb) == "secret":
            run.needs("registry")
        if verb == "global" and not _INSTALLS.isdisjoint(args):
            run.means("install")
    elif verb == "pack":
        rows.project(run)
        _look_through(run, ("prepack", "prepare", "postpack"), (), members)
    else:
        _script_verb(run, verb, args, members)


def _script_verb(run: Run, verb: str, args: list[str], members: bool) -> None:
    if run.name == "bun" and verb in ("test", "build"):
        (scripts.test_runner if verb == "test" else rows.project)(run)
    elif verb in ("run", "run-script"):
        if args:
            script(run, args[0], args[1:], members)
    elif run.name != "npm" or verb in ("test", "t", "start"):
        script(run, "test" if verb == "t" else verb, args, members)
    else:
        if verb in ("audit", "clean-install", "install-test", "install-ci-test", "it", "cit", "ic", "in", "isntall"):
            run.means("install")
        rows.concern(run, "unknown-program")


def script(run: Run, name: str, args: Sequence[str], members: bool = False) -> None:
    args = [arg for arg in args if arg != "--"]
    if run.name == "bun" and (re.search(r"\.[cm]?[jt]sx?$", name) or "/" in name or name == "-"):
        scripts.interpret(run, name, "javascript", args)
        return
    rows.task(run, name, args)
    if UNKNOWN in name:
        run.flag("unknown-argument")
    found = _look_through(run, (f"pre{name}", name, f"post{name}"), args, members, main=name)
    # With no script of that name, all but npm run a program.
    if not found and run.name != "npm":
        is_usual_script = name in ("test", "tsc", "clean", "watch", "install", "start")
        if (run.trace.catalog.has_row(name) and not is_usual_script) or run.trace.facts.live:
            _program(run, name, args)


def _manifests(run: Run, members: bool) -> list[str]:
    trace, found = run.trace, []
    for folder in run.cwds:
        while trace.text(f"{folder}/package.json") is None and trace.place.zone(paths.parent(folder)) == "workspace":
            if folder == paths.parent(folder):
                break
            folder = paths.parent(folder)
        found.append(f"{folder}/package.json")
    if members:  # Which members a filter picks is the manager's business, so look at them all.
        found += [path for path in trace.new_contents if path.endswith("/package.json")]
        for depth in ("*", "[!n]*/*", "n[!o]*/*", "packages/*/*"):
            found += trace.facts.matches(f"{trace.place.workspace}/{depth}/package.json")
    return [path for path in dict.fromkeys(found) if "node_modules" not in trace.place.local_part(path).split("/")]


def _look_through(run: Run, wanted: Sequence[str], args: Sequence[str], members: bool, main: str = "") -> bool:
    """Walk the scripts whose names match. True when there is one, or may be."""
    if not (run.trace.facts.live or run.trace.new_contents):
        return False
    found, manifests = False, _manifests(run, members)
    for path in manifests[:_MAX_MEMBERS]:
        text = run.trace.text(path)
        if text is None:
            continue
        try:
            listed = dict(json.loads(text).get("scripts") or {})
        except (ValueError, TypeError, AttributeError, RecursionError):
            text, listed = UNKNOWN, {}
        if UNKNOWN in text or len(manifests) > _MAX_MEMBERS:
            run.flag("unseen-code", path)
            return True
        for name, body in listed.items():
            if isinstance(body, str) and any(fnmatchcase(name, pattern) for pattern in wanted):
                found = True
                marker = (path, name)
                if marker not in run.trace.tasks_read or args:
                    run.trace.tasks_read.add(marker)
                    command = " ".join((unmarked(body), *map(shlex.quote, args if name == main else ())))
                    scripts.look_through(run, path, command, partial(run.within(paths.parent(path)).shell, command))
    return found


def execute(run: Run) -> None:
    """`npx` and its kin."""
    options = Options(run, words("-p --package -c --call"), stop=True)
    packages = (_TOOLS.get(name, name) for name in options.values("-p", "--package"))
    if not options.only(_EXECUTE) or any([name] != options.operands[:1] for name in packages):
        run.flag("network")
    for text in options.values("-c", "--call"):
        run.shell(text)
    rows.project(run, ())
    if options.operands:
        name, _, version = options.operands[0][1:].partition("@")
        if not re.fullmatch(r"[\w.^~-]*", version):  # `name@npm:other` and `name@url` are other packages.
            run.flag("network")
        _program(run, options.operands[0][:1] + name, options.operands[1:])


def _program(run: Run, name: str, args: Sequence[str]) -> None:
    name = _TOOLS.get(name, name)
    if not run.trace.catalog.has_row(name) and scripts.is_dependency(run, name):
        rows.task(run, name, args)
    else:
        interpreters.start_package(run, name, args)


def run_all(run: Run) -> None:
    """`npm-run-all`, `turbo` and other programs that run package scripts by name."""
    valued = words("--filter -F --scope --concurrency --max-parallel --projects --base")
    args = run.args[: run.args.index("--")] if "--" in run.args else run.args
    rows.project(run)
    for name in Options(run, valued, args, clusters=False).operands:
        if name in ("exec", "version", "generate", "g"):
            run.flag("risky-script")
        rows.task(run, name)
        patterns = [name.partition(" ")[0], name.rpartition("#")[2].rpartition(":")[2]]
        _look_through(run, patterns[: 1 + (run.name == "nx")], (), run.name in ("turbo", "nx", "lerna"))
