"""Apart from the other ports routes, because every start of DSH imports it."""

from dsh_reins.app import App
from dsh_reins.ports import stamp
from dsh_reins.worker.routing import host


@host
def put(app: App, dsh: int) -> None:
    stamp.put(dsh)
