"""The git subcommands that talk to a remote."""

import re

from dsh_reins.review.disk import questions
from dsh_reins.review.programs import git_changes, hosts, rows
from dsh_reins.review.programs.git_changes import changes_repository
from dsh_reins.review.programs.options import Options
from dsh_reins.review.run import Run
from dsh_reins.review.values import UNKNOWN, words


def reaches_remote(run: Run, operands: list[str]) -> None:
    """The first operand is a remote's name or its address."""
    run.effect("network", "".join(operands[:1]))
    named = hosts.in_urls(operands[:1]) + hosts.in_remote_paths(operands[:1])
    run.needs("git", hosts=named, git_remotes=not named)


def queries(run: Run, operands: list[str]) -> None:
    """Talking to a remote that the repository names is a query; a URL, or a refspec that overwrites, is not."""
    reaches_remote(run, operands)
    if operands and not re.fullmatch(r"\w[\w.-]*|https://(?:github|gitlab)\.com/[\w./-]+", operands[0]):
        run.flag("network")
    if any(each.startswith("+") or UNKNOWN in each for each in operands[1:]):
        run.flag("loses-work")


def fetch(run: Run) -> None:
    options = Options(run, words("--depth --deepen -j --sort"))
    known = "--all -p --prune -t --tags --no-tags -q --quiet -v --depth --deepen --unshallow -j --dry-run --filter"
    if not options.only(words(known) | words("-h --heads --refs --symref --exit-code --sort")):
        run.flag("not-understood")
    run.understood()
    queries(run, options.operands)
    if any(":" in each for each in options.operands[1:]):
        changes_repository(run)


def push(run: Run) -> None:
    options = Options(run)
    forced = options.has("-f", "--force", "--force-with-lease", "-d", "--delete", "--mirror", "--prune")
    run.flag("force-push" if forced or any(each[:1] in "+:" for each in options.operands) else "publish")
    if options.has("-f", "--force", "--force-with-lease", "--mirror") or any(
        each[:1] == "+" for each in options.operands
    ):
        run.means("force_push", "rewrite")
    if options.has("--receive-pack", "--exec"):
        run.flag("not-understood")
    reaches_remote(run, options.operands)
    run.needs(git_settings=True)  # Even without `-u`, `push.autoSetupRemote` records the branch's remote.


def clone(run: Run) -> None:
    rows.concern(run, "network")
    operands = Options(run, words("-b --branch --depth -o -c")).operands
    run.needs("git", hosts=hosts.in_remote_paths(operands[:1]))
    for operand in operands[1:2] or ["."]:
        run.write(operand, tree=True)


def pull(run: Run) -> None:
    options = git_changes.merge_options(run)
    if options.has("-r", "--rebase"):
        run.means("rebase")
    queries(run, options.operands)
    run.ask(questions.git_runs_code, hooks=True)  # They would run beside the login.
    git_changes.moves_to(run, "/".join(options.operands[:2]) if options.operands[1:] else "@{upstream}")
