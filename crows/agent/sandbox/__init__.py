"""A model's Python: `run` is the sandbox itself, and `workbench` is what `run_python` puts in it."""
