"""The git subcommands that only read, each with the options that keep it so."""

from dsh_reins.review import names, paths
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.programs.searches import listing
from dsh_reins.review.run import Run
from dsh_reins.review.values import MAYBE, OPAQUE, SOME, UNKNOWN, words
from dsh_reins.review.wildcards import has_wildcard

_DIFF = (
    "-pusrtzRabwWDmc -UMCBX? -SGOIl= --output= --patch --unified --raw --patch-with-raw --patch-with-stat --minimal"
    " --patience --histogram --indent-heuristic --anchored --diff-algorithm --stat --stat-width --stat-name-width"
    " --stat-graph-width --stat-count --compact-summary --numstat --shortstat --dirstat --dirstat-by-file --cumulative"
    " --summary --name-only --name-status --submodule --color --color-moved --color-moved-ws --word-diff --color-words"
    " --word-diff-regex --renames --check --ws-error-highlight --full-index --binary --abbrev --break-rewrites"
    " --find-renames --find-copies --find-copies-harder --irreversible-delete --diff-filter --find-object --text"
    " --pickaxe-all --pickaxe-regex --relative --ignore-cr-at-eol --ignore-space-at-eol --ignore-space-change"
    " --ignore-all-space --ignore-blank-lines --ignore-matching-lines --inter-hunk-context --function-context"
    " --exit-code --quiet --no-ext-diff --no-textconv --ignore-submodules --src-prefix --dst-prefix --no-prefix"
    " --default-prefix --line-prefix --cached --staged --merge-base --no-index --cc --diff-merges --root --base"
    " --ours --theirs --no-commit-id"
)
_REVISIONS = (
    "-#iEFPgq -nL= --grep= --author= --committer= --since= --after= --until= --before= --date= --max-count= --skip="
    " --pretty --format --oneline --graph --decorate --decorate-refs --decorate-refs-exclude --abbrev-commit --all"
    " --branches --tags --remotes --glob --exclude --not --reflog --merges --min-parents --max-parents --first-parent"
    " --all-match --invert-grep --regexp-ignore-case --basic-regexp --extended-regexp --fixed-strings --perl-regexp"
    " --cherry --cherry-mark --cherry-pick --left-only --right-only --left-right --walk-reflogs --merge --boundary"
    " --simplify-by-decoration --simplify-merges --full-history --dense --sparse --ancestry-path --date-order"
    " --author-date-order --topo-order --reverse --no-walk --do-walk --relative-date --parents --children --follow"
    " --source --mailmap --use-mailmap --full-diff --notes --encoding --expand-tabs --count --objects --remove-empty"
    " --show-signature --show-linear-break --ignore-missing --commit-header --timestamp --disk-usage --show-pulls"
)
_REFS = "--sort= --format= --contains --merged --points-at --color --ignore-case --omit-empty"
_HISTORY = Syntax(f"{_DIFF} {_REVISIONS}", patterns="-S -G --grep")
_BLAME = Syntax(
    "-bltpcfnsew -MC? -L= --root --show-stats --reverse --first-parent --porcelain --line-porcelain --incremental"
    " --date= --since= --ignore-rev= --show-name --show-number --show-email --abbrev --color-lines --color-by-age"
)
_VERIFY = Syntax("-v --raw --verbose")
SYNTAX = {
    **dict.fromkeys(("log", "show", "whatchanged", "rev-list", "diff-tree", "range-diff"), _HISTORY),
    **dict.fromkeys(("diff", "diff-index", "diff-files"), Syntax(f"{_DIFF} -q123", patterns="-S -G")),
    **dict.fromkeys(("blame", "annotate"), _BLAME),
    **dict.fromkeys(("verify-commit", "verify-tag"), _VERIFY),
    "shortlog": Syntax(_REVISIONS.replace("-nL=", "-nsec -w? --numbered --summary --email --group")),
    "status": Syntax(
        "-sbvz -u? --short --branch --show-stash --porcelain --long --verbose --untracked-files --ignore-submodules"
        " --ignored --column --ahead-behind --renames --find-renames"
    ),
    "grep": Syntax(
        "-#aiIwvhHEGPFnlLzocpWqr -eABCm= --cached --no-index --untracked --exclude-standard --recurse-submodules"
        " --text --ignore-case --max-depth= --recursive --word-regexp --invert-match --full-name --extended-regexp"
        " --basic-regexp --perl-regexp --fixed-strings --line-number --column --files-with-matches --name-only"
        " --files-without-match --null --only-matching --count --color --break --heading --show-function --context="
        " --after-context= --before-context= --function-context --max-count= --threads= --and --or --not --all-match"
        " --quiet",
        patterns="-e",
    ),
    "describe": Syntax(
        "--dirty --broken --all --tags --contains --abbrev --candidates --exact-match --long --match= --exclude="
        " --always --first-parent"
    ),
    "rev-parse": Syntax(
        "-q --verify --quiet --short --abbrev-ref --symbolic --symbolic-full-name --all --branches --tags --remotes"
        " --git-dir --git-common-dir --absolute-git-dir --git-path= --path-format --show-toplevel --show-prefix"
        " --show-cdup --show-superproject-working-tree --show-object-format --is-inside-git-dir --is-inside-work-tree"
        " --is-bare-repository --is-shallow-repository --not --end-of-options"
    ),
    "ls-files": Syntax(
        "-cdmoisukztvf -x= --cached --deleted --modified --others --ignored --stage --directory --empty-directory"
        " --unmerged --killed --deduplicate --exclude= --exclude-standard --error-unmatch --with-tree --full-name"
        " --recurse-submodules --abbrev --eol --sparse --format"
    ),
    "ls-tree": Syntax(
        "-drtlz --long --name-only --name-status --object-only --abbrev --full-name --full-tree --format"
    ),
    "cat-file": Syntax("-tsep --batch-check --batch-all-objects"),
    "merge-base": Syntax("-a --all --octopus --independent --is-ancestor --fork-point"),
    "for-each-ref": Syntax(f"{_REFS} --count="),
    "show-ref": Syntax("-dsq --head --heads --branches --tags --dereference --hash --verify --exists --abbrev --quiet"),
    "show-branch": Syntax("-ar --all --remotes --current --more --list --merge-base --independent --topics --color"),
    "name-rev": Syntax("--tags --refs --exclude --all --name-only --no-undefined --always"),
    "check-ignore": Syntax("-qvzn --quiet --verbose --stdin --non-matching --no-index"),
    "check-attr": Syntax("-az --all --cached --stdin"),
    "check-ref-format": Syntax("--branch --normalize --allow-onelevel --refspec-pattern"),
    "count-objects": Syntax("-vH --verbose --human-readable"),
    "cherry": Syntax("-v --abbrev"),
    "patch-id": Syntax("--stable --unstable --verbatim"),
    "version": Syntax("--build-options"),
    "var": Syntax("-l"),
}
BRANCH = Syntax(
    f"{_REFS} -alrvqidDmMcCft -u= --all --list --remotes --verbose --quiet --show-current --abbrev --column --delete"
    " --move --copy --force --track --set-upstream-to= --unset-upstream"
)
TAG = Syntax(
    f"{_REFS} -alisdfv -n? -mFu= --list --column --annotate --sign --local-user= --delete --force --verify --message="
    " --file=",
    patterns="-m --message",
)
_NAMES_ONLY = words("status ls-files ls-tree check-ignore")
_PRINT_A_WORD = words("merge-base rev-parse rev-list describe")


def read(run: Run, verb: str) -> str | None:
    options = Options(run, SYNTAX[verb])
    for value in options.values("--output"):
        run.overwrite(value)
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
    return _printed(run, verb, options)


def _printed(run: Run, verb: str, options: Options) -> str | None:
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
        return listing([f"**/{each}" if has_wildcard(each) else f"{each}/**" for each in options.operands] or ["**"])
    return listing(["**"]) if verb == "diff" and options.spelled("--name-only") else None


def _is_revision(word: str) -> bool:
    """`git rev-parse` prints back what it cannot parse."""
    return not word.startswith(("/", ".", "~")) and UNKNOWN not in word and "/.." not in word
