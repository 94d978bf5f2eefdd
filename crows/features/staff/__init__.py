"""What Pica and Corvin do for a person who asks: pass a question on, change the flock, or form a room."""
