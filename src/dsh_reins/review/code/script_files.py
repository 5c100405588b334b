"""The files of the workspace that a Python or JavaScript program would replace or delete.

It follows the paths that `snippets.py` can work out. A program can always reach others, and then only undo helps.
"""

import re

from dsh_reins.review import paths
from dsh_reins.review.code.snippets import Snippet, Values, receiver, tokens_of
from dsh_reins.review.run import Run
from dsh_reins.review.values import words

_READS = words("read_text read_bytes readFile readFileSync read_csv read_json read_excel read_parquet load_workbook")
_WRITES = words(
    "write_text write_bytes writeFile writeFileSync createWriteStream to_csv to_json to_excel to_parquet to_markdown"
    " to_html savefig savetxt save"
)
_COPIES = words("copy copy2 copyfile copyFile copyFileSync move rename renameSync replace")
_DELETES_TREES = words("rmtree rimrafSync removeSync emptyDirSync")
_DELETES = _DELETES_TREES | words("remove unlink unlinkSync rm rmSync")
_ON_A_PATH = words("open read_text read_bytes write_text write_bytes unlink")
_FILE_MODULES = words("os shutil fs promises fsp")
_CALLS = _READS | _WRITES | _COPIES | _DELETES | {"open"}
_CHANGES_FILES = re.compile(rf"""["']w[bt+]*["']|\b(?:{"|".join(sorted(_WRITES | _COPIES | _DELETES))})\(""")
_MODE = re.compile(r"""["'][wax][bt+]*["']""")
_LISTS_FILES = re.compile(r"\b(?:listdir|scandir|walk|r?glob|iterdir|readdir(?:Sync)?)\(")


def note(run: Run, text: str, language: str, path: str = "") -> None:
    """`path` is the program's file, if it has one."""
    if run.trace.facts.live and language in ("python", "javascript") and _CHANGES_FILES.search(text):
        _Files(run, language, text, path).follow(tokens_of(text, language))


class _Files(Snippet):
    def __init__(self, run: Run, language: str, text: str, path: str) -> None:
        super().__init__(run, language, text)
        if path:
            self._variables |= {"__file__": [path], "__filename": [path], "__dirname": [paths.parent(path)]}
        self._is_inline = not path and not run.trace.source.path
        self._lists_files = bool(_LISTS_FILES.search(text))
        self._read: set[str] = set()
        """Writing a file that was read first is an edit."""

    def _note_action(
        self, name: str, owner: str, first: Values, arguments: list[list[str]], receiver: list[str]
    ) -> None:
        """What it starts or searches is the hard guard's business."""
        if name == "chdir":
            super()._note_action(name, owner, first, arguments, receiver)

    def _note_call(self, tokens: list[str], at: int) -> None:
        name, before = tokens[at], tokens[at - 1] if at else ""
        if name not in _CALLS or before in ("def", "function"):
            super()._note_call(tokens, at)
            return
        arguments = self._arguments(tokens, at)
        rest = [token for argument in arguments for token in argument]
        owner = self._value(receiver(tokens, at)) if name in _ON_A_PATH else []
        files = owner or self._value(arguments[0])
        is_file_call = before != "." or tokens[at - 2] in _FILE_MODULES or name in ("unlink", "rmSync", "unlinkSync")
        if name in _DELETES and is_file_call:
            self._delete(files, tree=name in _DELETES_TREES or "recursive" in rest)
        elif name in _COPIES and before == "." and is_file_call and arguments[1:]:
            self._replace(self._value(arguments[1]))
        elif name == "open":
            self._open(files, rest)
        elif name in _READS:
            self._read.update(files)
        elif name in _WRITES and _READS.isdisjoint(rest):  # Its arguments are worked out before it opens the file.
            self._replace(files)

    def _open(self, files: Values, arguments: list[str]) -> None:
        modes = "".join(token[1] for token in arguments if _MODE.fullmatch(token))
        if not modes:
            self._read.update(files)
        elif "w" in modes:
            self._replace(files)

    def _replace(self, files: Values) -> None:
        for file in files:
            if file not in self._read and re.fullmatch(r"[^\n]*[^\n/]\.\w+", file):
                self._run.implies("write", file)

    def _delete(self, files: Values, *, tree: bool) -> None:
        for file in filter(None, files):
            if self._is_inline:  # The agent spells it out, as it would with `rm`.
                self._run.delete(file, tree=tree)
            else:
                self._run.implies("delete", file, tree=tree)
        if not files and self._lists_files:
            self._run.flag("may-overwrite")
