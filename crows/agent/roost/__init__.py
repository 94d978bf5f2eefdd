"""Long-term memory: standing facts, lessons, and people's feedback on results."""
