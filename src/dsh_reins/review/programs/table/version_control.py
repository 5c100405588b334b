"""Version control and issue trackers."""

from dsh_reins.review.programs import services
from dsh_reins.review.programs.git import git
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.programs.rows import Row, query
from dsh_reins.review.programs.subcommands import verbs
from dsh_reins.review.run import Run

_GH_QUERIES = (
    "pr.view pr.list pr.diff pr.checks pr.status issue.view issue.list issue.status run.view run.list run.watch"
    " repo.view repo.list release.view release.list workflow.view workflow.list label.list search status"
    " gist.list project.list project.view project.item-list ruleset.list cache.list mr.view mr.list mr.diff ci.status"
)
_REPORTING = Syntax("-pquvG -rcl= --stat --rev= --limit= --patch", joins=r"\d+")


def _reports_on_files(run: Run) -> None:
    for operand in Options(run, _REPORTING).operands:
        if "://" in operand:
            run.flag("network")
        else:
            run.read(operand)
    if run.name == "hg":  # It runs the hooks and extensions that the repository's own settings name.
        run.flag("project-code")
    query(run, network=run.name == "svn")


ROWS = (
    Row(
        "git",
        git,
        """
        read-only: git -c color.ui=false -C src diff --stat
        read-only: git config user.name
        read-only: git config --file=.gitmodules --list
        secret: git config -f .env --list
        local-git +pull +rebase: git pull --rebase
        local-git +commit: git commit -m x
        local-git +commit +merge: git merge topic
        local-git +branch: git switch -c topic
        read-only: git stash list
        secret +commit: git commit .env -m x
        secret: git show HEAD:.env
        secret: git add .env
        loses-work +branch: git checkout my-folder
        loses-work: git checkout .
        loses-work: git checkout src/a.py
        loses-work: git checkout HEAD~2 -- a
        loses-work +branch: git checkout -f main
        loses-work: git restore a
        loses-work +rewrite: git reset --har
        loses-work: git clean -f
        loses-work +stash: git stash clear
        loses-work: git branch -d -f a
        loses-work: git tag -d v1
        loses-work +commit +merge: git merge --abort
        rewrites-history +amend +commit +rewrite: git commit --amend
        rewrites-history +rebase +rewrite: git rebase main
        rewrites-history +rewrite: git reset HEAD~2
        publish +push: git push
        force-push +force_push +push +rewrite: git push origin +main
        plants: git config alias.st '!sh'
        plants: git remote set-url origin x
        outside: git diff --output=../a
        environment: git -c core.pager=./a log
        not-understood: git fetch --upload-pack=./a origin
        outside: git log --pretty --output=../a
        unknown-argument: git grep -G -Ovim a
        unknown-argument: git log --ext-diff
        unknown-argument: git cat-file --filters HEAD:a
        unknown-argument: git notes --ref list add
        unknown-argument: git branch --edit-description
        plants: git config edit
        publish +publish +push: git subtree push --prefix site origin pages
        loses-work: git bisect run rm -rf src
        local-git +stash: git stash -- list
        query: git remote show origin
        unknown-program: git frobnicate
        secret: git credential fill
        skips-hooks +commit: git commit -nm x
        skips-hooks +commit: git -c core.hooksPath=/dev/null commit -m x
        """,
    ),
    Row(
        "gh glab",
        services.git_host(
            verbs(
                "-R --repo",
                special={
                    _GH_QUERIES: services.gh_query,
                    "auth.status": services.gh_auth_status,
                    "api": services.gh_api,
                },
                local="version help",
                secret="auth secret ssh-key gpg-key",
                other="remote",
            )
        ),
        """
        query: gh api repos/a/b/pulls --jq '.[].title'
        query: gh pr view 3
        query: gh -Rann/shop pr list -sopen
        secret: gh auth token
        secret: gh auth status -at
        unknown-argument: gh pr view -cw
        unknown-argument: glab mr view -sw
        remote +push: gh pr create
        remote: gh api -X DELETE repos/a/b
        remote: gh api repos/a/b/issues -f title=x
        remote: gh api graphql -f query='mutation { a }'
        remote +merge: gh pr merge 3
        """,
        means={"push": "pr.create mr.create", "merge": "pr.merge mr.merge"},
    ),
    Row(
        "bd",
        verbs(
            flags="--readonly --json --no-daemon",
            reporting="-anps --json --all --readonly --no-daemon --status= --limit="
            " --label= --type= --priority= --parent= --assignee= --long --pretty --short",
            local="show list ready search blocked stats status count version help dep.tree",
        ),
        """
        read-only: bd list
        unknown-program: bd close 3
        """,
    ),
    Row(
        "hg svn",
        verbs(special={"status st log diff info blame annotate summary": _reports_on_files}),
        """
        project: hg status
        query: svn log -l 3
        secret: svn diff .env
        unknown-argument: hg diff --config a.b=c
        unknown-argument: hg status -cRother
        unknown-program +commit: hg commit -m x
        """,
        means={"commit": "commit ci", "push": "push"},
        needs={"git": "push pull clone"},
    ),
    Row(
        "jj",
        verbs(),
        "unknown-program +push: jj git push",
        means={"commit": "commit ci", "push": "git.push"},
        needs={"git": "git.push git.fetch git.clone"},
    ),
)
