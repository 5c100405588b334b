"""Listeners, their origins, and stopping them."""
