"""Running a throw-away copy of a profile on a real DSH, and recording what happens. Nothing here judges."""
