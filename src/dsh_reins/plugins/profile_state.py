"""What can be read of a profile's troubles without the machinery that mends them."""

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import read_package
from dsh_reins.plugins.layout import MANIFEST
from dsh_reins.plugins.records import LastCheck, Records, SetAside
from dsh_reins.plugins.set_aside import is_aside
from dsh_reins.plugins.status import current_check


def profile_names(home: Home) -> list[str]:
    return [path.parent.name for path in sorted(home.profiles.glob(f"[!.]*/{MANIFEST}"))]


class ProfileState:
    def __init__(self, home: Home, name: str, records: Records) -> None:
        self.home = home
        self.name = name
        self.folder = home.profile(name)
        self.records = records

    @property
    def option(self) -> str:
        """What a suggested command needs in order to mean this profile."""
        return "" if self.name == "web" else f" --profile {self.name}"

    def aside(self) -> list[SetAside]:
        """What is set aside now."""
        if not (entries := self.records.aside(self.name)):
            return []
        newest = {entry.id if entry.file else entry.name: entry for entry in entries}
        return [entry for entry in newest.values() if is_aside(self.folder, entry)]

    def failing(self) -> dict[str, LastCheck]:
        """The plugins that are on although they failed their check, unless the user knowingly let them in."""
        checks = self.records.checks(self.name)
        failed = [name for name, check in checks.items() if check.cause and not check.overruled]
        is_on = read_package(self.folder).bundles if failed else []
        return {name: checks[name] for name in failed if name in is_on and current_check(self.folder, name, checks)}
