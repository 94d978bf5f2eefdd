"""Addressing a crow, and its answer."""
