"""The checkpoints' tables. They lie in the vault's file, so a row and the content that it names are stored together."""

from dsh_reins.store import Schema

SCHEMA = Schema(
    "checkpoints",
    (
        # `whole`: every path has been seen once. `crowded`: it has too many files for that.
        "CREATE TABLE folders (id INTEGER PRIMARY KEY, root BLOB NOT NULL, key TEXT NOT NULL, used REAL NOT NULL,"
        " pruned REAL NOT NULL, whole INTEGER DEFAULT 0, crowded INTEGER DEFAULT 0, entries INTEGER DEFAULT 0,"
        " bytes INTEGER DEFAULT 0, UNIQUE (root, key))",
        # What each path held when it was last seen.
        "CREATE TABLE files (folder INTEGER, parent BLOB, name BLOB, stamp INTEGER, note TEXT, state BLOB NOT NULL,"
        " PRIMARY KEY (folder, parent, name)) WITHOUT ROWID",
        "CREATE INDEX files_noted ON files (folder, note) WHERE note IS NOT NULL",
        "CREATE TABLE steps (id INTEGER PRIMARY KEY AUTOINCREMENT, folder INTEGER NOT NULL, session TEXT NOT NULL,"
        " began REAL NOT NULL, ended REAL NOT NULL, phase TEXT NOT NULL, about BLOB NOT NULL)",
        "CREATE INDEX steps_session ON steps (session)",
        "CREATE INDEX steps_folder ON steps (folder, began)",
        "CREATE INDEX steps_open ON steps (folder) WHERE phase != 'done'",
        "CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, step INTEGER NOT NULL, path BLOB NOT NULL,"
        " before BLOB NOT NULL, after BLOB NOT NULL, blame TEXT NOT NULL, lost INTEGER DEFAULT 0,"
        " undo INTEGER DEFAULT 0)",
        "CREATE INDEX changes_step ON changes (step)",
        "CREATE INDEX changes_path ON changes (path)",
        "CREATE INDEX changes_lost ON changes (step) WHERE lost",
        # `owner` is the process that runs the turn, and empty once it has ended.
        "CREATE TABLE turns (session TEXT, turn INTEGER, root BLOB NOT NULL, began REAL NOT NULL, owner TEXT NOT NULL,"
        " request TEXT NOT NULL, PRIMARY KEY (session, turn))",
        "CREATE INDEX turns_running ON turns (owner) WHERE owner != ''",
        # What an agent has yet to be told.
        "CREATE TABLE news (id INTEGER PRIMARY KEY AUTOINCREMENT, chain TEXT NOT NULL, time REAL NOT NULL,"
        " text TEXT NOT NULL)",
    ),
)
