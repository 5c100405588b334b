"""One module for each capability. A route translates; it decides nothing."""
