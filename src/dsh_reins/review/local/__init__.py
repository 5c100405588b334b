"""The local rules: parse, list effects, gather facts, apply policy. No model is called here."""
