"""Starts a command under Seatbelt, which cannot judge a host, with a proxy on loopback that can.

The arguments are the rules as JSON, and the command.
"""

import json
import os
import re
import subprocess
import sys
from functools import partial

from dsh_reins.sandbox.supervisor import relay
from dsh_reins.sandbox.supervisor.permits import LOCALHOST, Peer, Permits

_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy")


def main(arguments: list[str]) -> None:
    rules = json.loads(arguments[0])
    permits = Permits(rules)

    def judge(host: str, port: int) -> str | None:
        is_local = host in (LOCALHOST, "::1", "0.0.0.0") or host.startswith("127.")
        return (
            host if permits.allows(Peer("local", LOCALHOST, port) if is_local else Peer("host", host, port)) else None
        )

    upstream = next(((host, port) for host, port in rules["proxies"]), None)
    login = "".join(re.findall(r"://([^/]*@)", os.environ.get("HTTPS_PROXY") or os.environ.get("https_proxy", "")))
    address = f"http://{login}127.0.0.1:{relay.listen(partial(relay.proxy, upstream=upstream, judge=judge))}"
    environment = dict.fromkeys((*_PROXY_VARIABLES, "npm_config_proxy", "npm_config_https_proxy", "PIP_PROXY"), address)
    environment |= dict.fromkeys(("NO_PROXY", "no_proxy"), "localhost,127.0.0.1,::1") | {"NODE_USE_ENV_PROXY": "1"}
    status = subprocess.call(arguments[1:], env=os.environ | environment, close_fds=False)
    sys.exit(status if status >= 0 else 128 - status)
