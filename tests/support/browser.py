"""Driving DSH Web in Chromium."""

import os
import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from dsh_reins.plugins.trial.browser import find_browser

PATIENCE_MS = 60_000
SCREENSHOTS = Path(__file__).parents[2] / ".screens"
CRASHES = re.compile(r"web boot:|slot entry crashed|Reins screens? .*off")


@contextmanager
def launch_chromium():
    """The system's Chrome, Edge or Chromium, else the one that `playwright install` fetched."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


class Screens:
    def __init__(self, browser):
        self.browser = browser
        self.faults = []
        self._contexts = []

    def open(self, web, locale="en-US", theme="light", size=(1280, 800), prepare=None):
        viewport = {"width": size[0], "height": size[1]}
        context = self.browser.new_context(locale=locale, color_scheme=theme, viewport=viewport)
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if prepare:
            prepare(context)
        page = context.new_page()
        page.on("console", lambda message: CRASHES.search(message.text) and self.faults.append(message.text))
        page.on("pageerror", lambda error: "reins" in (error.stack or "") and self.faults.append(error.stack))
        page.goto(web.url)
        composer(page).wait_for()
        return page

    def close(self):
        for context in self._contexts:
            context.close()


def composer(page):
    return page.locator("[contenteditable=true]").first


def send(page, text):
    composer(page).fill(text)
    composer(page).press("Enter")


def screenshot(page, name):
    """Saved under .screens/ when REINS_SCREENSHOTS is set, for a person to look at."""
    if os.environ.get("REINS_SCREENSHOTS"):
        page.screenshot(path=SCREENSHOTS / f"{name}.png", animations="disabled")
