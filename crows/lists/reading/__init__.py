"""Reads a to-do list as people write it. No model and no I/O."""

from crows.lists.reading.encoding import decode
from crows.lists.reading.entries import Entry, Reading, Unsure
from crows.lists.reading.reader import is_marked_list, looks_like_a_list, read_list

__all__ = ["Entry", "Reading", "Unsure", "decode", "is_marked_list", "looks_like_a_list", "read_list"]
