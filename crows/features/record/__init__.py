"""The record of a list: taking it out, and erasing it."""
