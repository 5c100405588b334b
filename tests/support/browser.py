"""Driving DSH Web in Chromium."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.running import COMPOSER

PATIENCE_MS = 60_000
SCREENSHOTS = Path(__file__).parents[2] / ".screens"
CRASHES = re.compile(r"web boot:|slot entry crashed|Reins screens? .*off")
GONE = re.compile(r"ERR_(CONNECTION_|EMPTY_RESPONSE|SOCKET_NOT_CONNECTED|INCOMPLETE_|CONTENT_LENGTH_)")


class Screens:
    def __init__(self, browser):
        expect.set_options(timeout=PATIENCE_MS)
        self.browser = browser
        self._contexts = []
        self.faults = []
        self._cut_off = set()

    def open(self, web, locale="en-US", theme="light", size=(1280, 800), prepare=None):
        viewport = {"width": size[0], "height": size[1]}
        context = self.browser.new_context(locale=locale, color_scheme=theme, viewport=viewport)
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if prepare:
            prepare(context)
        page = context.new_page()
        page.on("console", lambda message: CRASHES.search(message.text) and self.faults.append((page, message.text)))
        page.on("pageerror", lambda error: "reins" in (error.stack or "") and self.faults.append((page, error.stack)))
        page.on("requestfailed", lambda request: GONE.search(request.failure or "") and self._cut_off.add(page))
        page.goto(web.url)
        composer(page).wait_for()
        return page

    def close(self):
        """Gives the faults. A page that outlives its DSH may be caught fetching, which is none."""
        for context in self._contexts:
            context.close()
        return [text for page, text in self.faults if not (page in self._cut_off and "Failed to fetch" in text)]


def composer(page):
    """An aside holds a hidden one, which is the only editable one while a command runs."""
    return page.locator(COMPOSER).filter(visible=True).first


def send(page, text):
    composer(page).fill(text)
    composer(page).press("Enter")


def screenshot(page, name):
    """Saved under .screens/ when REINS_SCREENSHOTS is set, for a person to look at."""
    if os.environ.get("REINS_SCREENSHOTS"):
        page.screenshot(path=SCREENSHOTS / f"{name}.png", animations="disabled")
