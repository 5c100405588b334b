"""What programs do. Most are a row in `table.py` or `toolchains.py`; those with a language of their own have a module."""
