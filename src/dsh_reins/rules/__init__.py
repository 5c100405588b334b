"""The user's standing rules, quoted from their own messages."""
