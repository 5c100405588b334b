"""What the system prompt says of our limits."""

PROMPT = (
    "Reins always refuses: recursive searches of a disk root or the home folder; recursive deletion outside the"
    " workspace and temp folders, or of a path with a variable that may be empty; changing Reins itself. Do not work"
    " around a refusal: search a narrower folder, or ask the user.\n"
    "Plain, literal commands inside the workspace run at once; others wait for review. Run installs, tests and git"
    " without escalation, and servers with run_in_background. The sandbox hides the user's credentials from project"
    " code, and says when it blocks a host."
)
