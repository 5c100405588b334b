"""Putting Reins into a DSH profile, starting DSH Web under it, and taking it out again."""
