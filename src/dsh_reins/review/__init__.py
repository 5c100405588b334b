"""Review: a tool call becomes effects, then a verdict; what local rules leave goes to a model or the user."""
