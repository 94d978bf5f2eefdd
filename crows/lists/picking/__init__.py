"""Picks the open tasks out of what is not plainly a list, for a person to confirm."""
