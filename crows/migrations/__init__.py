"""What keeps earlier releases working: their databases, and their import paths."""
