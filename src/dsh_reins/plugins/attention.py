"""The plugins that need the user: those that were set aside, and those that are on although they failed."""

import shlex
from collections.abc import Iterator
from contextlib import suppress

from dsh_reins.attention import Action, Item
from dsh_reins.dsh.home import Home
from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.plugins.profile_state import ProfileState, profile_names
from dsh_reins.plugins.records import Records


class PluginTroubles:
    def __init__(self, home: Home, records: Records) -> None:
        self._home = home
        self._records = records

    def attention(self) -> list[Item]:
        items: list[Item] = []
        for name in profile_names(self._home):
            with suppress(Problem):  # Its health row names a damaged file.
                items += _items(ProfileState(self._home, name, self._records))
        return items


def _items(profile: ProfileState) -> Iterator[Item]:
    def action(kind: str, name: str, command: str) -> Action:
        params: dict[str, object] = {"action": kind, "target": name, "profile": profile.name}
        words = f"plugins {command}{profile.option}"
        return Action(Text(f"plugins.do_{kind}"), "plugin_page.start", params, words)

    for entry in profile.aside():
        actions = [action("restore", entry.name, f"restore {shlex.quote(entry.name)}")]
        if entry.file is None:
            actions.append(action("remove", entry.name, f"remove {shlex.quote(entry.name)}"))
        text = Text("plugins.health_aside", name=entry.name, cause=entry.cause.text)
        yield Item(id=f"plugins:aside:{entry.id}", kind="plugin", time=entry.time, text=text, actions=tuple(actions))
    for name, check in profile.failing().items():
        yield Item(
            id=f"plugins:failed:{profile.name}:{name}:{check.files}",
            kind="plugin",
            time=check.time,
            text=Text("plugins.health_failing", name=name, cause=check.cause.text if check.cause else ""),
            actions=(action("set_aside", name, "bisect --set-aside"),),
        )
