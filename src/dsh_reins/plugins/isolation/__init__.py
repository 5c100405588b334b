"""Running a tool-only plugin in a child process. `host/` is copied into the profile, and needs nothing else of ours."""
