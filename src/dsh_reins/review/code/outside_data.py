"""Code that changes data beyond the workspace: a database, a bucket, a model hub, someone's inbox.

No checkpoint brings that back, so it is reviewed even in a contained call.
"""

import re

from dsh_reins.review import environment
from dsh_reins.review.code import service_clients
from dsh_reins.review.reasons import Reason

_PUBLISHES = re.compile(
    r"\b(?:push_to_hub\w*|upload_(?:large_)?folder|create_(?:repo|release|pull)|createRelease)(?=\s*\()"
)
_CHANGES_A_SERVICE = re.compile(
    r"""\b(?:upload_(?:file\w*|blob|from_\w+)|(?:put|delete)_(?:objects?|item|bucket|blobs?|repo|index)|terminate_instances
    |(?:Put|Delete)(?:Objects?|Bucket|Item)Command|send_?[mM]ail|send_mass_mail|send_email|chat[_.]postMessage
    |flush(?:all|db|All|Db)|(?:drop|delete)_?(?:[cC]ollection|[dD]atabase)|indices\.delete|purge_queue|queue_purge)(?=\s*\()""",
    re.VERBOSE,
)
_CHANGES_A_DATABASE = re.compile(
    r"""\b(?:drop_(?:all|tables?)|drop(?:Table(?:IfExists)?|Schema|AllTables)|(?:delete|update|insert)(?:_many|Many|_one|One)
    |(?:destroy|delete|update)_all|bulk_update|migrate\.(?:rollback|latest)|synchronize(?=\(\s*true))\b
    |\.(?:objects|query)\b[^\n;]{0,200}?\.(?:delete|update)\(|\.drop\(\s*(?:\)|engine|bind|checkfirst)
    |\.sync\(\s*\{\s*(?:force|alter)|\bif_exists\s*=\s*["']replace|\bcall_command\(\s*["'](?:flush|migrate|loaddata|reset_db)
    |["'`;]\s{0,20}(?i:drop\s+(?:table|database|schema|index|view)\s|truncate\s+(?:table\s+\w|\w+\s*(?:["'`;,]|cascade|restart))
    |delete\s+from\s+[\w."]+\s*(?:where\b|["'`;])|update\s+[\w."]+\s+set\s+[\w."]+\s*=|alter\s+table\s)""",
    re.VERBOSE,
)
_FILE_DATABASE = re.compile(r"(?i)sqlite|duckdb")
_SERVER_DATABASE = re.compile(
    r"(?i)postgres|psycopg|asyncpg|mysql|mariadb|mongo|mssql|odbc|oracle|database_ur[li]|[\"']pg[\"']"
)
_SERVES = re.compile(r"(?i)flask|fastapi|starlette|aiohttp|streamlit|express|fastify|rout(?:e|er)\b|listen\(|\bserve")
_SENDS = re.compile(
    r"""\b(?:requests|httpx|axios|session|client)\.(?:post|put|patch|delete)\(|method["']?\s*[:=]\s*["'](?i:post|put|patch|delete)"""
)
_HINTS = (
    *("push_to", "upload", "create_re", "create_pull", "createrel", "delete", "terminate_", "mail", ".post", "_post"),
    *(".put(", "put_object", "put_item", "put_bucket", "putobject", "putitem", "putbucket", "method"),
    *("flush", "drop", "purge", "update", "destroy_", "migrate", "synchronize", ".sync(", "truncate", "if_exists"),
    *("call_command", "alter", "insert", ".patch("),
)
_URL = re.compile(r"""https?://[^\s"'`]+""")


def change_in(text: str, client: str = "", *, databases: bool = True) -> tuple[Reason, str] | None:
    """The reason, and the words that show it. `client` is a service's library that the code imports."""
    hinted = _around_hints(text)
    if found := _PUBLISHES.search(hinted):
        return "publish", found[0]
    found = _CHANGES_A_SERVICE.search(hinted) or (_CHANGES_A_DATABASE.search(hinted) if databases else None)
    if found and not (found.re is _CHANGES_A_DATABASE and _uses_only_files(text)):
        return "remote", found[0].strip("\"'`;.( \t\n")
    if _SENDS.search(hinted) and (url := next(filter(environment.remote_address, _URL.findall(text)), "")):
        return "remote", url
    if client and (call := service_clients.changing_call(text)):
        return "remote", f"{call} ({client})"
    return None


def is_database_job(text: str) -> bool:
    """A program that works on a database server when it starts, unlike an application that waits for requests."""
    return bool(_SERVER_DATABASE.search(text)) and not _SERVES.search(text)


def _around_hints(text: str) -> str:
    """Trying the patterns at every character takes many times as long."""
    lowered, places = text.lower(), []
    for hint in _HINTS:
        at = lowered.find(hint)
        while at >= 0:
            places.append(at)
            at = lowered.find(hint, at + 1)
    if len(lowered) != len(text) or len(places) * 200 > len(text):
        return text if places else ""
    return "\n".join(text[max(0, at - 100) : at + 100] for at in sorted(places))


def _uses_only_files(text: str) -> bool:
    """A database in a file is kept like any other file."""
    return bool(_FILE_DATABASE.search(text)) and not _SERVER_DATABASE.search(text)
