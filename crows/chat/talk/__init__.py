"""Conversation: mentions, banter, the exchange budget, and what crows owe."""
