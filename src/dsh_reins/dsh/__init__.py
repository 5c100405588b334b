"""All that Python knows of DSH."""
