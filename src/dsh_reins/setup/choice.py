"""Which DSH runs on which home. One that is too old for Reins is left alone, and so is its home."""

from collections.abc import Callable

from dsh_reins.dsh import desktop
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.runtime import OLDEST, Runtime, TooOld, embedded_runtime, find_runtime, is_supported
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.setup import age


def for_install(home: Home, profile: str, given: str | None) -> Runtime | None:
    """A profile that exists can be changed with no DSH at hand, and the desktop app brings its own."""
    if desktop.is_desktop(home.profile(profile)):
        return None
    try:
        return _for_home(home, given)
    except TooOld:
        raise
    except Refused:
        return None


def for_start(home: Home, given: str | None, agree: Callable[[Text], bool]) -> tuple[Home, Runtime]:
    try:
        runtime = _for_home(home, given)
    except TooOld as too_old:
        return _embedded_instead(home, too_old, agree)
    if writer := age.older_writer(home, runtime):
        migration = Refused("setup.older_home", path=home.path, old=writer, new=runtime.version)
        if not agree(Text("setup.move_home", reason=migration.reason)):
            raise migration
    return home, runtime


def _for_home(home: Home, given: str | None) -> Runtime:
    """Someone who runs DSH with npx has no `dsh` on PATH, and only their home tells how old it is."""
    runtime = find_runtime(given)
    if runtime.embedded and not given and (writer := age.older_writer(home, runtime)) and not is_supported(writer):
        raise TooOld("setup.too_old_home", path=home.path, version=writer, needed=OLDEST)
    return runtime


def _embedded_instead(home: Home, too_old: TooOld, agree: Callable[[Text], bool]) -> tuple[Home, Runtime]:
    try:
        runtime = embedded_runtime()
    except Refused:
        raise too_old from None
    if age.last_run_embedded(home, runtime):
        return home, runtime
    beside = Home(home.path.with_name(f"{home.path.name}-reins"))
    offer = Text("setup.offer_embedded", reason=too_old.reason, new=runtime.version, path=beside.path, old=home.path)
    if not (age.last_run_embedded(beside, runtime) or agree(offer)):
        raise too_old
    return beside, runtime
