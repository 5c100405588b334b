"""One chain's rules: both passes over its messages, then the user's edits on top."""

import threading
import zlib
from collections.abc import Sequence

from msgspec.structs import replace

from dsh_reins.dsh.logs import UserMessage
from dsh_reins.redact import redact
from dsh_reins.rules.bans import bans_in
from dsh_reins.rules.language.message import Reading
from dsh_reins.rules.language.sentence import Found
from dsh_reins.rules.ledger import Ledger, Quote
from dsh_reins.rules.model_pass import Ask, findings, scope_of
from dsh_reins.rules.notes import BY_USER, Note
from dsh_reins.rules.rule import Book, Ended, Rule, Source
from dsh_reins.rules.transcripts import MISSING, Transcript

_SAVED = "saved:"


def key_of(message: UserMessage) -> str:
    return message.id or f"{message.session}:{message.seq}"


class Chain:
    """Reads each message once. While nothing changes, `update` is two comparisons."""

    def __init__(self) -> None:
        self.book = Book([], [])
        self.messages: list[UserMessage] = []
        self.notes: list[Note] = []
        self.lock = threading.RLock()
        self.refining = threading.Lock()
        self._transcripts: Sequence[Transcript] = ()
        self._generations: dict[str, int] = {}
        self._readings: dict[str, Reading] = {}
        self._ledger = Ledger()
        self._places: dict[str, Note] = {}

    @property
    def workspace(self) -> str:
        return next((each.workspace for each in reversed(self._transcripts) if each.workspace), "")

    def update(self, sessions: Sequence[str], transcripts: Sequence[Transcript], notes: list[Note]) -> None:
        if transcripts == self._transcripts and notes == self.notes:
            return
        # A prompt that a handoff forwards keeps its id, and counts once.
        unique: dict[str, UserMessage] = {}
        for session, transcript in zip(sessions, transcripts, strict=True):
            for message in _saved_messages(session, notes) if transcript is MISSING else transcript.messages:
                unique.setdefault(key_of(message), message)
        messages = list(unique.values())
        if list(unique)[: len(self.messages)] != list(map(key_of, self.messages)) or _by_model(notes) != _by_model(
            self.notes
        ):
            self._ledger = Ledger()
        self._generations = {session: number for number, session in enumerate(sessions, 1)}
        self.messages, self.notes = messages, notes
        self._catch_up()
        self.book = self._compile()
        self._transcripts = transcripts

    def consult(self, ask: Ask) -> list[Note]:
        """The model pass: the notes that it adds. The chain is not held while the model thinks."""
        with self.lock:
            messages, rules, had = self.messages, self.book.standing, {note._replace(id=0) for note in self.notes}
        known = [(rule.source.number - 1, rule.text) for rule in rules if rule.source and rule.by != "user"]
        keys = list(map(key_of, messages))
        notes = [
            Note("quoted", keys[turn], start, end) if by is None else Note("lifted", keys[turn], start, end, keys[by])
            for turn, start, end, by in findings([message.text for message in messages], known, ask)
        ]
        return [note for note in notes if note not in had] + [Note("read", key) for key in keys[-1:]]

    def copies_to_save(self) -> list[Note]:
        found = [rule for rule in self.book.standing if rule.by != "user" and rule.scope == "always"]
        return [Note("kept", rule.source.session, text=redact(rule.text)) for rule in found if rule.source]

    def place(self, rule: Rule) -> Note:
        """The user's note behind the rule, or a note of kind `found` for the words that it quotes."""
        return self._places[rule.id]

    def _catch_up(self) -> None:
        turns = {key_of(message): turn for turn, message in enumerate(self.messages)}
        quoted: dict[str, list[Note]] = {}
        lifted: dict[str, list[Note]] = {}
        for note in _by_model(self.notes):
            (quoted.setdefault(note.message, []) if note.kind == "quoted" else lifted.setdefault(note.text, [])).append(
                note
            )
        for turn in range(self._ledger.turns, len(self.messages)):
            text, key = self.messages[turn].text, key_of(self.messages[turn])
            if key not in self._readings:
                self._readings[key] = Reading(text)
            for note in lifted.get(key, ()):
                where = (turns.get(note.message, -1), note.start, note.stop)
                self._ledger.end([quote for quote in self._ledger.standing if quote.overlaps(*where)], turn)
            spans = [(note.start, note.stop, scope_of(text[note.start : note.stop])) for note in quoted.get(key, ())]
            if key.startswith(_SAVED):
                spans.append((0, len(text), "always"))
            self._ledger.add(self._readings[key], [Found(*span) for span in spans])

    def _compile(self) -> Book:
        turns = {key_of(message): turn for turn, message in enumerate(self.messages)}
        edits = [note for note in self.notes if note.kind in BY_USER]
        touched = [Quote(turns[note.message], note.start, note.stop) for note in edits if note.message in turns]

        def untouched(quote: Quote) -> bool:
            return not any(edit.overlaps(quote.turn, quote.start, quote.end) for edit in touched)

        self._places = {}
        standing = [self._quoted(quote) for quote in self._ledger.standing if untouched(quote)]
        ended = [Ended(self._quoted(quote), self._source(by)) for quote, by in self._ledger.ended if untouched(quote)]
        for note in edits:
            turn = turns.get(note.message)
            source = None if turn is None else self._source(turn)
            text = note.text or (
                "" if turn is None else Quote(turn, note.start, note.stop).words(self.messages[turn].text)
            )
            rule = Rule(f"u{note.id}", text, source, "user", "always", bans_in(text))
            self._places[rule.id] = note
            if note.kind != "dropped":
                standing.append(rule)
            elif text:
                ended.append(Ended(replace(rule, bans=()), None))
        standing.sort(key=lambda rule: (rule.source.number if rule.source else float("inf"), self.place(rule).start))
        return Book(standing, ended)

    def _quoted(self, quote: Quote) -> Rule:
        message = self.messages[quote.turn]
        text, name = quote.words(message.text), f"m{quote.turn + 1}.{quote.start}"
        self._places[name] = Note("found", key_of(message), quote.start, quote.end)
        return Rule(
            name, text, self._source(quote.turn), "model" if quote.by_model else "local", quote.scope, bans_in(text)
        )

    def _source(self, turn: int) -> Source:
        message = self.messages[turn]
        return Source(message.session, self._generations.get(message.session, 1), turn + 1, message.seq, message.time)


def _saved_messages(session: str, notes: list[Note]) -> list[UserMessage]:
    """Each stands in for its message, so that a later one can still lift it."""
    texts = [note.text for note in notes if note.kind == "kept" and note.message == session]
    return [UserMessage(session, 0, f"{_SAVED}{zlib.crc32(text.encode())}", 0, text) for text in texts]


def _by_model(notes: list[Note]) -> list[Note]:
    return [note for note in notes if note.kind in ("quoted", "lifted")]
