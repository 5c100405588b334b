"""A command that we print must act on the home that the message is about."""

import re
import shlex
from pathlib import Path

import pytest

from dsh_reins import printed_commands
from dsh_reins.capability import declared
from dsh_reins.locale import Text, table

HOME = Path("/data/张 三's {home}")


def test_the_default_home_is_not_named_and_any_other_is():
    added = Text("plugins.added", name="p", id=3, option="")
    printed_commands.name_home(Path.home() / ".dsh", Path.home())
    assert added.render("en").endswith("reins plugins rollback 3")
    printed_commands.name_home(HOME, Path.home())
    for language in ("en", "zh"):
        command = added.render(language).partition("reins ")[2]
        assert shlex.split(command) == ["plugins", "rollback", "3", "--home", str(HOME)]


def test_a_command_that_is_filled_in_gets_the_home_too():
    printed_commands.name_home(Path("/elsewhere"), Path.home())
    shown = Text("unattended.by_command", label="Restore", command="plugins restore p").render("en")
    assert shown.endswith("reins plugins restore p --home /elsewhere")


@pytest.mark.parametrize("area", [area for capability in declared() for area in capability.messages])
def test_every_command_in_a_message_gets_the_home(area):
    names = "|".join(
        name for capability in declared() for name in capability.commands if name not in ("demo", "completion")
    )
    printed_commands.name_home(Path("/elsewhere"), Path.home())
    for key, templates in table(area).items():
        if not re.search("help|about", key) and "Example" not in templates[0]:
            for template in map(printed_commands.with_home, templates):
                mentioned = re.findall(rf"(?<![/\w-])reins (?:{names})\b", template)
                assert template.count("--home /elsewhere") >= len(mentioned), (key, template)
