"""Effects and facts become a verdict. No model is called here."""
