"""What a person's words, buttons and reactions ask for."""
