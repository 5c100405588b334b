"""Unattended runs: keeping going, stopping, and telling the user what needs them."""
