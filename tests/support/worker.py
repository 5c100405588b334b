"""The worker process of a DSH that a test started."""

from contextlib import suppress

import psutil

from dsh_reins.demo.stage import until


def worker_of(web):
    def find():
        for child in psutil.Process(web.process.pid).children():
            with suppress(psutil.Error):
                if "dsh_reins.worker.main" in " ".join(child.cmdline()):
                    return child
        return None

    return until(find)
