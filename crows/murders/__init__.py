"""Working items: scheduling, turns, hand-offs, review and waking."""
