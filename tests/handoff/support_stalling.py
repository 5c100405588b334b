"""A worker that stops dead at a chosen step of a chosen session's move, so that a test can kill it there."""

import json
import sys
import threading
from pathlib import Path


def manifest_with(folder):
    """The usual manifest, but its worker runs `main` below."""
    from dsh_reins.worker.manifest import manifest

    fields = json.loads(manifest())
    boot = fields["worker"].index("-c") + 1
    fields["worker"][boot] = (
        f"import runpy; runpy.run_path({__file__!r})['main']({str(folder)!r})  # dsh_reins.worker.main"
    )
    return json.dumps(fields).encode()


def main(folder):
    """A file named after a session holds the step, such as `after create`. It is renamed when that is reached."""
    sys.path += sys.argv[1:]
    from dsh_reins.handoff.move import Mover
    from dsh_reins.worker import main as worker
    from dsh_reins.worker.rpc import Rpc

    def stall(link, when, method, params):
        order = Path(folder, str(params.get("source")) if isinstance(params, dict) else "none")
        if order.exists() and order.read_text() == f"{when} {method.removeprefix('handoff.')}":
            link.extend(600)
            order.rename(order.with_suffix(".reached"))
            threading.Event().wait()

    plain, plain_start = Rpc.call, Mover.start

    def start(self, planned, *rest):
        stall(self.link, "before", "journal", {"source": planned.source})
        return plain_start(self, planned, *rest)

    def call(self, method, params, *rest, **options):
        stall(self, "before", method, params)
        result = plain(self, method, params, *rest, **options)
        stall(self, "after", method, params)
        return result

    Rpc.call, Mover.start = call, start
    worker.main()
