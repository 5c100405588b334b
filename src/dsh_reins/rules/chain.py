"""One chain's rules: both passes over its messages, then the user's edits on top."""

import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from dsh_reins.dsh.logs import UserMessage
from dsh_reins.redact import redact
from dsh_reins.rules.bans import bans_in
from dsh_reins.rules.instruction_files import bans_in_files
from dsh_reins.rules.ledger import Ledger, Quote, Reading, merged, read
from dsh_reins.rules.local_pass import PERMISSION
from dsh_reins.rules.notes import BY_USER, Details, Note
from dsh_reins.rules.rule import Book, Ended, Finding, Rule, Source
from dsh_reins.rules.transcripts import MISSING, Transcript

_SAVED = "saved:"
_FULL_STOPS = (".", "。", "!", "！")


def key_of(message: UserMessage) -> str:
    return message.id or f"{message.session}:{message.seq}"


class Chain:
    """Reads each message once. While nothing changes, `update` is two comparisons."""

    def __init__(self, words_of: Callable[[Note], str] = lambda note: note.text) -> None:
        self.book = Book([], [])
        self.messages: list[UserMessage] = []
        """In the order in which they were said, which is not that of the generations once one has been restored."""
        self.notes: list[Note] = []
        self.lock = threading.RLock()
        self.asking = threading.Lock()
        """Held while the model is asked, so that no message is paid for twice."""
        self._words_of = words_of
        self._transcripts: Sequence[Transcript] = ()
        self._generations: dict[str, int] = {}
        self._readings: dict[str, Reading] = {}
        self._places: dict[str, Note] = {}

    @property
    def workspace(self) -> str:
        return next((each.workspace for each in self._transcripts if each.workspace), "")

    def update(
        self, sessions: Sequence[str], transcripts: Sequence[Transcript], notes: list[Note], current: str
    ) -> None:
        latest_first = (transcripts[sessions.index(current)], *reversed(transcripts))
        if latest_first == self._transcripts and notes == self.notes:
            return
        # A prompt that a handoff forwards keeps its id, and counts once.
        unique: dict[str, UserMessage] = {}
        for session, transcript in zip(sessions, transcripts, strict=True):
            for message in _saved_messages(session, notes) if transcript is MISSING else transcript.messages:
                unique.setdefault(key_of(message), message)
        self._generations = {session: number for number, session in enumerate(sessions, 1)}
        self.messages, self.notes = sorted(unique.values(), key=lambda message: message.time), notes
        instructions = next((each.instructions for each in latest_first if each.instructions), ())
        self.book = self._compile(self._ledger(), bans_in_files(instructions))
        self._transcripts = latest_first

    def copies_to_save(self) -> list[Note]:
        rules = [rule for rule in self.book.standing if rule.by != "user" and rule.scope == "always"]
        return [
            Note("kept", rule.source.session, text=redact(rule.text), details=Details(rule.bans).stored())
            for rule in rules
            if rule.source
        ]

    def place(self, rule: Rule) -> Note:
        """The user's note behind the rule, or a note of kind `found` for the words that it quotes."""
        return self._places[rule.id]

    def reading(self, message: UserMessage) -> Reading:
        if (key := key_of(message)) not in self._readings:
            self._readings[key] = read(message.text)
        return self._readings[key]

    def _ledger(self) -> Ledger:
        turns = {key_of(message): turn for turn, message in enumerate(self.messages)}
        about: defaultdict[str, list[Note]] = defaultdict(list)
        for note in (*self.notes, *self._placed_copies()):
            about[note.text if note.kind == "lifted" else note.message].append(note)
        ledger = Ledger()
        for key, turn in turns.items():
            reading, notes = self.reading(self.messages[turn]), about.get(key, [])
            for note in notes:
                if note.kind == "lifted":
                    ledger.end(quote for quote in ledger.standing if _is_at(quote, turns.get(note.message), note))
            ledger.add(reading, _findings(reading, notes) if notes else reading.rules)
        return ledger

    def _placed_copies(self) -> list[Note]:
        """Copies that stand in for a lost log, and copies with no details, which the local pass may not find again."""
        placed = []
        for note in self.notes:
            if note.kind != "kept":
                continue
            placed.append(note._replace(kind="copied", message=_saved_key(note.text), stop=len(note.text)))
            if note.details or (PERMISSION.search(note.text) and not bans_in(note.text)):
                continue
            if message := next((each for each in self.messages if note.text in each.text), None):
                start = message.text.find(note.text)
                placed.append(Note("copied", key_of(message), start, start + len(note.text)))
        return placed

    def _compile(self, ledger: Ledger, from_files: list[Rule]) -> Book:
        turns = {key_of(message): turn for turn, message in enumerate(self.messages)}
        edits = [note for note in self.notes if note.kind in BY_USER]

        def untouched(quote: Quote) -> bool:
            return not any(_is_at(quote, turns.get(note.message), note) for note in edits)

        self._places = {rule.id: Note("found", rule.id, text=redact(rule.text)) for rule in from_files}
        standing = [self._quoted(quote) for quote in ledger.standing if untouched(quote)]
        ended = [Ended(self._quoted(quote), self._source(by)) for quote, by in ledger.ended if untouched(quote)]
        for note in edits:
            rule = self._edited(note, turns.get(note.message))
            if note.kind != "dropped":
                standing.append(rule)
            elif rule.text:
                ended.append(Ended(rule, None))
        standing.sort(key=lambda rule: (rule.source.number if rule.source else float("inf"), self.place(rule).start))
        overridden = {note.message for note in edits}
        return Book(standing, ended, [rule for rule in from_files if rule.id not in overridden])

    def _quoted(self, quote: Quote) -> Rule:
        turn, found, words = quote
        name = f"m{turn + 1}.{found.start}"
        details = Details(found.bans).stored()
        self._places[name] = Note("found", key_of(self.messages[turn]), found.start, found.stop, details=details)
        return Rule(name, words, self._source(turn), found.by, found.scope, found.bans)

    def _edited(self, note: Note, turn: int | None) -> Rule:
        text, source = self._words_of(note), None
        if turn is not None:
            source, said = self._source(turn), _with_full_stop(self.messages[turn].text, note.start, note.stop)
            if text in ("", redact(said)):
                text = said
        self._places[f"u{note.id}"] = note
        bans = dict.fromkeys((*bans_in(text), *Details.of(note).bans))
        return Rule(f"u{note.id}", text, source, "user", "always", tuple(bans))

    def _source(self, turn: int) -> Source:
        message = self.messages[turn]
        return Source(message.session, self._generations.get(message.session, 1), turn + 1, message.seq, message.time)


def _findings(reading: Reading, notes: list[Note]) -> list[Finding]:
    """The local findings that the model has not called wrong, with its own."""

    def finding(note: Note) -> Finding:
        details, words = Details.of(note), reading.text[note.start : note.stop]
        return Finding(note.start, note.stop, details.scope, details.bans or bans_in(words), "model")

    wrong = [note for note in notes if note.kind == "wrong"]
    local = [*reading.rules, *(replace(finding(note), by="local") for note in notes if note.kind == "copied")]
    local = [found for found in local if not any(found.overlaps(note.start, note.stop) for note in wrong)]
    return merged(reading.text, [*local, *(finding(note) for note in notes if note.kind == "quoted")])


def _is_at(quote: Quote, turn: int | None, note: Note) -> bool:
    return quote.turn == turn and quote.finding.overlaps(note.start, note.stop)


def _with_full_stop(text: str, start: int, stop: int) -> str:
    return text[start : stop + (text.startswith(_FULL_STOPS, stop) and not text.endswith(_FULL_STOPS, 0, stop))]


def _saved_key(text: str) -> str:
    return f"{_SAVED}{zlib.crc32(text.encode())}"


def _saved_messages(session: str, notes: list[Note]) -> list[UserMessage]:
    """Each stands in for its message, so that a later one can still lift it."""
    texts = [note.text for note in notes if note.kind == "kept" and note.message == session]
    return [UserMessage(session, 0, _saved_key(text), 0, text) for text in texts]
