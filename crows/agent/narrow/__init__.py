"""A small model's hands, on an item and in conversation: code chooses each step, and asks it only narrow things."""
