"""The rows that everything talks about: the flock, nests, items and spend."""
