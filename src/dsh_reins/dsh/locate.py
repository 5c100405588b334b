"""Which folder is the DSH home. Apart from home.py, because `reins up` asks before it has imported anything else."""

import os


def home_folder(given: str | os.PathLike[str] | None = None) -> str:
    return os.path.abspath(os.path.expanduser(given or os.environ.get("DSH_HOME", "").strip() or "~/.dsh"))
