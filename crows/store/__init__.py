"""SQLite: the schema, typed rows, and text that is stored once."""
