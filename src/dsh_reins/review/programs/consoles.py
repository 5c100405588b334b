"""The command lines of web frameworks. Most of their commands act on the database, so only those listed are routine."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from dsh_reins.review.programs import production, rows
from dsh_reins.review.run import Run
from dsh_reins.review.values import words

_ANY = "help list about version test serve make:* debug:* lint:*"
_DJANGO = (
    "check runserver runserver_plus makemigrations showmigrations sqlmigrate startapp startproject collectstatic"
    " findstatic diffsettings inspectdb dumpdata makemessages compilemessages show_urls spectacular validate_templates"
)
_ROUTINE = {
    "manage.py": _DJANGO,
    "django-admin": _DJANGO,
    "artisan": "route:* view:* config:* optimize optimize:clear migrate:status model:show event:list dusk",
    "console": "cache:clear cache:warmup router:match assets:install doctrine:schema:validate doctrine:mapping:info"
    " doctrine:migrations:status doctrine:migrations:list doctrine:migrations:diff doctrine:migrations:generate",
    "ace": "build list:routes migration:status",
    "spark": "routes migrate:status",
    "yii": "",
    "cake": "routes bake",
}


def note(run: Run, name: str, args: Sequence[str]) -> None:
    """`name` is that of the file that is run, which may be no console at all."""
    if name in _ROUTINE:
        command = next((arg for arg in args if not arg.startswith("-")), "help")
        if not any(fnmatchcase(command, pattern) for pattern in words(f"{_ANY} {_ROUTINE[name]}")):
            run.flag("risky-script", f"{name} {command}")


def django(run: Run) -> None:
    rows.project(run)
    rows.means_by_name(run, *run.args[:1])
    production.note(run)
    note(run, run.name, run.args)


def symfony(run: Run) -> None:
    rows.project(run)
    production.note(run)
    note(run, "console", run.args)
