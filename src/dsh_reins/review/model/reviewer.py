"""Getting one opinion from the model, through DSH, within a time limit."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from msgspec import structs

from dsh_reins.dsh.host import HostError, Link
from dsh_reins.dsh.host.model import Completion, Cost, ModelInfo, Route, complete, model_info, session_route
from dsh_reins.errors import Refused
from dsh_reins.locale import Language
from dsh_reins.redact import excerpt
from dsh_reins.review.case import Case
from dsh_reins.review.model.context import Background, build_prompt
from dsh_reins.review.model.opinion import TRANSLATE, Opinion, read_opinion, read_translation, system_prompt
from dsh_reins.review.settings import ReviewerSettings

OUTPUT_TOKENS = (2048, 8192, 32768)
"""Reasoning can use up the output before the answer begins. Each cut-off answer earns the next size."""
_TRANSLATION_SECONDS = 15
_POLL_SECONDS = 0.1
_CHINESE = re.compile(r"[\u4e00-\u9fff]")


class Reviewer:
    def __init__(self, link: Link, language: Callable[[str], Language]) -> None:
        self._link = link
        self._language = language
        self._turns = threading.Condition()
        self._running = 0

    def judge(self, case: Case, background: Background, settings: ReviewerSettings, cost: Cost) -> Opinion:
        """Raises Refused, with the cause, when there is no usable opinion."""
        route, info = self._route(case.call.session, settings)
        language = self._language(case.call.top_session)
        system = system_prompt(language, settings.instructions)
        # A token holds at least about one character, and the answer needs room too.
        window = info.context_window * 3 // 4 - len(system) if info.context_window else settings.context_chars
        prompt = build_prompt(case, background, min(settings.context_chars, window))
        exchange = _Exchange(self._link, route, case.call.top_session, settings.timeout_seconds, cost)
        with self._turn(settings, exchange):
            opinion = read_opinion(exchange.insist(system, prompt, info.default_max_tokens))
            if opinion is None:
                raise Refused("review.nonsense")
            if language == "zh" and opinion.verdict != "allow":
                return structs.replace(opinion, reason=exchange.in_chinese(opinion.reason))
            return opinion

    def _route(self, session: str, settings: ReviewerSettings) -> tuple[Route, ModelInfo]:
        route = Route(settings.provider, settings.model)
        if not (route.provider and route.model):
            used = session_route(self._link, session)
            route = Route(route.provider or used.provider, route.model or used.model)
        info = model_info(self._link, route)
        if settings.effort and settings.effort not in info.efforts:
            listed = ", ".join(info.efforts) or "-"
            raise Refused("review.bad_effort", effort=settings.effort, model=route.model, listed=listed)
        return structs.replace(route, reasoning_effort=settings.effort or info.least_reasoning), info

    @contextmanager
    def _turn(self, settings: ReviewerSettings, exchange: "_Exchange") -> Iterator[None]:
        self._link.extend(settings.timeout_seconds)
        with self._turns:
            while self._running >= settings.concurrency:
                self._turns.wait(min(_POLL_SECONDS, exchange.time_left()))
            self._running += 1
        try:
            yield
        finally:
            with self._turns:
                self._running -= 1
                self._turns.notify()


class _Exchange:
    """The requests of one review. They share one deadline."""

    def __init__(self, link: Link, route: Route, session: str, seconds: float, cost: Cost) -> None:
        self._session = session
        self._link = link
        self._route = route
        self._cost = cost
        self._deadline = time.monotonic() + seconds
        self._late = Refused("review.late", seconds=seconds)

    def time_left(self) -> float:
        self._link.check_cancelled()
        if (left := self._deadline - time.monotonic()) <= 0:
            raise self._late
        return left

    def insist(self, system: str, prompt: str, most_tokens: int | None) -> str:
        """A finished answer. Nonsense is not asked for again: that would be rolling dice for an allow."""
        sizes = sorted({min(size, most_tokens) for size in OUTPUT_TOKENS}) if most_tokens else OUTPUT_TOKENS[-1:]
        for size in sizes:
            done = self._send(system, prompt, size, self.time_left())
            if done.finish == "stop":
                return done.text
            if done.finish != "max-tokens":
                raise Refused("review.outage", error=excerpt(done.failure or done.finish, 200))
        raise Refused("review.cut_off")

    def in_chinese(self, reason: str) -> str:
        if reason and not _CHINESE.search(reason):
            with suppress(Refused):
                done = self._send(TRANSLATE, reason, OUTPUT_TOKENS[0], min(self.time_left(), _TRANSLATION_SECONDS))
                if _CHINESE.search(translated := read_translation(done.text)):
                    return translated
        return reason

    def _send(self, system: str, prompt: str, tokens: int, seconds: float) -> Completion:
        try:
            return complete(
                self._link,
                self._route,
                system,
                prompt,
                max_tokens=tokens,
                timeout=seconds,
                session=self._session,
                cost=self._cost,
            )
        except HostError as error:
            if error.kind == "timeout":
                raise self._late from error
            raise
