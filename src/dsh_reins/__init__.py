"""Leave unmodified DeepSeek Harness working, and walk away."""

__version__ = "0.2.0"
