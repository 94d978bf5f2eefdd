"""Documents in and out: bytes become text, tables and pictures, and back. None of it runs on the loop."""
