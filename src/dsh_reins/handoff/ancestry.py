"""The generations behind a session. A branch, or an aside, has those of the session that it was made from."""

from contextlib import suppress

from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.errors import Refused
from dsh_reins.lineage import Lineage


class Ancestry(Struct, frozen=True):
    home: Home
    lineage: Lineage

    def earlier(self, session: str) -> list[str]:
        """Every generation with a lower number, oldest first. Refs such as `g2:17` count in this list."""
        found: list[str] = []
        passed = set()
        while session not in passed:
            passed.add(session)
            chain = self.lineage.chain(session)
            found = chain[: chain.index(session)] + found
            session = self.original(chain[0])
        return found

    def generation(self, session: str) -> int:
        return len(self.earlier(session)) + 1

    def sources(self, session: str) -> list[str]:
        """The sessions whose work this one continues, the nearest first. One left behind by a restore is not here."""
        found: list[str] = []
        while (header := self._header(self.original(session))) and header.origin is None:
            if not header.parent_session or header.parent_session in found:
                break
            found.append(session := header.parent_session)
        return found

    def original(self, session: str) -> str:
        """The session itself, unless it is a copy of another."""
        passed = {session}
        while (parent := self._copied_from(session)) and parent not in passed:
            passed.add(session := parent)
        return session

    def _copied_from(self, session: str) -> str | None:
        if parent := self.lineage.aside_parent(session):
            return parent
        header = self._header(session)
        return header.parent_session if header and header.is_seeded else None

    def _header(self, session: str) -> logs.Header | None:
        with suppress(Refused):
            return logs.header(log) if (log := logs.find(self.home, session)) else None
        return None
