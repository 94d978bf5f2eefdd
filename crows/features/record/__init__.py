"""The record: taking a list out, and erasing a list or a nest's conversations."""
