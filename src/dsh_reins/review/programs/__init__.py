"""What programs do: a row in `table.py` or `toolchains.py`, or a module for one with a language of its own."""
