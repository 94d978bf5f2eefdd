"""How a small model uses tools, on an item and in conversation: code picks each step, and asks it narrow things."""
