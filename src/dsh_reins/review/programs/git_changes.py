"""The git subcommands that change a repository."""

import re

from dsh_reins.review import names, paths
from dsh_reins.review.disk import questions
from dsh_reins.review.programs import files, git_reads, logins
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.run import Run
from dsh_reins.review.values import MAYBE, SOME, words
from dsh_reins.review.wildcards import has_wildcard

MESSAGE = words("-m --message -F --file")
_BRANCH_LISTS = words(
    "-l --list --contains --no-contains --merged --no-merged --points-at --show-current -a --all -r --remotes"
)
_CLEAN = Syntax("-dfnqxX -e= --force --dry-run --quiet --exclude=")
_MERGE = words(
    "--no-edit --ff --no-ff --ff-only --squash --no-commit -n -q --quiet -m --message -x -X --strategy-option"
    " --continue --rebase -r --no-rebase --autostash --prune --tags --stat --no-stat -v --signoff"
)
_WORKTREE_LIST = Syntax("-vz --verbose --porcelain")
_REMOTE_BRANCH = re.compile(r"(?:origin|upstream)/")
_BRANCH_NAME = re.compile(
    r"main|master|develop|dev|trunk|next|hotfix|-|(?:FETCH_|ORIG_)?HEAD[~^\d]*|[0-9a-f]{7,40}[~^\d]*|v?\d+(?:\.\d+)+[\w.-]*"
    rf"|(?:feat|feature|fix|bugfix|hotfix|chore|refactor|release|origin|upstream|dev|pr)/[\w/-]+|{SOME}"
)


def changes_repository(run: Run) -> None:
    """Note a write to git's own records."""
    trace = run.trace
    if any(trace.place.zone(cwd) == "outside" for cwd in run.cwds):
        run.flag("other-project")
    run.flag("git-change")


def add(run: Run) -> None:
    changes_repository(run)
    options = Options(run)
    if options.has("-e", "--edit", "--pathspec-from-file"):
        run.flag("not-understood")
    for operand in options.operands:
        if names.is_secret("/" + operand):
            run.read(operand)
    everything = [run.trace.place.workspace] * options.has("-A", "--all", "-u", "--update")
    if options.spelled("-n", "--dry-run") and not options.has("--no-dry-run"):
        return
    for folder in [path for operand in options.operands or everything for path in _located(run, operand)]:
        ignored_too, tracked_only = options.has("-f", "--force"), options.spelled("-u", "--update")
        run.ask(questions.staged, folder, ignored_too=ignored_too, tracked_only=tracked_only)


def _located(run: Run, pathspec: str) -> list[str]:
    """One that starts with a colon, such as `:/`, may take in the whole repository."""
    return [run.trace.place.workspace] if pathspec.startswith(":") else run.locate(pathspec)


def commit(run: Run) -> None:
    changes_repository(run)
    options = Options(run, MESSAGE | words("--author --date -C -c --fixup --squash --trailer -t --template"))
    secrets = [each for each in options.operands if names.is_secret("/" + each)]
    for file in options.values("-F", "--file", "-t", "--template") + secrets:
        run.read(file)
    everything = [run.trace.place.workspace] * options.spelled("-a", "--all")
    for folder in everything + [path for operand in options.operands for path in _located(run, operand)]:
        run.ask(questions.staged, folder, tracked_only=True)
    if not options.operands or options.has("-i", "--include"):  # With paths, it leaves the rest of the index alone.
        run.ask(questions.already_staged)
    if options.has("-n", "--no-verify"):
        run.flag("skips-hooks")
    if options.has("--amend"):
        run.means("amend", "rewrite")
        run.flag("rewrites-history", options=["--amend"])


def _discard(run: Run, targets: list[str], revision: str = "") -> None:
    """Git puts back what the index has, or `revision`."""
    for target in targets:
        target = run.trace.place.workspace if target.startswith(":") else target
        run.delete(target, tree=True, mode="discard")
        for path in run.locate(target) if revision else ():
            run.ask(questions.overwritten_by_git, revision, paths.fixed_part(path), ("untracked", "ignored"))


def moves_to(run: Run, revision: str) -> None:
    """Git refuses to overwrite an untracked file, but not an ignored one."""
    run.ask(
        questions.overwritten_by_git, "@{-1}" if revision == "-" else revision, run.trace.place.workspace, ("ignored",)
    )


def checkout(run: Run) -> None:
    changes_repository(run)
    options = Options(run, words("-b -B -c -C --create --orphan"))
    if not options.only(words("-b -c --create -q --quiet -t --track --no-track --detach -d --guess")):
        run.flag("loses-work")
    _tracking(run, options)
    operands = options.operands
    names_paths = run.argv[1] == "checkout" and not options.spelled("-b", "--detach", "-t", "--track")
    if options.dashes is not None and operands[options.dashes :]:
        _discard(run, operands[options.dashes :], "".join(operands[: options.dashes][:1]))
    elif names_paths and len(operands) > 1:  # The first may be a revision or a path.
        is_path = _is_path(run, operands[0])
        _discard(run, operands[not is_path :], operands[0])
    elif names_paths and operands and options.dashes is None and _is_path(run, operands[0]):
        _discard(run, operands)
        if not (run.trace.facts.live or "." in operands[0]):
            run.means("branch")
    else:
        run.means("branch")
        for revision in operands[:1]:
            moves_to(run, revision)


def _is_path(run: Run, operand: str) -> bool:
    facts = run.trace.facts
    if not facts.live:
        return not _BRANCH_NAME.fullmatch(operand.replace(MAYBE, ""))
    # A path that is gone from the disk has no edits to lose.
    return operand.startswith(":") or bool(has_wildcard(operand)) or any(map(facts.exists, run.locate(operand)))


def _tracking(run: Run, options: Options) -> None:
    """A branch that starts from a remote's is set to follow it."""
    if options.has("-t", "--track") or any(map(_REMOTE_BRANCH.match, options.operands)):
        makes_branch = run.argv[1] == "branch" or options.has("-t", "--track", "-b", "-B", "-c", "-C", "--create")
        run.needs(git_settings=makes_branch and not options.spelled("--no-track"))
    elif run.argv[1] in ("checkout", "switch") and len(options.operands) == 1 and not options.given:
        run.ask(logins.new_tracking_branch, options.operands[0])


def restore(run: Run) -> None:
    changes_repository(run)
    options = Options(run, words("-s --source"))
    if not options.only(words("-S --staged -W --worktree -q -s --source")):
        run.flag("loses-work")
    if not options.spelled("-S", "--staged") or options.has("-W", "--worktree"):
        _discard(run, options.operands, "".join(options.values("-s", "--source")[-1:]))


def reset(run: Run) -> None:
    changes_repository(run)
    options = Options(run)
    if not options.only(words("--soft --mixed -q --quiet")):
        run.flag("loses-work")
    if any(re.search(r"[~^@]|^origin/|^[0-9a-f]{7,}$", each) for each in options.operands[: options.dashes]):
        run.flag("rewrites-history")
    if options.has("--hard"):
        run.write(".", None, tree=True)
        run.ask(questions.discarded)


def rebase(run: Run) -> None:
    changes_repository(run)
    run.flag("rewrites-history")
    options = Options(run, words("-x --exec"))
    if options.has("--abort", "--skip", "-x", "--exec"):
        run.flag("loses-work")
    for text in options.values("-x", "--exec"):
        run.shell(text)


def clean(run: Run) -> None:
    options = Options(run, _CLEAN)
    if not options.spelled("-n", "--dry-run") or options.has("--no-dry-run"):
        run.flag("loses-work")
        for operand in options.operands or ["."]:
            run.delete(operand, tree=True, mode="" if options.has("-x", "-X") else "clean")


def branch_or_tag(run: Run) -> str | None:
    is_tag = run.argv[1] == "tag"
    options = Options(run, git_reads.TAG if is_tag else git_reads.BRANCH)
    if options.has("-D", "-M", "-C", "-f", "--force") or (is_tag and options.has("-d", "--delete")):
        run.flag("loses-work")
    for file in options.values("-F", "--file"):
        run.read(file)
    changes = options.has(
        "-d", "--delete", "-m", "--move", "-c", "--copy", "-u", "--set-upstream-to", "--unset-upstream"
    )
    lists = any(given in _BRANCH_LISTS and (given != "-a" or not is_tag) for given, _ in options.given)
    if options.operands and not (lists or changes or is_tag):
        run.means("branch")
        _tracking(run, options)
    if not is_tag:
        # Git rewrites its settings even if no line of them changes.
        run.needs(git_settings=changes or options.has("-D", "-M", "-C"))
    if changes or (options.operands and not lists):
        changes_repository(run)
    return SOME if run.args == ("--show-current",) else None


def merge_options(run: Run) -> Options:
    """A merge refuses to overwrite uncommitted work, but checks out other code and runs merge drivers."""
    changes_repository(run)
    if not run.trace.confined:
        run.flag("project-code")
    options = Options(run, MESSAGE | words("-X --strategy-option"))
    if not options.only(_MERGE):
        run.flag("loses-work")
    return options


def merge(run: Run) -> None:
    operands = merge_options(run).operands
    for revision in operands[:4] if run.argv[1] != "revert" else ():
        moves_to(run, revision)


def remove_or_move(run: Run) -> None:
    changes_repository(run)
    options = Options(run)
    if options.has("-f", "--force", "--pathspec-from-file") and not options.spelled("--cached"):
        run.flag("loses-work")
    if run.argv[1] == "mv" and len(options.operands) > 1:
        files.place(run, options.operands[:-1], options.operands[-1], "move", clobbers=False)
    elif not options.spelled("--cached"):
        for operand in options.operands:  # Unforced, it refuses a file that differs from its commit.
            run.delete(operand, mode="move")


def apply(run: Run) -> None:
    options = Options(run, words("-p -C"))
    for operand in options.operands:
        run.read(operand)
    if not options.only(
        words("--check --stat --numstat -v --verbose -p -C -3 --3way --cached --index --whitespace --recount")
    ):
        run.flag("loses-work")
    run.understood()
    if not options.spelled("--check", "--stat", "--numstat"):
        run.means("write")
        changes_repository(run)
        files.check_patch(run, [each for each in options.operands if each != "-"])


def worktree(run: Run) -> None:
    options = Options(run, words("-b -B --reason"))
    verb, *operands = options.operands or [""]
    if verb == "list":
        Options(run, _WORKTREE_LIST)
    else:
        changes_repository(run)
        if verb not in ("add", "prune") or options.has("-f", "--force", "-B"):
            run.flag("loses-work")
        _tracking(run, options)
        for operand in operands[:1]:
            run.write(operand, tree=True)


def init(run: Run) -> None:
    options = Options(run, words("-b --initial-branch"))
    if not options.only(words("-b --initial-branch -q --quiet")):
        run.flag("not-understood")
    run.understood()
    for operand in options.operands or ["."]:
        run.write(operand, None)
