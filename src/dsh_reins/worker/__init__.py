"""The resident process that answers one DSH."""
