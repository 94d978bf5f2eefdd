"""Long-term memory: standing facts, lessons, and how results landed."""
