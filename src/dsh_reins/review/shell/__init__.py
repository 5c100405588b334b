"""Shell text becomes commands. Nothing here decides a verdict."""
