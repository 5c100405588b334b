"""The sandbox's words of `/reins`."""

import os
from collections.abc import Iterator

from dsh_reins.app import App
from dsh_reins.dsh.calls import PRESET, SHELL
from dsh_reins.dsh.host.review import describe
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text


def status(app: App, session: str, _: str) -> Iterator[Text]:
    call = describe(app.link, session, SHELL, {})
    if call.preset == PRESET:
        fault = app.sandbox.status.fault(call.workspace)
        yield Text("sandbox.session_off", why=fault) if fault else Text("sandbox.session_on")
        yield from (Text("sandbox.writable", path=path) for path in app.sandbox.writable_folders(call))


def write(app: App, session: str, text: str) -> Iterator[Text]:
    path = _typed_path(app, session, text, "write")
    if not os.path.isdir(path):
        raise BadInput("sandbox.no_folder", path=path)
    yield Text("sandbox.added", path=app.sandbox.add_folder(session, path))


def unwrite(app: App, session: str, text: str) -> Iterator[Text]:
    path = _typed_path(app, session, text, "unwrite")
    app.sandbox.remove_folder(session, path)
    yield Text("sandbox.removed", path=os.path.realpath(path))


def _typed_path(app: App, session: str, text: str, word: str) -> str:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    if not text or "\0" in text:
        raise BadInput("base.chat_usage", word=word, words=Text(f"sandbox.chat_{word}"))
    return os.path.join(describe(app.link, session, SHELL, {}).cwd, os.path.expanduser(text))
