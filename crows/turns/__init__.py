"""One crow's turn: build the prompt, get one typed move."""
