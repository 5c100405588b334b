"""Running one of our modules in a process that can import nothing from the folder that it starts in."""

import site
import sys
from pathlib import Path
from typing import NamedTuple

import dsh_reins


class Command(NamedTuple):
    argv: list[str]
    folders: list[str]
    """Those that it imports from."""


def own_python(module: str) -> Command:
    """The command that calls the module's `main`."""
    sites = {*site.getsitepackages(), site.getusersitepackages()}
    # A process that was itself started in this way has nothing else on its path, and `site` does not know its venv.
    is_isolated = sys.flags.isolated and sys.flags.no_site
    folders = [
        str(Path(dsh_reins.__file__).parents[1]),
        *(entry for entry in sys.path if is_isolated or entry in sites),
    ]
    boot = f"import sys; sys.path += sys.argv[1:]; from {module} import main; main()"
    return Command([sys.executable, "-I", "-S", "-X", "utf8", "-c", boot, *folders], folders)
