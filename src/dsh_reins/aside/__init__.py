"""Side conversations: read-only forks of a session that never touch it."""
