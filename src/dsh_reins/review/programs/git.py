"""git: which subcommands only read, which are routine, and which lose work or publish."""

import re
from collections.abc import Callable

from dsh_reins import secret
from dsh_reins.effects import Action
from dsh_reins.review.disk import questions
from dsh_reins.review.programs import git_changes, git_reads, git_remotes, hosts, logins, rows
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.reasons import Reason
from dsh_reins.review.run import Run
from dsh_reins.review.values import UNKNOWN, shown, words

_GLOBAL_VALUED = words("-C -c --git-dir --work-tree --namespace --config-env")
_GLOBAL_KNOWN = words("-C -c -P --no-pager --no-optional-locks --literal-pathspecs --version --help -v -h")
_HARMLESS_KEY = re.compile(
    r"user\.(?:name|email)|color\.[\w.]+|advice\.\w+"
    r"|core\.(?:quotepath|autocrlf|eol|filemode|longpaths|safecrlf)"
    r"|init\.defaultbranch|pull\.(?:rebase|ff)|(?:commit|tag)\.gpgsign|log\.date|diff\.(?:renames|algorithm|noprefix)"
    r"|(?:core\.(?:pager|editor)|sequence\.editor|pager\.\w+)=(?:cat|true|false|:|)$",
    re.IGNORECASE,
)
_ACTIONS: dict[str, tuple[Action, ...]] = {
    **dict.fromkeys(words("commit cherry-pick revert am commit-tree"), ("commit",)),
    **dict.fromkeys(words("reset filter-branch filter-repo"), ("rewrite",)),
    "merge": ("merge", "commit"),
    "rebase": ("rebase", "rewrite"),
    "push": ("push",),
    "pull": ("pull",),
    "stash": ("stash",),
}
_RUNS_HOOKS = words("commit push merge pull rebase cherry-pick revert am")
_STEERS_HOOKS = re.compile(r"HUSKY|HOOK|OVERCOMMIT|PRE_?(?:COMMIT|PUSH)|SKIP|VERIFY$|BYPASS|DISABLE|^GIT_CONFIG")
_SIGNS = words("commit merge pull rebase cherry-pick revert am tag")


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
                run.flag("not-understood" if setting.lower().startswith("alias.") else "environment", setting)
            if "=!" in setting:
                run.shell(setting.partition("=!")[2])
        for folder in options.values("-C") + options.values("--work-tree"):
            run = run.within(folder)
    run.effect("run", "git")
    run.args = tuple(args)
    run.means(*_actions(verb, run.args))
    if UNKNOWN in "".join(run.cwds):
        run.flag("unknown-path", UNKNOWN)
    elif not run.trace.confined:
        run.ask(questions.git_runs_code, hooks=verb not in git_reads.SYNTAX and verb != "add")
    if verb in _RUNS_HOOKS:
        _skipped_hooks(run, options.values("-c"))
    if verb in _SIGNS:
        _signing(run, verb, [each.lower() for each in options.values("-c") if ".gpgsign" in each.lower()])
    if verb == "var":
        run.ask(questions.git_settings_hold_key, users=True)
    if verb in git_reads.SYNTAX:
        return git_reads.read(run, verb)
    if verb in _VERBS:
        if run.args in (("-h",), ("--help",)):
            run.understood()
            return None
        return _VERBS[verb](run)
    if verb.startswith("credential"):
        rows.concern(run, "secret")
    elif verb in _REWRITES:
        rows.concern(run, "loses-work")
    else:
        # Git prefers a command of that name to an alias, so an alias is never taken for certain.
        rows.concern(run, "unknown-argument" if _follow_alias(run, verb) else "unknown-program")
    return None


def _follow_alias(run: Run, verb: str) -> bool:
    """An alias can say anything, so what it stands for is judged too. False if there is none."""
    sections = "".join(re.findall(r"(?ims)^\s*\[alias\](.*?)(?=^\s*\[|\Z)", logins.git_settings(run)))
    for meaning in re.findall(rf"(?im)^\s*{re.escape(verb)}\s*=\s*\"?(.*?)\"?\s*$", sections)[-1:]:
        command = meaning[1:] if meaning.startswith("!") else f"git {meaning}"
        run.shell(f'{command} "$@"', ("git", *run.args))
        return True
    return False


def _subtree(run: Run) -> None:
    if "push" in run.args:
        run.means("push")
    rows.concern(run, "publish" if "push" in run.args else "network")
    run.needs("git", git_remotes=True)


def _bisect(run: Run) -> None:
    _BISECT(run)
    if run.args[:1] == ("run",):
        run.spawn(run.args[1:])


def _skipped_hooks(run: Run, settings: list[str]) -> None:
    """Each hook manager has a variable of its own that turns it off, such as `HUSKY=0` or `SKIP=ruff`."""
    for name, value in run.env.items():
        if value and _STEERS_HOOKS.search(name.upper()) and not name.startswith(("GIT_LFS_", "GIT_SSL_")):
            run.flag("skips-hooks", f"{name}={value}")
    if "--no-verify" in run.args or any(each.lower().startswith(("core.hookspath", "hook.")) for each in settings):
        run.flag("skips-hooks")


def _signing(run: Run, verb: str, settings: list[str]) -> None:
    """`settings` are those given with `-c`."""
    asked = r"-[a-z]*[su]|--sign|--local-user.*" if verb == "tag" else r"-[a-z]*S\w*|--gpg-sign.*"
    if any(re.fullmatch(asked, arg) for arg in run.args) or any(not each.endswith("=false") for each in settings):
        logins.signs(run)
    elif not settings and not {"--no-gpg-sign", "--no-sign", "--ff-only", "--abort"}.intersection(run.args):
        if verb != "tag":
            run.ask(logins.signing_key, "commit")
        elif run.args and not {"-l", "--list", "-d"}.intersection(run.args):
            run.ask(logins.signing_key, "tag")


def _actions(verb: str, args: tuple[str, ...]) -> tuple[Action, ...]:
    """What the subcommand means by its name. The handlers add what its options mean."""
    if verb == "stash" and args[:1] in (("list",), ("show",)):
        return ()
    if verb == "worktree" and args[:1] == ("add",):
        return ("branch",)
    return _ACTIONS.get(verb, ())


def _is_secret_setting(key: str) -> bool:
    return secret.is_secret_variable(key.replace(".", "_")) or "extraheader" in key.lower()


def _config(run: Run) -> None:
    options = Options(run, words("-f --file --type --default"))
    verb = options.operands[0] if options.operands[:1] in (["get"], ["set"], ["list"]) else ""
    operands = options.operands[bool(verb) :]
    queries = words(
        "--get --get-all --get-regexp -l --list --global --local --system --show-origin --show-scope --bool -f --file"
    )
    # `edit` and `unset` are subcommands. A key has a dot in it.
    is_key = not operands or "." in operands[0] or options.spelled("--get-regexp")
    is_one = len(operands) < 2 or options.spelled("--get", "--get-regexp")
    if options.only(queries) and verb != "set" and is_key and is_one:
        run.understood()
        for file in options.values("-f", "--file"):
            run.read(file)
        if any(map(_is_secret_setting, operands)):
            run.flag("secret")
        elif not operands or options.spelled("--get-regexp") or re.match(r"(?i)remote|url|http|submodule", operands[0]):
            run.ask(questions.git_settings_hold_key, users=not options.spelled("--local"))
    elif options.only(words("--local")) and len(operands) == 2 and _HARMLESS_KEY.fullmatch(operands[0]):
        git_changes.changes_repository(run)
        run.needs(git_settings=True)
    else:
        rows.concern(run, "plants")
        run.needs(git_settings=True)


def _remote(run: Run) -> str | None:
    if run.args:
        run.ask(questions.git_settings_hold_key)
    verb = next((arg for arg in run.args if not arg.startswith("-")), "")
    if verb in ("update", "prune") or (verb == "show" and run.args[-1] != verb and "-n" not in run.args):
        git_remotes.reaches_remote(run, [])
    if verb not in ("", "show", "get-url", "update", "prune"):
        run.needs(git_settings=True)
    return _REMOTE(run)


def _with_remotes(handler: rows.Handler, reaching: str, setting_up: str) -> rows.Handler:
    """Some of its subcommands reach the repository's remotes, and some write its settings."""

    def handle(run: Run) -> str | None:
        if not words(reaching).isdisjoint(run.args[:1]):
            run.needs("git", hosts=hosts.in_urls(run.args) + hosts.in_remote_paths(run.args), git_remotes=True)
        run.needs(git_settings=not words(setting_up).isdisjoint(run.args))
        return handler(run)

    return handle


def _symbolic_ref(run: Run) -> None:
    options = Options(run)
    run.understood()
    if len(options.operands) != 1 or not options.only(words("--short -q --quiet")):
        run.flag("loses-work")


def _sub(reads: str, listed: str = "", *, changes: str = "", otherwise: Reason = "loses-work") -> rows.Handler:
    """A subcommand with subcommands. `-` stands for none. `listed` is the `Syntax` of those that read."""
    syntax = Syntax(listed)

    def handle(run: Run) -> None:
        verb = next(iter(Options(run).operands), "-")
        if verb in words(reads):
            Options(run, syntax)
        elif verb in words(changes):
            git_changes.changes_repository(run)
        else:
            rows.concern(run, otherwise)

    return handle


def _stash(run: Run) -> None:
    """Its subcommand can only come first: `git stash -- list` stashes a file of that name."""
    verb = run.args[0] if run.args and not run.args[0].startswith("-") else "push"
    if verb in ("list", "show"):
        run.args = tuple(arg for arg in run.args if arg not in ("--include-untracked", "--only-untracked"))
        git_reads.read(run, "show")
    elif verb in ("push", "save", "pop", "apply"):
        git_changes.changes_repository(run)
    else:
        rows.concern(run, "loses-work")


def _reflog(run: Run) -> None:
    if words("expire delete drop write").isdisjoint(run.args):
        git_reads.read(run, "log")
    else:
        rows.concern(run, "loses-work")


_BISECT = _sub("log", changes="start good bad skip reset", otherwise="unknown-program")
_REMOTE = _sub("- show get-url", "-vn --verbose --push --all", otherwise="plants")
_REWRITES = words("filter-branch filter-repo update-ref gc prune replace read-tree checkout-index am repack")
_VERBS: dict[str, Callable[[Run], str | None]] = {
    "add": git_changes.add,
    "commit": git_changes.commit,
    "restore": git_changes.restore,
    "reset": git_changes.reset,
    "clean": git_changes.clean,
    "push": git_remotes.push,
    "config": _config,
    "apply": git_changes.apply,
    "worktree": git_changes.worktree,
    "init": git_changes.init,
    "clone": git_remotes.clone,
    **rows.each("checkout switch", git_changes.checkout),
    **rows.each("branch tag", git_changes.branch_or_tag),
    **rows.each("merge cherry-pick revert", git_changes.merge),
    "pull": git_remotes.pull,
    "subtree": _subtree,
    **rows.each("svn p4", rows.always("remote")),
    **rows.each("fetch ls-remote", git_remotes.fetch),
    **rows.each("rm mv", git_changes.remove_or_move),
    **rows.each("send-email send-pack", rows.always("publish")),
    "rebase": git_changes.rebase,
    "stash": _stash,
    "reflog": _reflog,
    "remote": _remote,
    "submodule": _with_remotes(
        _sub("- status summary", "-q --quiet --recursive --cached --files", otherwise="network"),
        "add update",
        "add init --init deinit sync set-url",
    ),
    "notes": _sub("- list show"),
    "lfs": _with_remotes(
        _sub(
            "ls-files status version",
            "-lsna --long --size --name-only --all --json --porcelain",
            otherwise="unknown-program",
        ),
        "pull push fetch",
        "install uninstall",
    ),
    "bisect": _bisect,
    "symbolic-ref": _symbolic_ref,
    "sparse-checkout": _with_remotes(_sub("list"), "", "init set disable"),
    "hash-object": rows.tool("look", "-t= --stdin --no-filters"),
    "fsck": rows.tool(
        "text", "--full --strict --unreachable --dangling --root --tags --no-reflogs --connectivity-only --progress"
    ),
    "help": rows.tool("text", "-agc --all --guides --config"),
    "merge-tree": git_changes.changes_repository,  # It stores the merged tree.
}
