"""What each of DSH's tools does, other than the shells."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from dsh_reins.redact import holds_secret
from dsh_reins.review import paths
from dsh_reins.review.code.screen import screen
from dsh_reins.review.programs import hosts, searches, services
from dsh_reins.review.reasons import Reason
from dsh_reins.review.run import Run
from dsh_reins.review.values import unmarked, words
from dsh_reins.review.wildcards import has_wildcard

Arguments = Mapping[str, Any]

_READ_THE_SESSION = words(
    "job_list job_output list_agents list_subagent_models get_goal schedule_list terminal_read terminal_list skill"
    " list_mcp_resources list_mcp_resource_templates cordis_inspect_list cordis_inspect_query"
    " load_workspace_dependencies wait_agent team_task_get team_task_list session_search session_trace"
    " session_event_read session_event_search session_event_trace port_list history"
)
# A subagent's own calls are each checked, and DSH lets a session end only its own jobs and terminals.
_STEER_THE_SESSION = words(
    "todo_write exit_plan_mode create_goal update_goal ask_user_question subagent subagent_fork send_message ralph"
    " interrupt_agent spawn_teammate team_task_create team_task_update job_kill terminal_open terminal_signal"
    " terminal_close working_directory schedule_delete handoff present structured_output"
)
_PUBLIC_URL = re.compile(
    r"https?://(?:[a-z\d-]+\.)+(?!(?:local|localhost|internal|lan)\b)[a-z]{2,}(?::\d+)?(?:[/?#].*)?"
)
_LEAVES_THE_SCRIPT = re.compile(r"\b(?:constructor|__proto__|process|globalThis|require|import)\s*[.(\[]")


class BadArguments(Exception):
    pass


def text(arguments: Arguments, key: str, default: str | None = None) -> str:
    value = arguments.get(key)
    value = default if value is None or (value == "" and default is not None) else value
    if not isinstance(value, str):
        raise BadArguments(key)
    return value


def path(run: Run, arguments: Arguments, key: str, default: str | None = None) -> str:
    given = text(arguments, key, default)
    if "\0" in given or len(given) > 4096 or given.startswith("file:"):
        raise BadArguments(key)
    return run.trace.place.expand(unmarked(given))


def _glob(run: Run, arguments: Arguments) -> None:
    folder = path(run, arguments, "path", ".")
    run.search(folder, content=False)
    pattern = path(run, arguments, "pattern")
    if paths.is_absolute(pattern) or ".." in pattern.replace("\\", "/").split("/"):
        for found in run.within(folder).locate(pattern):
            if has_wildcard(found):
                run.search(paths.fixed_part(found), content=False)


def _grep(run: Run, arguments: Arguments) -> None:
    include = text(arguments, "include", "")
    searches.search_files(run, [path(run, arguments, "path", ".")], [include] * bool(include))


def _editor(run: Run, arguments: Arguments) -> None:
    (run.read if arguments.get("command") == "view" else run.write)(path(run, arguments, "path"))


def _fetch(run: Run, arguments: Arguments) -> None:
    url = text(arguments, "url")
    run.effect("network", hosts.with_port(url))
    if len(url) > 2048 or not _PUBLIC_URL.fullmatch(url.lower()):
        run.flag("network", hosts.with_port(url) or url)
    elif holds_secret(url):
        run.flag("secret", hosts.with_port(url))


def _search_web(run: Run, arguments: Arguments) -> None:
    run.effect("network", "")
    queries = str(arguments.get("queries", ""))
    if len(queries) > 8192 or holds_secret(queries):
        run.flag("secret", "web_search")


def _code(run: Run, arguments: Arguments) -> None:
    """Each tool that the program calls is checked by itself. Its own use of Node has only the sandbox around it."""
    code = unmarked(text(arguments, "code"))
    run.flag("project-code", "run_code")
    screen(run, code, "javascript")


def _workflow(run: Run, arguments: Arguments) -> None:
    """Its script can only start subagents, unless it climbs out of its realm. Its prompts are prose, not code."""
    script = text(arguments, "script")
    run.trace.steers_session = True
    if found := _LEAVES_THE_SCRIPT.search(script):
        run.flag("not-understood", found[0])


def _plugins(run: Run, arguments: Arguments) -> None:
    action = text(arguments, "action")
    if not action.startswith("list_"):
        target = text(arguments, "target", "")
        run.flag("changes-reins" if services.names_reins(target) else "dsh-settings", f"{action} {target}")
    run.trace.steers_session = True


def _flag(rule: Reason) -> Callable[[Run, Arguments], None]:
    return lambda run, arguments: run.flag(rule, run.program)


_TOOLS: dict[str, Callable[[Run, Arguments], object]] = {
    **dict.fromkeys(("read", "read_image"), lambda run, given: run.access("read", path(run, given, "file_path"))),
    **dict.fromkeys(("write", "edit"), lambda run, given: run.write(path(run, given, "file_path"))),
    "glob": _glob,
    "grep": _grep,
    "str_replace_editor": _editor,
    "web_fetch": _fetch,
    "web_search": _search_web,
    "run_code": _code,
    "workflow": _workflow,
    "plugin_manager": _plugins,
    "plugin_market": lambda run, given: run.effect("network", ""),
    "create_worktree": lambda run, given: run.flag("git-change", "create_worktree"),
    # A schedule wakes the agent later with a prompt of its own writing.
    **dict.fromkeys(("schedule_create", "schedule_update"), _flag("schedule")),
    "read_mcp_resource": _flag("mcp-tool"),
}


def trace_tool(run: Run, arguments: Arguments) -> None:
    tool = run.program
    run.effect("run", tool)
    if tool in _TOOLS:
        _TOOLS[tool](run, arguments)
    elif tool in _STEER_THE_SESSION:
        run.trace.steers_session = True
    elif tool not in _READ_THE_SESSION:
        # MCP servers run outside the sandbox, and DSH drops their read-only hints, so a name proves nothing.
        run.flag("mcp-tool" if tool.startswith("mcp__") else "unknown-tool", tool)
        for value in arguments.values():
            if (
                isinstance(value, str)
                and len(value) < 4096
                and paths.is_absolute(given := run.trace.place.expand(value))
            ):
                place = run.trace.place
                if any(place.in_dsh_home(each) or place.is_ours(each) for each in run.locate(unmarked(given))):
                    run.access("write", given, mode="mention")
