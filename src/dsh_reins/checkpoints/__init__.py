"""Checkpoints: what the workspace held before each call, and taking changes back."""
