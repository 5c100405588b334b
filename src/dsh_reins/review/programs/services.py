"""Programs that reach beyond files: the network, other processes, DSH and Reins."""

import re
from collections.abc import Sequence

from dsh_reins.capability import is_read_only
from dsh_reins.review.programs import hosts, rows
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.run import Run
from dsh_reins.review.values import SOME, UNKNOWN, words

PORT = "port:"
"""What `lsof -t` prints is modelled as this and the port, so that a `kill` of it can name the port."""

_GH_AUTH = Syntax("-at -h= --active --show-token --hostname=")
# `-w` is left out: it opens a browser, except after `run list`.
_GH_QUERY = Syntax(
    "-cdvy -RqtLsAaBHlSbuejmi= --repo= --json= --jq= --template= --limit= --state= --author= --assignee= --base="
    " --head= --label= --search= --branch= --user= --event= --job= --milestone= --workflow= --status="
    " --commit= --created="
    " --attempt= --interval= --mention= --app= --owner= --language= --topic= --sort= --order= --match= --visibility="
    " --updated= --filename= --extension= --format= --ref= --color= --comments --draft --patch --name-only --watch"
    " --required --fail-fast --log --log-failed --exit-status --verbose --compact --yaml --all --merged --archived"
    " --fork --source --public --exclude-drafts --exclude-pre-releases --include-prs",
    patterns="-S --search",
    joins="[^w]*",
)
_REINS = Syntax("-h --home= --profile= --json --shell= --workspace= --cwd= --unconfined --contained")
_LSOF = Syntax("-abltnNPRUVwX -isg? -cdpu=")
_GH_API_VALUED = words("-X --method -f --raw-field -F --field -H --header -q --jq -t --template --input --cache")


def names_reins(text: str) -> bool:
    return bool(re.search(r"(?i)dsh[-_.]+reins|(?<![\w-])reins(?![\w-])", text))


def ssh(run: Run) -> None:
    rows.always("remote")(run)
    operands = Options(
        run, words("-b -c -D -E -e -F -i -J -L -l -m -O -o -P -p -R -S -W -w"), stop=run.name == "ssh"
    ).operands
    run.needs(hosts=hosts.in_remote_paths(operands) if run.name == "scp" else hosts.plain(operands[:1]))


def database(run: Run) -> None:
    rows.always("remote")(run)
    valued = words("-h --host")
    run.needs(hosts=hosts.plain(Options(run, valued).values(*valued)))


def install_hooks(run: Run) -> None:
    rows.concern(run, "plants")
    run.needs(git_settings=True)


def git_host(handler: rows.Handler) -> rows.Handler:
    """`gh` and `glab` find the repository, and a company's own host, from its remotes."""

    def handle(run: Run) -> str | None:
        if run.args not in (*rows.ASKS_ABOUT_ITSELF, ("version",), ("help",)):
            own = ("api.github.com", "github.com") if run.name == "gh" else ("gitlab.com",)
            uses_git = not words("create checkout merge clone fork sync set-default").isdisjoint(run.args[1:2])
            run.needs("git-host", hosts=own, git_remotes=True)
            if uses_git and run.args[0] in ("pr", "mr", "repo"):
                run.needs("git", git_settings=True)
        return handler(run)

    return handle


def gh_api(run: Run) -> None:
    options = Options(run, _GH_API_VALUED)
    methods = {method.upper() for method in options.values("-X", "--method")}
    fields = options.values("-f", "--raw-field", "-F", "--field")
    reads = methods == {"GET"} or not (methods or fields)
    if options.operands == ["graphql"] and not methods:
        reads = not any("mutation" in field.lower() for field in fields)
    known = options.only(_GH_API_VALUED - {"--input"} | words("--paginate --slurp -i --include --silent"))
    sends_more = (
        any("=@" in field for field in fields) or "override" in "".join(options.values("-H", "--header")).lower()
    )
    if reads and known and not sends_more and not any("://" in each for each in options.operands):
        _gh_reads(run, options)
    else:
        rows.concern(run, "remote")


def gh_query(run: Run) -> None:
    _gh_reads(run, Options(run, _GH_QUERY))


def gh_auth_status(run: Run) -> None:
    options = Options(run, _GH_AUTH)
    if options.has("-t", "--show-token"):
        run.flag("secret")
    _gh_reads(run, options)


def _gh_reads(run: Run, options: Options) -> None:
    rows.query(run, network=True)
    run.understood()
    if any(re.search(r"\$ENV|(?<![.\w/-])env\b(?![ /-])", value) for value in options.values("-q", "--jq")):
        run.flag("secret")  # Its `--jq` can print the environment.


def kill(run: Run) -> None:
    args = list(run.args)
    run.understood()
    if args[:1] in (["-l"], ["-L"], ["-0"]) and not any(arg.startswith("-") for arg in args[1:]):
        return
    if args and args[0].startswith("-") and len(args) > 1:
        del args[: 2 if args[0] in ("-s", "-n") else 1]
    for target in args:
        port = target.partition(PORT)[2]
        run.effect("signal", port or target, "port" if port else "pid")
    # A job of this very shell is the command's own.
    if not args or not all(re.fullmatch(rf"%[\d{SOME}+%-]*", target) for target in args):
        run.flag("signal")


def kill_by_name(run: Run) -> None:
    options = Options(
        run, words("-u -U -g -G -P -s -t --signal"), [a for a in run.args if not re.fullmatch(r"-[A-Z\d]{2,}", a)]
    )
    run.flag("signal")
    for target in options.operands or [""]:
        if run.name in ("kill-port", "fuser"):
            run.effect("signal", target.partition("/")[0], "port")
        else:
            run.effect("signal", target, "pattern" if options.has("-f", "--full") else "name")


def taskkill(run: Run) -> None:
    run.flag("signal")
    for option, value in zip(run.args, run.args[1:], strict=False):
        if option.lower().lstrip("/-") in ("im", "pid"):
            run.effect("signal", value, "name" if option.lower().endswith("im") else "pid")


def lsof(run: Run) -> str | None:
    text = " ".join(run.args)
    if any(each.startswith("+") and each not in ("+D", "+d", "+c") for each in Options(run, _LSOF).operands):
        run.flag("unknown-argument")
    if "+D" in run.args:
        for folder in run.args[run.args.index("+D") + 1 :][:1]:
            run.search(folder, content=False)
    port = re.search(r":(\d+)\b", text)
    return PORT + port[1] if port and re.search(r"(?:^| )-[a-zA-Z]*t", text) else None


def ps(run: Run) -> None:
    run.understood()  # Its other arguments only pick processes and columns.
    # BSD's `e` and macOS's `-E` print each process's environment.
    for before, arg in zip(("", *run.args), run.args, strict=False):
        bsd = re.fullmatch(r"[a-zA-Z]*e[a-zA-Z]*", arg) and not re.fullmatch(r"-\w*[oCUuk]|--\w+", before)
        if bsd or re.fullmatch(r"-\w*E\w*", arg) or "env" in arg or UNKNOWN in arg:
            run.flag("secret")


def reins(run: Run, args: Sequence[str] | None = None) -> None:
    """Only the commands that are known to change nothing pass."""
    given = list(run.args if args is None else args)
    options = Options(run, words("--home --profile"), given)
    run.understood()
    group, verb = [*options.operands, "", ""][:2]
    reads = not group or is_read_only(list(options.operands))
    asks = given[-1:] in (["--help"], ["-h"]) and all(not each.startswith("-") for each in given[:-1])
    unknown = any(UNKNOWN in each for each in (given if group in ("sessions", "plugins") else options.operands[:2]))
    if not asks and (not reads or unknown or options.has("--apply", "--yes", "-y")):
        run.flag("changes-reins")
    elif not asks and (group, verb) == ("plugins", "check"):
        run.flag("dsh-settings")  # A trial runs the plugin's code.
    elif (
        not asks
        and group not in ("", "doctor", "completion")
        and (group, verb) not in (("review", "check"), ("review", "batch"))
    ):
        run.flag("dsh-home")  # It reads DSH's records, other sessions' too.
    else:
        Options(run, _REINS, given)


def dsh(run: Run) -> None:
    if run.args not in rows.ASKS_ABOUT_ITSELF:
        ours = any(map(names_reins, run.args)) and any(arg.startswith("plugin") for arg in run.args)
        run.flag("changes-reins" if ours else "dsh-settings")


def guard_package(run: Run, packages: Sequence[str]) -> None:
    """Installing, upgrading or removing our own package changes Reins."""
    if any(re.search(r"(?:^|[/@])dsh[-_.]+reins(?![\w/]|-[a-z])", each, re.IGNORECASE) for each in packages):
        run.flag("changes-reins")
