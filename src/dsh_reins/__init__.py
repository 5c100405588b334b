"""Leave unmodified DeepSeek Harness working, and walk away."""

__version__ = "0.1.0"
