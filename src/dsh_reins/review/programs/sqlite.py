"""The `sqlite3` shell."""

import re
from collections.abc import Iterator

from dsh_reins.review.programs import rows
from dsh_reins.review.programs.options import Options
from dsh_reins.review.run import Run
from dsh_reins.review.values import UNKNOWN, words

_VALUED = words("-separator -nullvalue")
_PLAIN = _VALUED | words(
    "-header -noheader -column -json -csv -line -list -markdown -readonly -box -table -batch -bail"
)
_DOT_READS = words(".schema .tables .indexes .databases .dump .mode .headers .header .separator .width .quit")
_READS = re.compile(
    r"(?s)(?:select|with(?!.*\b(?:insert|update|delete|into)\b)|explain"
    r"|pragma\s+(?:table_x?info|(?:table|index|foreign_key)_list|index_info|(?:integrity|quick|foreign_key)_check))\b"
)
_REACHES_OUT = re.compile(rf"(?i)\b(?:readfile|writefile|zipfile|load_extension|edit|fsdir)\b|{UNKNOWN}")
_TOKEN = re.compile(r"""(?m)^\..*|'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|(?s:/\*.*?(?:\*/|\Z))|\w+|\S""")


def shell(run: Run) -> None:
    options = Options(run, _VALUED, clusters=False)
    database, *scripts = options.operands or [""]
    run.read(database)
    run.understood()
    scripts = scripts or [run.stdin or UNKNOWN]
    changes = [each for script in scripts for each in _statements(script) if not _only_reads(each)]
    if not options.only(_PLAIN) or any(map(_REACHES_OUT.search, scripts)) or any(map(_leaves_its_file, changes)):
        rows.concern(run, "remote")
    elif changes:
        for file in re.findall(r"""(?m)^\.import\s+(?:--\S+\s+)*["']?([^\s"']+)""", "\n".join(changes)):
            run.read(file)
        run.ask(_changes, database)
    elif database != ":memory:" and run.trace.facts.live and not all(map(run.trace.facts.exists, run.locate(database))):
        run.write(database, None)  # Even a query makes the file.


def _statements(script: str) -> Iterator[str]:
    """Each dot command as it is, and each SQL statement in lower case, without its comments and quoted text."""
    statement: list[str] = []
    for token in (*_TOKEN.findall(script), ";"):
        if token[0] == "." and token[1:]:
            yield f"?{token}" if statement else token  # Within a statement, it is more SQL.
        elif token == ";":
            yield from [" ".join(statement)] * bool(statement)
            statement = []
        elif not token.startswith(("--", "/*")):
            statement.append("''" if token[0] in "'\"`[" else token.lower())


def _only_reads(statement: str) -> bool:
    return statement.split()[0] in _DOT_READS or bool(_READS.match(statement))


def _leaves_its_file(statement: str) -> bool:
    if statement.startswith(".import"):
        return "|" in statement
    return statement.startswith((".", "?", "attach", "vacuum"))


def _changes(run: Run, database: str) -> None:
    """A database that the agent makes for itself is a file like any other."""
    trace = run.trace
    is_own = trace.facts.live and all(
        trace.place.zone(path) == "workspace"
        and not trace.moved_to
        and (not trace.facts.exists(path) or trace.facts.history(path).made_by_agent)
        for path in run.locate(database)
    )
    rows.concern(run, "may-overwrite" if is_own else "remote")
