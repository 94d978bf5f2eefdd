"""In a nest that turns it on, crows read along and speak only where they have something to add."""
