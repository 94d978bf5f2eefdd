"""Lists and their items as they are stored: states, claims and dependencies."""
