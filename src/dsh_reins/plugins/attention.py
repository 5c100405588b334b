"""The plugins that need the user: those that were set aside, and those that are on although they failed."""

import shlex
from collections.abc import Iterator

from dsh_reins.attention import Action, Item
from dsh_reins.locale import Text
from dsh_reins.plugins.profile import Profile


def items(profile: Profile) -> Iterator[Item]:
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
