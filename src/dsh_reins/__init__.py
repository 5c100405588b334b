"""Review, ports, handoff, asides and plugin safety for unmodified DeepSeek Harness."""

__version__ = "0.1.0"
