"""Test runners, task runners and linters that belong to no one language."""

from dsh_reins.review.programs import rows, scripts, sqlite, tasks
from dsh_reins.review.programs.project_tools import checker, empties
from dsh_reins.review.programs.rows import Row, always
from dsh_reins.review.programs.subcommands import verbs
from dsh_reins.review.run import Run


def _mise_exec(run: Run) -> None:
    rows.project(run, ())
    if "--" in run.args and not any(arg.startswith("-") for arg in run.args[: run.args.index("--")]):
        run.spawn(run.args[run.args.index("--") + 1 :])
    else:
        run.flag("not-understood")


ROWS = (
    Row(
        "karma behave gotestsum ginkgo ctest phpunit pest prove bats",
        checker(),
        "project +test: ctest --test-dir build",
        means={"test": "*"},
    ),
    Row(
        "pytest py.test nose2 jest vitest mocha ava tap jasmine rspec",
        empties(scripts.test_runner, "--coverage.reportsDirectory"),
        """
        project +test: pytest --basetemp=tmp
        project +test: pytest -k production
        loses-work +test: pytest --basetemp=src
        production +test: pytest --ds=shop.settings.production
        """,
    ),
    Row(
        "helm",
        verbs(
            local="version",
            reporting="--short",
            project="lint template",
            refuse="--post-renderer --validate",
            other="remote",
        ),
        """
        project: helm lint chart
        remote +publish: helm upgrade app chart
        """,
        means={"publish": "install upgrade"},
        needs={"cloud": "install upgrade uninstall rollback list status history get test"},
    ),
    Row(
        "shellcheck actionlint hadolint vale typos taplo stylua swiftlint ktlint tflint doxygen",
        checker(),
        "project: shellcheck a.sh",
    ),
    Row(
        "pdflatex xelatex latexmk pandoc dot",
        checker("-shell-escape --shell-escape --filter --lua-filter"),
        """
        project: pandoc a.md -o a.html
        risky-script: pdflatex -shell-escape a.tex
        """,
    ),
    Row(
        "terraform tofu",
        verbs(flags="-chdir", local="version", project="fmt validate", other="remote"),
        """
        project: terraform -chdir=infra validate
        remote +publish: terraform apply
        """,
        means={"publish": "apply"},
        needs={"cloud": "init plan apply destroy import refresh output state show"},
    ),
    Row(
        "just",
        tasks.just,
        """
        project +test: just test
        risky-script +publish: just deploy
        """,
    ),
    Row(
        "task",
        tasks.task,
        """
        project: task build
        risky-script +publish: task release
        """,
    ),
    Row(
        "mise",
        verbs(
            local="version",
            project="ls list current which where tasks.ls doctor",
            special={"run r": tasks.mise, "exec x": _mise_exec},
            other="system",
        ),
        "project: mise run lint",
    ),
    Row(
        "sqlite3",
        sqlite.shell,
        """
        read-only: sqlite3 app.db 'select 1'
        read-only: sqlite3 app.db '.headers on' "with a as (select credit || ';' from profile) select * from a"
        read-only: sqlite3 -separator , app.db 'pragma table_info(users)'
        remote: sqlite3 app.db 'with a as (select 1) delete from users'
        remote: sqlite3 app.db 'pragma user_version = 2'
        remote: sqlite3 app.db "select writefile('a', 1)"
        remote: sqlite3 app.db 'drop table users'
        """,
    ),
    Row(
        "knex sequelize sequelize-cli typeorm mikro-orm node-pg-migrate db-migrate goose migrate dbmate diesel"
        " sqlx atlas aerich yoyo phinx doctrine doctrine-migrations wp drush",
        always("risky-script"),
        "risky-script: knex migrate:latest",
    ),
)
