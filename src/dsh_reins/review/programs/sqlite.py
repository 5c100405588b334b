"""The `sqlite3` shell."""

import re

from dsh_reins.review.programs import rows
from dsh_reins.review.programs.options import Options
from dsh_reins.review.run import Run
from dsh_reins.review.values import UNKNOWN, words

_PLAIN = words("-header -column -json -csv -line -readonly -box -table")
_READS = words("select .schema .tables .indexes")
_KEEPS_TO_ITS_FILE = _READS | words(".mode .headers .separator .import")
_REACHES_OUT = ("file", "load_extension", "edit", "fsdir", UNKNOWN)


def shell(run: Run) -> None:
    options = Options(run, clusters=False)
    database, *statements = options.operands or [""]
    run.read(database)
    run.understood()
    sql = "\n".join(statements) or run.stdin or UNKNOWN
    verbs = {each.split()[0] for each in re.split(r"[;\n]", sql.lower()) if each.strip()}
    if not options.only(_PLAIN) or any(word in sql.lower() for word in _REACHES_OUT):
        rows.concern(run, "remote")
    elif statements and verbs and verbs <= _READS:
        return
    elif re.search(r"(?i)\||attach|vacuum", sql) or any(each[0] == "." for each in verbs - _KEEPS_TO_ITS_FILE):
        rows.concern(run, "remote")
    else:
        for file in re.findall(r"""(?m)^\s*\.import\s+(?:--\S+\s+)*["']?([^\s"']+)""", sql):
            run.read(file)
        run.ask(_changes, database)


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
