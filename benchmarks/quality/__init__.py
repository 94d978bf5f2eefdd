"""How often the flock is right, beside its own model asked once. docs/performance.md has the method."""
