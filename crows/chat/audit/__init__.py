"""The heartbeat: it has new messages judged, and nudges a crow that owes something."""
