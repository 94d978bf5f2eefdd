"""What a crow can use, and the record of what it did."""
