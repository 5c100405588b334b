"""`reins review check` and `reins review batch`: the local rules, with nothing run."""

import click

check = click.Command("check")
batch = click.Command("batch")
