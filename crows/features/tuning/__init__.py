"""Find a better harness for a crow, from its own record."""
