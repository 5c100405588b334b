"""Sends one notice through Apprise, as a process of its own: the URLs and the words on stdin, the failures on stdout.

A process outlives a headless DSH that exits with its run, and keeps Apprise's memory out of the worker.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import apprise


def send(url: str, title: str, body: str) -> str:
    """`sent`, `bad_url` or `refused`."""
    service = apprise.Apprise()
    if not service.add(url):
        return "bad_url"
    return "sent" if service.notify(body=body, title=title, body_format=apprise.NotifyFormat.TEXT) else "refused"


def main() -> None:
    notice = json.load(sys.stdin)
    with ThreadPoolExecutor(len(notice["urls"])) as pool:
        outcomes = list(pool.map(lambda url: send(url, notice["title"], notice["body"]), notice["urls"]))
    print(json.dumps(outcomes))
