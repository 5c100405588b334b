"""From what the user names to the bytes of a package, with what it depends on inside it."""
