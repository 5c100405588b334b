"""Install what the tests need, then run them. Any arguments go to pytest, such as `--quick`.

Needs only Python: it makes `.venv`, and fetches Chromium and the system's programs where they are missing.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# DSH's sandbox hides /tmp, and the tests run this Python and the embedded DSH inside that sandbox.
HIDDEN = ROOT.is_relative_to("/tmp")
VENV = Path.home() / ".cache/dsh-reins-tests" / ROOT.relative_to("/") / ".venv" if HIDDEN else ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
INSTALLERS = {
    "apt-get": (("update", "-qq"), ("install", "-y", "-qq")),
    "dnf": (("install", "-y"),),
    "pacman": (("-S", "--needed", "--noconfirm"),),
    "zypper": (("install", "-y"),),
}
SSH_PACKAGES = {"apt-get": "openssh-client", "dnf": "openssh-clients", "zypper": "openssh-clients"}


def run(*argv: str | Path) -> None:
    if status := subprocess.run(argv, cwd=ROOT, check=False).returncode:
        raise SystemExit(status)


def install_linux_packages() -> None:
    programs = {"bubblewrap": ("bwrap",), "chromium": BROWSERS, "git": ("git",), "procps": ("ps",)}
    programs |= {"curl": ("curl",), "npm": ("npm",), "util-linux": ("unshare",)}
    installer = next(filter(shutil.which, INSTALLERS), None)
    programs["iproute" if installer == "dnf" else "iproute2"] = ("ip", "/usr/sbin/ip", "/sbin/ip")
    programs[SSH_PACKAGES.get(installer or "", "openssh")] = ("ssh-keygen",)
    missing = [package for package, names in programs.items() if not any(map(shutil.which, names))]
    if missing and not installer:
        raise SystemExit(f"Install these with your package manager, then run this again: {' '.join(missing)}")
    if missing and installer:
        sudo = () if sys.platform == "win32" or os.geteuid() == 0 else ("sudo",)
        *preparations, install = INSTALLERS[installer]
        for step in (*preparations, (*install, *missing)):
            run(*sudo, installer, *step)


def main() -> None:
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[test]")
    if sys.platform == "linux":
        install_linux_packages()
    elif not any(map(shutil.which, BROWSERS)):
        run(PYTHON, "-m", "playwright", "install", "chromium")
    processes = min((os.cpu_count() or 1) + 1, 4)  # One more than the cores, since tests spend much time waiting.
    run(PYTHON, "-m", "pytest", f"--numprocesses={processes}", "--dist=loadfile", *sys.argv[1:])


if __name__ == "__main__":
    main()
