"""A scan on another core while `reins ports` loads the rest of its code, which takes about as long."""

import marshal
import os
import sys
from collections.abc import Callable
from functools import cache

from dsh_reins.ports.system import Endpoint, Scan, this_system


@cache
def scan_ahead() -> Callable[[], Scan | None]:
    """Start a scan, unless one is under way. Call this before any thread starts.

    The function that it gives waits for the scan; None means scan yourself.
    """
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return lambda: None
    source, sink = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.close(source)
            holders, alive = this_system().scan(fresh=True)
            with open(sink, "wb") as pipe:
                marshal.dump(([(*endpoint, pids) for endpoint, pids in holders.items()], alive), pipe)
            os._exit(0)
        finally:
            os._exit(1)
    os.close(sink)

    def collect() -> Scan | None:
        scan_ahead.cache_clear()
        with open(source, "rb") as pipe:
            data = pipe.read()
        if os.waitpid(child, 0)[1]:
            return None
        rows, alive = marshal.loads(data)
        return Scan({Endpoint(port, address): pids for port, address, pids in rows}, alive)

    return collect
