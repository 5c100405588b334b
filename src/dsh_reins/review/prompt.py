"""What the system prompt says of our limits."""

PROMPT = (
    "Reins always refuses: recursive searches of a disk root or the home folder; recursive deletion outside the"
    " workspace and temp folders, or of a path with a variable that may be empty; changing Reins itself. Do not work"
    " around a refusal: search a narrower folder, or ask the user.\n"
    "Plain, literal commands inside the workspace run at once; others wait for review. The sandbox writes only to the"
    " workspace and a /tmp that is emptied after each call, so move caches there instead of escalating:"
    " `npm install --cache /tmp/npm`, `UV_CACHE_DIR=/tmp/uv`, `GOCACHE=/tmp/go`; pip needs a venv in the workspace."
)
