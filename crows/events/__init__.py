"""The vocabulary: everything that can enter the log."""
