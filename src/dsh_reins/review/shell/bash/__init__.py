"""Reading bash: a strict parser, and a walk that works out what each command would be given."""
