"""Whether DSH will find an OS sandbox, probed as DSH probes it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from typing import Literal

from dsh_reins.health import Check
from dsh_reins.locale import Text

_BWRAP = ("--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc", "--die-with-parent", "--", "true")
_INSTALL = {
    "apt-get": "apt-get install -y bubblewrap",
    "dnf": "dnf install -y bubblewrap",
    "pacman": "pacman -S --needed bubblewrap",
    "zypper": "zypper install -y bubblewrap",
    "apk": "apk add bubblewrap",
}
# Kernel settings that deny bubblewrap its user namespace: the value that blocks it, and one that does not.
_SWITCHES = {
    "kernel.apparmor_restrict_unprivileged_userns": ("1", "0"),
    "kernel.unprivileged_userns_clone": ("0", "1"),
    "user.max_user_namespaces": ("0", "15000"),
}


def check(*, landlock: bool = False, platform: str = sys.platform) -> Check:
    """`landlock` says that this DSH has a second sandbox to try on Linux, which the Python wheel does not."""
    if platform == "win32":
        return _row("ok", Text("setup.sandbox_windows"))
    if platform == "darwin":
        if error := _fault("sandbox-exec", "-p", "(version 1) (allow default)", "--", "/usr/bin/true"):
            return _row("fail", Text("setup.sandbox_none", cause=error), Text("setup.sandbox_seatbelt"))
        return _row("ok", Text("setup.sandbox_ok", name="Seatbelt"))
    if not (error := _fault("bwrap", *_BWRAP)):
        return _row("ok", Text("setup.sandbox_ok", name="bubblewrap"))
    # DSH's own probe runs `true` from PATH too, so without it DSH does go without the sandbox.
    remedy = _unblock() if shutil.which("true") else Text("setup.sandbox_path")
    remedy = remedy if shutil.which("bwrap") else Text("setup.run", command=_install_command())
    if landlock:
        return _row("warn", Text("setup.sandbox_landlock", cause=error), remedy)
    return _row("fail", Text("setup.sandbox_none", cause=error), remedy)


def _row(state: Literal["ok", "warn", "fail"], detail: Text, remedy: Text | None = None) -> Check:
    return Check("sandbox", Text("setup.row_sandbox"), state, detail, remedy)


def _fault(program: str, *args: str) -> Text | None:
    try:
        done = subprocess.run([program, *args], stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
    except FileNotFoundError:
        return Text("setup.sandbox_missing", program=program)
    except (OSError, subprocess.TimeoutExpired) as error:
        return Text("setup.sandbox_broken", program=program, error=error)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        return Text("setup.sandbox_broken", program=program, error=said or done.returncode)
    return None


def offer_install(agree: Callable[[Text], bool], warn: Callable[[Text], None]) -> None:
    """Install a missing bubblewrap if the user agrees. A failure is reported, and stops nothing."""
    if sys.platform != "linux" or shutil.which("bwrap") or not any(map(shutil.which, _INSTALL)):
        return
    command = _install_command()
    if not agree(Text("setup.offer_sandbox", command=command)):
        return
    try:
        subprocess.run(command.split(), stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        warn(Text("setup.sandbox_not_installed", error=error))


def _install_command() -> str:
    command = _INSTALL[next(filter(shutil.which, _INSTALL), "apt-get")]
    is_root = sys.platform != "win32" and os.geteuid() == 0
    return command if is_root else f"sudo {command}"


def _unblock() -> Text:
    for name, (blocking, allowing) in _SWITCHES.items():
        try:
            with open(f"/proc/sys/{name.replace('.', '/')}", encoding="ascii") as setting:
                if setting.read().strip() == blocking:
                    return Text("setup.sandbox_sysctl", command=f"sudo sysctl -w {name}={allowing}")
        except OSError:
            continue
    return Text("setup.sandbox_container")
