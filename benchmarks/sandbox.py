"""What the tight sandbox costs: for a command, beside Anthropic's sandbox-runtime; for an install, beside stock DSH."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.base import step_times
from benchmarks.measure import Figure, median_ms, scratch
from dsh_reins.app import App
from dsh_reins.call_steps import Cleared
from dsh_reins.demo.stage import RunningWeb, Stage
from dsh_reins.dsh.calls import PRESET, Call
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import ScriptedModel, bash
from dsh_reins.sandbox import bubblewrap, credentials
from dsh_reins.sandbox.selftest import command_line
from dsh_reins.sandbox.service import Orders

PEER = "@anthropic-ai/sandbox-runtime"
PEER_VERSION = "0.0.78"
PACKAGES = {"express": "4.21.2", "lodash": "4.17.21", "typescript": "5.6.3"}
_FOR_INSTALLS = ("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SHELL")


def run(quick: bool) -> Iterator[Figure]:
    if sys.platform != "linux":
        return
    with scratch() as root, ScriptedModel() as model:
        ours, stock = Stage(root / "ours", model), Stage(root / "stock", model)
        for stage in (ours, stock):
            _furnish(stage)
        with edit_package(stock.home.profile("web")) as package:
            package.bundles.remove("dsh-reins")
        yield from _commands(ours, root / "peer", 10 if quick else 100)
        with ours.web() as our_web, stock.web() as stock_web:
            yield from _install(our_web, stock_web, quick)


def install_settings() -> dict[str, str]:
    """What lets a scratch user reach the registry that the real one does."""
    asked = subprocess.run(["npm", "config", "get", "registry"], capture_output=True, text=True, check=True)
    passed = {name: value for name, value in os.environ.items() if name.upper() in _FOR_INSTALLS}
    return passed | {"npm_config_registry": asked.stdout.strip(), "npm_config_update_notifier": "false"}


def _furnish(stage: Stage) -> None:
    """A repository with a `.env`, in a home that has credentials to hide."""
    stage.install()
    stage.env |= install_settings()
    for name in (".ssh/id_ed25519", ".aws/credentials", ".config/gh/hosts.yml", ".docker/config.json", ".netrc"):
        (stage.user_home / name).parent.mkdir(parents=True, exist_ok=True)
        (stage.user_home / name).write_text("dummy\n")
    files = {".env": "API_KEY=dummy-4f9a1c77e2\n", ".gitignore": "node_modules\n.npm-cache\n"}
    for name, text in {**files, "package.json": json.dumps({"dependencies": PACKAGES})}.items():
        (stage.workspace / name).write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=stage.workspace, check=True)


def _commands(stage: Stage, folder: Path, runs: int) -> Iterator[Figure]:
    """Each side's time includes making its plan. DSH runs bubblewrap anyway, so our share is given both ways."""
    folder.mkdir()
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, f"{PEER}@{PEER_VERSION}"], check=True)
    script = [Path(__file__).with_name("sandbox_peer.mjs"), folder / "node_modules" / PEER / "dist/index.js"]
    if not all(map(shutil.which, ("socat", "rg"))):
        raise SystemExit(f"{PEER} needs socat and ripgrep.")
    added: dict[str, list[float]] = {"peer": [], "DSH": [], "runs project code": [], "only reads": []}
    with (
        patch.dict(os.environ, stage.env, clear=True),
        subprocess.Popen(
            ["node", *script, *_hidden(stage)],
            cwd=stage.workspace,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as peer,
    ):
        assert peer.stdin and peer.stdout
        app = App(stage.home)
        for _ in range(runs):
            print("true", file=peer.stdin, flush=True)
            wrapped, bare = map(float, peer.stdout.readline().split())
            added["peer"].append(wrapped - bare)
            bare = median_ms(partial(subprocess.run, ["bash", "-c", "true"]), 1)
            stock = [*bubblewrap.stock(str(stage.workspace)), "--", "bash", "-c", "true"]
            added["DSH"].append(median_ms(partial(subprocess.run, stock, check=True), 1) - bare)
            for kind in ("runs project code", "only reads"):
                added[kind].append(median_ms(partial(_confined, app, stage.workspace, kind == "only reads"), 1) - bare)
        app.store.close()
    theirs, dsh = statistics.median(added.pop("peer")), statistics.median(added.pop("DSH"))
    beside = f"sandbox-runtime {theirs:.1f} ms"
    for kind, times in added.items():
        ours = statistics.median(times) - dsh
        yield Figure(f"Added to a command that {kind}", ours, "ms", "half the peer's", ours <= theirs / 2, beside)
        yield Figure("The same, with DSH's own bubblewrap", ours + dsh, "ms", beside=beside)


def _hidden(stage: Stage) -> list[str]:
    """The peer hides nothing by default, so it is told to hide what we do."""
    paths = credentials.guarded(tuple(os.get_exec_path())).paths
    return [str(stage.home.path), *(path for path, access in paths.items() if access == "hidden")]


def _confined(app: App, workspace: Path, read_only: bool) -> None:
    place = {"cwd": str(workspace), "workspace": str(workspace), "sandbox": "workspace-write", "preset": PRESET}
    call = Call(tool="bash", arguments={"command": "true"}, session="benchmark", **place)  # type: ignore[arg-type]
    orders = app.sandbox.before(Cleared(call, read_only=read_only)).data
    assert isinstance(orders, Orders) and orders.wrapping, app.sandbox.status.fault(str(workspace))
    subprocess.run(command_line(orders.wrapping, str(workspace), ["bash", "-c", "true"]), cwd=workspace, check=True)


def _install(ours: RunningWeb, stock: RunningWeb, quick: bool) -> Iterator[Figure]:
    """Stock DSH has no cache that can be written, so both sides start each install with an empty one in /tmp."""
    samples: dict[RunningWeb, list[float]] = {ours: [], stock: []}
    for number, web in itertools.product(range(2 if quick else 6), samples):
        shutil.rmtree(web.stage.workspace / "node_modules", ignore_errors=True)
        samples[web] += step_times(web, [bash(f"npm install --no-audit --cache /tmp/npm-{number}")])
        assert (web.stage.workspace / "node_modules/express").exists()
    with_us, without = (statistics.median(times[1:]) for times in samples.values())
    more = (with_us / without - 1) * 100
    yield Figure("`npm install` with an empty cache", more, "% more", "10%", more <= 10, f"stock {without:.0f} ms")
