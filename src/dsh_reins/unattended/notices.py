"""Notices for a user who is not looking: to each open page, and to the Apprise URLs in the settings."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Struct

from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.locale import Language, Text
from dsh_reins.redact import excerpt
from dsh_reins.store import Store
from dsh_reins.unattended.records import SCHEMA, oldest_kept

BODY_CHARACTERS = 300
BURST = 30
BURST_SECONDS = 600
SEND_SECONDS = 60
RETRY_WAITS = (30, 120, 600, 1800, 3600)
"""Seconds. A lost network stops a run and its notice alike."""

_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from dsh_reins.unattended.sender import main; main()"


class Notice(Struct, frozen=True):
    id: str
    session: str
    title: str
    body: dict[str, str]


class Delivery(NamedTuple):
    service: str
    """The URL's place in the list and its scheme. The rest of it is a secret."""
    outcome: str

    @property
    def text(self) -> Text:
        return Text(f"unattended.notice_{self.outcome}", service=self.service)


class Notices:
    def __init__(
        self, store: Store, link: Link, urls: Callable[[], Sequence[str]], language_of: Callable[[str], Language]
    ) -> None:
        self._store = store
        self._link = link
        self._urls = urls
        self._language_of = language_of
        self.failures: list[Delivery] = []
        """Of the latest notice."""

    def send(self, id: str, session: str, title: str, text: Text) -> None:
        """Once for each id, and without waiting for any service."""
        notice = _notice(id, session, title, text)
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM notices WHERE time < ?", (oldest_kept(),))
            row = (id, time.time(), msgspec.json.encode(notice))
            if not db.execute("INSERT OR IGNORE INTO notices VALUES (NULL, ?, ?, ?)", row).rowcount:
                return
            since = time.time() - BURST_SECONDS
            (lately,) = db.execute("SELECT count(*) FROM notices WHERE time > ?", (since,)).fetchone()
        publish(self._link, "notices")
        if lately == BURST:
            notice = _notice(id, "", "", Text("unattended.too_many_notices"))
        if lately <= BURST and (urls := self._urls()):
            try:
                sender = self._start(urls, notice)
            except OSError as error:  # The matter itself must still be recorded.
                tell(self._link, Text("unattended.notice_unsent", error=error))
            else:
                threading.Thread(target=self._report, args=(urls, notice, sender), daemon=True).start()

    def test(self, urls: Sequence[str]) -> list[Delivery]:
        """Waits for the services."""
        notice = _notice("test", "", "", Text("unattended.test_notice"))
        return self._record(urls, _outcomes(urls, self._start(urls, notice))) if urls else []

    def after(self, number: int | None) -> tuple[int, list[Notice]]:
        """The number of the latest notice, and the few latest that came after `number`."""
        rows = self._store.read(SCHEMA, "SELECT number, notice FROM notices ORDER BY number DESC LIMIT 10")
        fresh = [data for each, data in reversed(rows) if number is not None and each > number]
        return rows[0][0] if rows else 0, [msgspec.json.decode(data, type=Notice) for data in fresh]

    def _start(self, urls: Sequence[str], notice: Notice) -> subprocess.Popen[bytes]:
        """The URLs hold secrets, so they are on no command line."""
        argv = [sys.executable, "-I", "-S", "-c", _BOOT, *filter(os.path.isabs, sys.path)]
        body = notice.body[self._language_of(notice.session)]
        with tempfile.TemporaryFile() as given:
            given.write(json.dumps({"urls": urls, "title": notice.title, "body": body}).encode())
            given.seek(0)
            return subprocess.Popen(
                argv, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
            )

    def _record(self, urls: Sequence[str], outcomes: dict[str, str]) -> list[Delivery]:
        deliveries = [Delivery(service, outcomes[url]) for service, url in zip(services(urls), urls, strict=True)]
        self.failures = [delivery for delivery in deliveries if delivery.outcome != "sent"]
        return deliveries

    def _report(self, urls: Sequence[str], notice: Notice, sender: subprocess.Popen[bytes]) -> None:
        """Tells the user of each failure once, and tries those services again while the settings still name them."""
        outcomes = _outcomes(urls, sender)
        for delivery in self._record(urls, outcomes):
            if delivery.outcome != "sent":
                tell(self._link, delivery.text)
        for seconds in RETRY_WAITS:
            if "refused" not in outcomes.values():
                return
            time.sleep(seconds)
            if again := [url for url in self._urls() if outcomes.get(url) == "refused"]:
                with suppress(OSError):
                    outcomes |= _outcomes(again, self._start(again, notice))
                self._record(urls, outcomes)


def _outcomes(urls: Sequence[str], sender: subprocess.Popen[bytes]) -> dict[str, str]:
    with sender:
        try:
            return dict(zip(urls, json.loads(sender.communicate(timeout=SEND_SECONDS)[0]), strict=True))
        except (subprocess.TimeoutExpired, ValueError):
            sender.kill()
            return dict.fromkeys(urls, "unknown")


def services(urls: Sequence[str]) -> list[str]:
    schemes = (url.partition("://")[0] if "://" in url else "?" for url in urls)
    return [f"{number} ({excerpt(scheme, 20)})" for number, scheme in enumerate(schemes, 1)]


def _notice(id: str, session: str, title: str, text: Text) -> Notice:
    body = {language: excerpt(" ".join(words.split()), BODY_CHARACTERS) for language, words in text.both().items()}
    return Notice(id, session, f"Reins: {excerpt(title, 60)}" if title else "Reins", body)
