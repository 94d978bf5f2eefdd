"""Reminders and due dates."""
