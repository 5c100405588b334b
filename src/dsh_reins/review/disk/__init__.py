"""What the disk says: links, git's state, and who made a file."""
