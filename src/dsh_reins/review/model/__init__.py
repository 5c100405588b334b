"""The model reviewer, and what it is shown."""
