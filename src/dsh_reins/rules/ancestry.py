"""Whose messages and edits make a session's rules: its chain's, and for a fork those that it was forked with."""

from dsh_reins.lineage import Lineage
from dsh_reins.rules.chain import key_of
from dsh_reins.rules.instruction_files import is_about_a_file
from dsh_reins.rules.notes import Note, Notes
from dsh_reins.rules.transcripts import Transcripts

MAX_DEPTH = 32


class Ancestry:
    def __init__(self, lineage: Lineage, transcripts: Transcripts, notes: Notes, *, may_write: bool) -> None:
        self._lineage, self._transcripts, self._notes, self._may_write = lineage, transcripts, notes, may_write

    def owner(self, session: str) -> str:
        """The session in which the user speaks."""
        for _ in range(MAX_DEPTH):
            parent = self._lineage.aside_parent(session) or self._transcripts.of(session).parent
            if not parent:
                break
            session = parent
        return session

    def sessions(self, generations: list[str]) -> list[str]:
        """Oldest first. A fork has its source's messages in its own log, but not those of earlier generations."""
        sessions, first = generations, generations[0]
        for _ in range(MAX_DEPTH):
            if not (source := self._source(first)):
                break
            chain = self._lineage.chain(source)
            sessions, first = chain[: chain.index(source)] + sessions, chain[0]
        return sessions

    def notes(self, origin: str, depth: int = 0) -> list[Note]:
        """A fork takes a copy of its source's when DSH first needs them, and the two then go their own ways."""
        own = self._notes.of(origin)
        if depth == MAX_DEPTH or any(note.kind == "forked" for note in own) or not (source := self._source(origin)):
            return own
        sessions = self.sessions(self._lineage.chain(origin))
        said = (key_of(message) for each in sessions for message in self._transcripts.readable(each).messages)
        shared = {"", *sessions, *said}
        inherited = [
            note
            for note in self.notes(self._lineage.origin(source), depth + 1)
            if note.message in shared or is_about_a_file(note)
        ]
        inherited = [note for note in inherited if note.kind != "forked"]
        if not self._may_write:
            return inherited + own
        self._notes.inherit(origin, inherited)
        return self._notes.of(origin)

    def _source(self, session: str) -> str | None:
        """A promoted aside is a fork of the aside, whose rules are its parent's."""
        source = self._transcripts.readable(session).forked_from
        return source and (self._lineage.aside_parent(source) or source)
