"""Upkeep of DSH's session files: orphaned cache entries, logs that will not open, and stale locks."""
