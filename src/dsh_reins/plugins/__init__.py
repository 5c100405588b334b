"""Trying plugins before they get in, and finding and undoing the ones that break DSH."""
