"""What the core runs without. Each folder declares one `Feature`, and `crows.app` lists them."""
