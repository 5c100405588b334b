"""git: which subcommands only read, which are routine, and which lose work or publish."""

import re
from collections.abc import Callable

from dsh_reins.review.local import names, paths
from dsh_reins.review.local.programs import files, rows
from dsh_reins.review.local.programs.options import Options
from dsh_reins.review.local.programs.searches import listing
from dsh_reins.review.local.trace import Run
from dsh_reins.review.local.values import MAYBE, OPAQUE, SOME, UNKNOWN, has_wildcard, shown, words

_GLOBAL_VALUED = words("-C -c --git-dir --work-tree --namespace --config-env")
_GLOBAL_KNOWN = words("-C -c -P --no-pager --no-optional-locks --literal-pathspecs --version --help -v -h")
_HARMLESS_KEY = re.compile(
    r"user\.(?:name|email)|color\.[\w.]+|advice\.\w+|core\.(?:quotepath|autocrlf|eol|filemode|longpaths|safecrlf|ignorecase)"
    r"|init\.defaultbranch|pull\.(?:rebase|ff)|(?:commit|tag)\.gpgsign|log\.date|diff\.(?:renames|algorithm|noprefix)"
    r"|(?:core\.(?:pager|editor)|sequence\.editor|pager\.\w+)=(?:cat|true|false|:|)$",
    re.IGNORECASE,
)
_READS = words(
    "status log show diff blame annotate shortlog describe rev-parse rev-list ls-files ls-tree cat-file merge-base grep"
    " for-each-ref show-ref show-branch name-rev check-ignore check-attr check-ref-format count-objects diff-tree cherry"
    " diff-index diff-files range-diff whatchanged version verify-commit verify-tag var merge-tree patch-id"
)
_READ_VALUED = words("-S -G -e --grep --author --since --until --format --pretty --date --output")
_NAMES_ONLY = words("status ls-files ls-tree check-ignore")
_PRINT_A_WORD = words("merge-base rev-parse rev-list describe")
_MESSAGE = words("-m --message -F --file")
_BRANCH_LISTS = words(
    "-l --list --contains --no-contains --merged --no-merged --points-at --show-current -a --all -r --remotes"
)
_BRANCH_NAME = re.compile(
    r"main|master|develop|dev|trunk|next|hotfix|-|(?:FETCH_|ORIG_)?HEAD[~^\d]*|[0-9a-f]{7,40}[~^\d]*|v?\d+(?:\.\d+)+[\w.-]*"
    rf"|(?:feat|feature|fix|bugfix|hotfix|chore|refactor|release|origin|upstream|dev|pr)/[\w/-]+|\w+(?:-\w+)+|{SOME}"
)


def git(run: Run) -> str | None:
    options = Options(run, _GLOBAL_VALUED, stop=True)
    verb, *args = options.operands or ["version"]
    if options.given:
        run.argv = ("git", *map(shown, options.operands))
        run.trace.commands.append(run.argv)
        if not options.only(_GLOBAL_KNOWN):
            rows.concern(run, "not-understood")
        for setting in options.values("-c"):
            if not (_HARMLESS_KEY.fullmatch(setting) or _HARMLESS_KEY.fullmatch(setting.partition("=")[0])):
                run.flag("environment", setting)
            if "=!" in setting:
                run.shell(setting.partition("=!")[2])
        for folder in options.values("-C") + options.values("--work-tree"):
            run = run.within(folder)
    run.effect("run", "git")
    run.args = tuple(args)
    if UNKNOWN in "".join(run.cwds):
        run.flag("unknown-path", UNKNOWN)
    elif not run.trace.confined:
        hooks = verb not in _READS and verb != "add"
        if any(run.trace.facts.git_runs_code(cwd, hooks=hooks) for cwd in run.cwds):
            run.flag("project-code")
    if verb in _READS:
        return _read(run, verb)
    if verb in _VERBS:
        return _VERBS[verb](run)
    rows.concern(run, "loses-work" if verb in _REWRITES else "unknown-program")
    return None


def _changes_repository(run: Run) -> None:
    """Note a write to git's own records."""
    trace = run.trace
    if any(trace.place.zone(cwd) == "outside" for cwd in run.cwds):
        run.flag("other-project")
    run.flag("git-change")


def _read(run: Run, verb: str) -> str | None:
    options = Options(run, _READ_VALUED)
    if options.has("--ext-diff", "--open-files-in-pager", "--contents") or (verb == "grep" and options.has("-O", "-f")):
        run.flag("not-understood")
    for value in options.values("--output"):
        run.write(value)
    operands = options.operands[verb == "grep" and not options.has("-e") :]
    if options.has("--no-index") or (verb == "grep" and options.has("--untracked")):
        for operand in operands or ["."]:
            run.search(operand, content=True)
    elif verb == "grep":
        run.search(".", content=False)
    if options.has("-p", "--patch", "-u", "-L") if verb == "log" else verb not in _NAMES_ONLY:
        for operand in operands:
            file = operand.rpartition(":")[2]
            if names.is_secret("/" + file) or paths.is_absolute(operand) or operand.startswith("../"):
                run.read(operand if paths.is_absolute(operand) else file)
    if verb == "rev-parse" and options.given:
        if options.spelled("--show-toplevel"):
            top = run.trace.place.workspace
            plain = not run.trace.facts.live or run.trace.facts.exists(f"{top}/.git")
            return top if plain and all(paths.inside(cwd, top) for cwd in run.cwds) else OPAQUE
        return MAYBE + SOME if options.only(words("--short --abbrev-ref --verify -q")) else None
    if verb in _PRINT_A_WORD and options.only(
        words("--tags --abbrev --always --count --max-count --max-parents -n -1")
    ):
        return SOME if all(map(_is_revision, options.operands)) else None
    if verb == "ls-files" and options.only(words("-z -m")):
        return listing([f"**/{each}" if has_wildcard(each) else f"{each}/**" for each in operands] or ["**"])
    return listing(["**"]) if verb == "diff" and options.spelled("--name-only") else None


def _is_revision(word: str) -> bool:
    """`git rev-parse` prints back what it cannot parse."""
    return not word.startswith(("/", ".", "~")) and UNKNOWN not in word and "/.." not in word


def _add(run: Run) -> None:
    _changes_repository(run)
    options = Options(run)
    if options.has("-e", "--edit", "--pathspec-from-file"):
        run.flag("not-understood")
    for operand in options.operands:
        if names.is_secret("/" + operand):
            run.read(operand)


def _commit(run: Run) -> None:
    _changes_repository(run)
    options = Options(run, _MESSAGE | words("--author --date -C -c --fixup --squash --trailer -t --template"))
    for file in options.values("-F", "--file", "-t", "--template"):
        run.read(file)
    if options.has("-n", "--no-verify"):
        run.flag("skips-hooks")


def _discard(run: Run, targets: list[str]) -> None:
    for target in targets:
        run.delete(run.trace.place.workspace if target.startswith(":") else target, tree=True, manner="discard")


def _checkout(run: Run) -> None:
    _changes_repository(run)
    options = Options(run, words("-b -B -c -C --create --orphan"))
    if not options.only(words("-b -c --create -q --quiet -t --track --no-track --detach -d --guess")):
        run.flag("loses-work")
    if options.dashes is not None:
        if options.dashes:
            run.flag("loses-work")
        _discard(run, options.operands[options.dashes :])
    elif run.argv[1] == "checkout" and not options.spelled("-b", "--detach", "-t", "--track"):
        facts, operands = run.trace.facts, options.operands
        if len(operands) > 1:
            run.flag("loses-work")
        for operand in operands:
            if facts.live:
                # A path that is gone from the disk has no edits to lose.
                is_path = (
                    operand.startswith(":") or has_wildcard(operand) or any(map(facts.exists, run.locate(operand)))
                )
            else:
                is_path = not _BRANCH_NAME.fullmatch(operand.replace(MAYBE, ""))
            if is_path:
                _discard(run, [operand])


def _restore(run: Run) -> None:
    _changes_repository(run)
    options = Options(run, words("-s --source"))
    if not options.only(words("-S --staged -W --worktree -q")):
        run.flag("loses-work")
    if not options.spelled("-S", "--staged") or options.has("-W", "--worktree"):
        _discard(run, options.operands)


def _reset(run: Run) -> None:
    _changes_repository(run)
    options = Options(run)
    if not options.only(words("--soft --mixed -q --quiet")):
        run.flag("loses-work")
    if options.has("--hard"):
        run.write(".", None, tree=True)


def _clean(run: Run) -> None:
    options = Options(run, words("-e --exclude"))
    if not options.spelled("-n", "--dry-run") or options.has("--no-dry-run"):
        run.flag("loses-work")
        for operand in options.operands or ["."]:
            run.delete(operand, tree=True)


def _branch_or_tag(run: Run) -> str | None:
    is_tag = run.argv[1] == "tag"
    options = Options(run, words("--sort --format -u --set-upstream-to") | (_MESSAGE if is_tag else frozenset()))
    if options.has("-D", "-M", "-C", "-f", "--force", "--edit-description") or (
        is_tag and options.has("-d", "--delete")
    ):
        run.flag("loses-work")
    for file in options.values("-F", "--file"):
        run.read(file)
    changes = options.has(
        "-d", "--delete", "-m", "--move", "-c", "--copy", "-u", "--set-upstream-to", "--unset-upstream"
    )
    lists = any(given in _BRANCH_LISTS and (given != "-a" or not is_tag) for given, _ in options.given)
    if changes or (options.operands and not lists):
        _changes_repository(run)
    return SOME if run.args == ("--show-current",) else None


def _merge(run: Run) -> None:
    """These refuse to overwrite uncommitted work, but check out other code and run merge drivers."""
    _changes_repository(run)
    run.flag("project-code")
    options = Options(run, _MESSAGE | words("-X"))
    known = "--no-edit --ff --no-ff --ff-only --squash --no-commit -n -q --quiet -m --message -x -X --continue --rebase"
    if not options.only(
        words(known) | words("-r --no-rebase --autostash --prune --tags --stat --no-stat -v --signoff")
    ):
        run.flag("loses-work")
    if run.argv[1] == "pull":
        _remote(run, options.operands)


def _remote(run: Run, operands: list[str]) -> None:
    """Talking to a remote that the repository names is a query; a URL, or a refspec that overwrites, is not."""
    run.effect("network", "".join(operands[:1]))
    if operands and not re.fullmatch(r"\w[\w.-]*|https://(?:github|gitlab)\.com/[\w./-]+", operands[0]):
        run.flag("network")
    if any(each.startswith("+") or UNKNOWN in each for each in operands[1:]):
        run.flag("loses-work")


def _fetch(run: Run) -> None:
    options = Options(run, words("--depth --deepen -j --sort"))
    known = "--all -p --prune -t --tags --no-tags -q --quiet -v --depth --deepen --unshallow -j --dry-run --filter"
    if not options.only(words(known) | words("-h --heads --refs --symref --exit-code --sort")):
        run.flag("not-understood")
    _remote(run, options.operands)
    if any(":" in each for each in options.operands[1:]):
        _changes_repository(run)


def _push(run: Run) -> None:
    options = Options(run)
    forced = options.has("-f", "--force", "--force-with-lease", "-d", "--delete", "--mirror", "--prune")
    run.flag("force-push" if forced or any(each[:1] in "+:" for each in options.operands) else "publish")
    if options.has("--receive-pack", "--exec"):
        run.flag("not-understood")
    run.effect("network", "".join(options.operands[:1]))


def _config(run: Run) -> None:
    options = Options(run, words("-f --file --type --default"))
    verb = options.operands[0] if options.operands[:1] in (["get"], ["set"], ["list"]) else ""
    operands = options.operands[bool(verb) :]
    reading = words(
        "--get --get-all --get-regexp -l --list --global --local --system --show-origin --show-scope --bool"
    )
    if options.only(reading) and verb != "set" and (len(operands) < 2 or options.spelled("--get", "--get-regexp")):
        if any(re.search(r"token|password|secret|extraheader|credential", each, re.IGNORECASE) for each in operands):
            run.flag("secret")
    elif options.only(words("--local")) and len(operands) == 2 and _HARMLESS_KEY.fullmatch(operands[0]):
        _changes_repository(run)
    else:
        rows.concern(run, "plants")


def _remove_or_move(run: Run) -> None:
    _changes_repository(run)
    options = Options(run)
    if options.has("-f", "--force", "--pathspec-from-file") and not options.spelled("--cached"):
        run.flag("loses-work")
    if run.argv[1] == "mv" and len(options.operands) > 1:
        files.place(run, options.operands[:-1], options.operands[-1], "move")
    elif not options.spelled("--cached"):
        for operand in options.operands:  # Unforced, it refuses a file that differs from its commit.
            run.delete(operand, manner="move")


def _apply(run: Run) -> None:
    options = Options(run, words("-p -C"))
    for operand in options.operands:
        run.read(operand)
    if not options.only(
        words("--check --stat --numstat -v --verbose -p -C -3 --3way --cached --index --whitespace --recount")
    ):
        run.flag("loses-work")
    if not options.spelled("--check", "--stat", "--numstat"):
        _changes_repository(run)
        files.check_patch(run, [each for each in options.operands if each != "-"])


def _worktree(run: Run) -> None:
    options = Options(run, words("-b -B --reason"))
    verb, *operands = options.operands or [""]
    if verb != "list":
        _changes_repository(run)
        if verb not in ("add", "prune") or options.has("-f", "--force", "-B"):
            run.flag("loses-work")
        for operand in operands[:1]:
            run.write(operand, tree=True)


def _init(run: Run) -> None:
    options = Options(run, words("-b --initial-branch"))
    if not options.only(words("-b --initial-branch -q --quiet")):
        run.flag("not-understood")
    for operand in options.operands or ["."]:
        run.write(operand, None)


def _clone(run: Run) -> None:
    rows.concern(run, "network")
    for operand in Options(run, words("-b --branch --depth -o -c")).operands[1:2] or ["."]:
        run.write(operand, tree=True)


def _symbolic_ref(run: Run) -> None:
    options = Options(run)
    if len(options.operands) != 1 or not options.only(words("--short -q --quiet")):
        run.flag("loses-work")


def _sub(reads: str, changes: str = "", otherwise: str = "loses-work") -> Callable[[Run], str | None]:
    """A subcommand with subcommands. `-` stands for none."""

    def handle(run: Run) -> str | None:
        verb = next((arg for arg in run.args if not arg.startswith("-")), "-")
        if verb in reads.split():
            return _read(run, "show")
        if verb in changes.split() or (changes.startswith("-") and run.args[0].startswith("-")):
            _changes_repository(run)
            Options(run, _MESSAGE)
        else:
            rows.concern(run, otherwise)
        return None

    return handle


_REWRITES = words("rebase filter-branch filter-repo update-ref gc prune replace read-tree checkout-index am repack")
_VERBS: dict[str, Callable[[Run], str | None]] = {
    "add": _add,
    "commit": _commit,
    "restore": _restore,
    "reset": _reset,
    "clean": _clean,
    "push": _push,
    "config": _config,
    "apply": _apply,
    "worktree": _worktree,
    "init": _init,
    "clone": _clone,
    **rows.each("checkout switch", _checkout),
    **rows.each("branch tag", _branch_or_tag),
    **rows.each("merge pull cherry-pick revert", _merge),
    **rows.each("fetch ls-remote", _fetch),
    **rows.each("rm mv", _remove_or_move),
    "stash": _sub("list show", "- push save pop apply"),
    "reflog": _sub("- show HEAD"),
    "remote": _sub("- show get-url", otherwise="plants"),
    "submodule": _sub("- status summary", otherwise="network"),
    "notes": _sub("- list show"),
    "lfs": _sub("ls-files status version", otherwise="unknown-program"),
    "bisect": _sub("log", "start good bad skip reset", "unknown-program"),
    "symbolic-ref": _symbolic_ref,
}
