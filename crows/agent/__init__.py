"""A crow at work: its turns, its tools, the cards that they need, and its memory."""
