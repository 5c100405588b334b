"""One module for each part of `App`. It builds the part, and hands it what it needs of other capabilities."""
