"""Reaching Reins from outside, for benchmarks and tests alike: its command, its worker and a browser."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from dsh_reins.demo.stage import PATIENCE, RunningWeb, until
from dsh_reins.plugins.trial.browser import find_browser

REINS = str(Path(sys.executable).with_name("reins"))
COMPOSER = "[contenteditable=true]"


def click_until(button: Locator, selector: str) -> float:
    """Milliseconds from the click to the first frame that has such an element."""
    script = """(button, selector) => new Promise((done) => {
      const start = performance.now()
      const look = () =>
        document.querySelector(selector) ? done(performance.now() - start) : requestAnimationFrame(look)
      button.click()
      requestAnimationFrame(look)
    })"""
    return float(button.evaluate(script, selector))


def workers(web: RunningWeb) -> list[psutil.Process]:
    """In a virtual environment on Windows the worker is two processes: a launcher, then Python."""
    found = []
    for child in psutil.Process(web.process.pid).children(recursive=True):
        with suppress(psutil.Error, OSError):
            found += [child] if "dsh_reins.worker.main" in " ".join(child.cmdline()) else []
    return found


def worker_of(web: RunningWeb) -> psutil.Process:
    return until(lambda: workers(web))[0]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chrome, Edge or Chromium, else the one that `playwright install` fetched."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser(), args=["--disable-gpu", "--disable-quic"]) as browser,
    ):
        yield browser


@contextmanager
def page_of(web: RunningWeb) -> Iterator[Page]:
    """DSH's page in English, once it can take a prompt."""
    with chromium() as browser:
        page = browser.new_page(locale="en-US")
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(web.url)
        page.locator(COMPOSER).first.wait_for()
        yield page
