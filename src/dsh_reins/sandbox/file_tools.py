"""DSH's file tools run outside the sandbox, so a path in the session's /tmp is given to them as it is on disk."""

import os

from dsh_reins import secret
from dsh_reins.call_steps import Cleared
from dsh_reins.errors import Refused
from dsh_reins.sandbox.folders import inside
from dsh_reins.sandbox.planner import Context, shared_with_temp
from dsh_reins.sandbox.temp import TMP, SessionTemp

_PATH_ARGUMENTS = {
    **dict.fromkeys(("read", "read_image", "write", "edit"), "file_path"),
    **dict.fromkeys(("grep", "glob", "str_replace_editor", "present"), "path"),
    **dict.fromkeys(("terminal_open", "subagent", "subagent_fork"), "cwd"),
    "bash": "workdir",
    "working_directory": "cd",
}
_STARTS_THERE = ("workdir", "cwd", "cd")
_KEEPS_THE_PATH = ("present", "working_directory")
"""The browser, or a later call, uses the path in these results."""


def redirected(cleared: Cleared, context: Context) -> tuple[object, dict[str, str]]:
    """The call's arguments if any has to change, and how to spell the changed paths in its result."""
    call, temp = cleared.call, context.temp
    name = _PATH_ARGUMENTS.get(call.tool)
    if not temp or not name or not isinstance(call.arguments, dict):
        return None, {}

    def moved(fields: object) -> object:
        path = fields.get(name) if isinstance(fields, dict) else None
        if not isinstance(fields, dict) or not isinstance(path, str) or not path.startswith(TMP) or "\0" in path:
            return fields
        on_disk = temp.host_path(path, shared_with_temp(context))
        if not inside(on_disk, temp.folder):
            return fields
        _refuse_way_out(cleared, context, temp, on_disk)
        if name in _STARTS_THERE:
            temp.alias()
        return fields | {name: on_disk}

    files = call.arguments.get("files") if call.tool == "present" else None
    changed = call.arguments | {"files": list(map(moved, files))} if isinstance(files, list) else moved(call.arguments)
    if changed == call.arguments:
        return None, {}
    return changed, {} if call.tool in _KEEPS_THE_PATH else {temp.folder: TMP}


def _refuse_way_out(cleared: Cleared, context: Context, temp: SessionTemp, on_disk: str) -> None:
    """Project code can leave a link there, to a file that it cannot read itself."""
    target = os.path.realpath(on_disk)
    is_plain = inside(target, context.workspace) and not secret.is_secret_file(target) and cleared.read_only
    if not (inside(target, temp.folder) or is_plain):
        raise Refused("sandbox.link_out", path=TMP + on_disk.removeprefix(temp.folder), target=target)
