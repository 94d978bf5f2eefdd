"""Files out. `make` is the way in: it runs the heavy libraries in a child process."""
