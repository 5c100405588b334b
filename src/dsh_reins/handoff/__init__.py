"""Going on in a fresh session: when to move, the brief, the move, and reading the past."""
