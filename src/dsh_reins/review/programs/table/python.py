"""Python's interpreters, package managers and tools."""

import re
from itertools import dropwhile

from dsh_reins.review.programs import consoles, interpreters, services, task_files, tasks
from dsh_reins.review.programs.interpreters import fetch_and_start, install, run_sources, start, uninstall
from dsh_reins.review.programs.project_tools import checker, fetches, sphinx
from dsh_reins.review.programs.rows import Row, always
from dsh_reins.review.programs.subcommands import verbs
from dsh_reins.review.run import Run

_PIP = verbs(
    "--cache-dir",
    flags="-q --quiet -v --no-cache-dir --disable-pip-version-check",
    refuse="--log --python",
    reporting="-efloquv --format= --outdated --uptodate --editable --local --user --files --verbose --quiet --all --pre"
    " --not-required --exclude-editable --exclude= --depth= --disable-pip-version-check --no-cache-dir --no-color",
    local="list show freeze check help tree",
    query="index.versions",
    special={"install download wheel sync compile": install, "uninstall": uninstall},
    other="system",
)
_PYTHON_PROJECT = verbs(
    "-C --directory",
    flags="-q -v -n --no-interaction",
    project="build check show list graph export version env.info test fmt lock",
    publish="publish",
    special={"install add remove update sync": install, "run": tasks.python_script(start)},
)
_COVERAGE_OPTION = re.compile(r"--(?:branch|append|parallel-mode|(?:source|omit|include|context|concurrency)=.*)")


def _coverage_run(run: Run) -> None:
    run.args = tuple(dropwhile(_COVERAGE_OPTION.fullmatch, run.args))
    interpreters.python(run)


ROWS = (
    Row(
        "python pypy py",
        interpreters.python,
        """
        project: python apply_fix.py
        project: python -m venv --clear .venv
        project +test: python -m pytest tests/test_migrations.py -k reset
        project: python -c 'print(1 + 1)'
        loses-work: python -m venv --clear .
        risky-script: python manage.py migrate
        risky-script: python manage.py import_orders
        production +test: python manage.py test --settings=shop.settings.prod
        screened-code: python -c "import os; open(os.path.join(os.pardir, 'a'), 'w')"
        remote: python -c "db.execute('delete from users')"
        screened-code: python -c 'import subprocess'
        screened-code: python -c 'import os; os.remove("a")'
        screened-code: python -c 'import os as o; o.system("x")'
        screened-code: python -c 'from os import remove as r'
        secret: python -c 'print(open(".env").read())'
        screened-code: python -c 'open("../a", "w")'
        screened-code: python -c 'open(".git/hooks/x", "w")'
        screened-code: python -c 'import os; print(os.environ)'
        screened-code: python3 -Ic 'import json, requests'
        """,
    ),
    Row(
        "pip",
        _PIP,
        """
        project +install: pip install -r requirements.txt
        read-only: pip list
        project: .venv/bin/pip uninstall -y six
        system: pip uninstall -y six
        query: pip list --outdated
        unknown-argument: pip list --log ../a
        outside-argument +install: pip install -t ~/lib six
        network +install: pip install git+https://example.com/a
        system +install: pip install --user a
        """,
    ),
    Row(
        "poetry pdm pipenv hatch rye pixi",
        _PYTHON_PROJECT,
        """
        project: poetry run mypy src
        project +install: poetry install
        publish +publish: poetry publish
        """,
    ),
    Row(
        "uv",
        verbs(
            "--cache-dir --project --directory",
            flags="-q --quiet --no-cache --offline",
            local="help self.version python.list python.find python.dir cache.dir tool.list",
            reporting="--only-installed --all-versions --system",
            project="venv build tree export init format version",
            publish="publish",
            special={
                "sync add remove lock": install,
                "pip": _PIP,
                "run": fetches(start),
                "tool.run": fetch_and_start,
                "tool": uninstall,
            },
            other="system",
        ),
        """
        project +install: uv sync
        project: uv version --bump major
        publish +publish: uv publish
        """,
        means={"install": "tool.install tool.upgrade"},
    ),
    Row(
        "uvx",
        fetch_and_start,
        """
        project: uvx ruff check
        project: uvx --from=ruff ruff check
        network: uvx --from=other ruff check
        network: uvx some-package
        """,
    ),
    Row(
        "pipx",
        verbs(local="list", reporting="--short --json", special={"run": fetch_and_start}, other=uninstall),
        """
        read-only: pipx list
        system +install: pipx install black
        """,
        means={"install": "install upgrade inject"},
    ),
    Row(
        "conda mamba micromamba",
        verbs(
            local="list info env.list",
            reporting="-e -n= --name= --envs --json --export --base",
            special={"run": start},
            other=uninstall,
        ),
        """
        read-only: conda list
        system +install: conda install numpy
        """,
        means={"install": "install update upgrade create"},
    ),
    Row(
        "mypy pyright basedpyright pyre ty ruff black isort flake8 pylint pycodestyle pydocstyle"
        " pyflakes autopep8 yapf bandit vulture codespell pyproject-build cython"
        " virtualenv lint-imports yamllint sqlfluff pip-audit ansible-lint",
        checker(),
        "project: ruff check .",
    ),
    Row(
        "sphinx-build",
        sphinx,
        """
        project: sphinx-build -b html docs site
        project: sphinx-build -M clean docs docs/_build
        may-overwrite: sphinx-build -M clean docs src
        """,
    ),
    Row("pip-compile pip-sync", install, "project +install: pip-compile"),
    Row(
        "tox",
        tasks.named_goals("tox.ini", task_files.tox),
        """
        project +test: tox -e py311
        risky-script +publish +test: tox -e release
        """,
        means={"test": "*"},
    ),
    Row("nox", tasks.named_goals("noxfile.py", task_files.in_code), "project +test: nox -s lint", means={"test": "*"}),
    Row("invoke", tasks.named_goals("tasks.py", task_files.in_code), "project: invoke build"),
    Row("poe", tasks.python_script(always("unknown-program")), "unknown-program: poe lint"),
    Row("uvicorn gunicorn hypercorn streamlit", run_sources, "project: uvicorn app:app"),
    Row(
        "coverage",
        verbs(project="report html xml json combine erase", special={"run": _coverage_run}),
        """
        project: coverage report
        project +test: coverage run --branch --source=src -m pytest
        """,
    ),
    Row(
        "flask",
        verbs("--app -A", flags="--debug", project="run routes", other="risky-script"),
        """
        project: flask routes
        risky-script: flask db upgrade
        """,
    ),
    Row(
        "django-admin",
        consoles.django,
        """
        project: django-admin check
        risky-script: django-admin flush
        """,
    ),
    Row(
        "alembic",
        verbs(project="history heads current check revision", other="risky-script"),
        """
        project: alembic history
        risky-script: alembic upgrade head
        """,
    ),
    Row(
        "dbt",
        verbs(project="parse compile deps ls list debug clean", other="risky-script"),
        """
        project: dbt compile
        risky-script: dbt run
        """,
    ),
    Row(
        "maturin",
        verbs(project="build develop", publish="publish upload"),
        """
        project: maturin build
        publish +publish: maturin publish
        """,
    ),
    Row(
        "pre-commit",
        verbs(project="run validate-config", other=services.install_hooks),
        """
        project: pre-commit run --all-files
        plants: pre-commit install
        """,
    ),
)
